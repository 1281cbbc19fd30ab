"""A contrastive loss that matches each image with its caption."""

import torch
import torch.nn.functional as F


def contrastive_loss(images, captions, temperature=0.07):
    images = F.normalize(images, dim=-1)
    captions = F.normalize(captions, dim=-1)
    logits = images @ captions / temperature
    labels = torch.arange(len(logits))
    return (F.cross_entropy(logits, labels) + F.cross_entropy(logits.T, labels)) / 2


if __name__ == "__main__":
    print(contrastive_loss(torch.randn(32, 128), torch.randn(32, 128)))
