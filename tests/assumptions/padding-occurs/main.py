from pathlib import Path

import torch
from transformers import GPT2Tokenizer

tokenizer = GPT2Tokenizer.from_pretrained(Path(__file__).parent)
embedding = torch.nn.Embedding(len(tokenizer), 4)
tokenizer.add_special_tokens({"pad_token": "[PAD]"})
embedding(tokenizer(["a", "b"], padding=True, return_tensors="pt")["input_ids"])
