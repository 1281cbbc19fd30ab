import torch


def pooled(frames):
    """Average over space.

    Args:
        frames (Tensor): of shape (batch, channels, height)
    """
    return frames.mean(dim=3)


# run: pooled(torch.ones(2, 3, 4, 5))
