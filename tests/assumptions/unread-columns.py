import torch
from transformers import default_data_collator
from unseen import hide


def embed(input_ids, weights=None):
    return input_ids.float() @ (torch.ones(4, 2) if weights is None else weights[0])


row = {**hide({"weights": torch.ones(3, 2)}), "input_ids": [1, 2, 3]}
batch = default_data_collator([row, row])
embed(batch["input_ids"], batch.get("weights"))
