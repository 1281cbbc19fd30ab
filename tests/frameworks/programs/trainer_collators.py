import torch
from tokenizers import Tokenizer, models
from transformers import (
    DataCollatorForLanguageModeling,
    DataCollatorForSeq2Seq,
    DataCollatorForTokenClassification,
    DataCollatorWithPadding,
    PreTrainedTokenizerFast,
    default_data_collator,
)

words = Tokenizer(models.WordLevel({"pad": 0, "word": 1}, unk_token="word"))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=words, pad_token="pad")
short, long = {"input_ids": [1] * 3}, {"input_ids": [1] * 5}

batch = DataCollatorWithPadding(tokenizer)([short | {"label": 0.5}, long | {"label": 1.0}])
tokens = batch["input_ids"]  # shape: (2, 5) int64
mask = batch.attention_mask  # shape: (2, 5) int64
labels = batch["labels"]  # shape: (2,) float32

fixed = DataCollatorWithPadding(tokenizer, "max_length", 9, pad_to_multiple_of=4)
tokens = fixed([short, long]).to("cpu")["input_ids"]  # shape: (2, 12) int64

causal = DataCollatorForLanguageModeling(tokenizer, mlm=False)
labels = causal([short, long])["labels"]  # shape: (2, 5)

tagged = [short | {"labels": [0] * 3}, long | {"labels": [0] * 5}]
labels = DataCollatorForTokenClassification(tokenizer)(tagged)["labels"]  # shape: (2, 5) int64

pairs = [short | {"labels": [1] * 7}, long | {"labels": [1] * 2}]
labels = DataCollatorForSeq2Seq(tokenizer)(pairs)["labels"]  # shape: (2, 7) int64

labels = default_data_collator([{"label": torch.ones(1)}] * 3)["labels"]  # shape: (3,) float32
default_data_collator([{"x": torch.ones(2)}, {"x": torch.ones(3)}])  # error: SHP403
