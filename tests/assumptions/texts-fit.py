import torch
from transformers import BertTokenizer

tokenizer = BertTokenizer()
batch = tokenizer(["a b c d"], padding="max_length", max_length=4, return_tensors="pt")
torch.nn.Linear(6, 1)(batch["input_ids"].float())
