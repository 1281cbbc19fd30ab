import tempfile

import torch
import torch.nn.functional as F
from accelerate.state import AcceleratorState
from torch import nn
from transformers import Trainer, TrainerCallback, TrainingArguments


def _options(**options):
    AcceleratorState._reset_state(reset_partial_state=True)
    quiet = {"use_cpu": True, "disable_tqdm": True, "save_strategy": "no"}
    return TrainingArguments(tempfile.gettempdir(), 2, **quiet, **options)


def _rows(width):
    return [{"x": [0.5] * width, "label": 1, "text": "unused", "weights": [1.0]}] * 8


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(5, 3)

    def forward(self, x, labels=None):
        logits = self.layer(x)  # shape: (2, 3) | (8, 3)
        return {"logits": logits} if labels is None else {"loss": F.cross_entropy(logits, labels)}


def trains_and_evaluates():
    Trainer(Net(), _options(eval_strategy="epoch"), None, _rows(5), _rows(5)).train()


class Weighted(Trainer):
    def compute_loss(self, model, inputs, return_outputs=False, num_items_in_batch=None):
        labels = inputs.pop("labels")  # shape: (2,) int64
        logits = model(**inputs)["logits"]
        return F.cross_entropy(logits, labels, weight=torch.ones(4))  # error: SHP504


def a_subclass_computes_the_loss():
    Weighted(model=Net(), args=_options(max_steps=2), train_dataset=_rows(5)).train()


class Widen(TrainerCallback):
    def on_train_begin(self, args, state, control, model=None, **others):
        model.layer = nn.Linear(6, 3)


def a_callback_changes_the_model():
    Trainer(Net(), _options(max_steps=1), train_dataset=_rows(6), callbacks=[Widen]).train()
