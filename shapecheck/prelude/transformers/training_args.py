"""Only the options that bear on a run's shapes or course. Any other is unknown."""

from dataclasses import dataclass
from typing import Any

import _shapecheck
import _training


@dataclass
class TrainingArguments:
    output_dir: str | None = None
    per_device_train_batch_size: int = 8
    per_device_eval_batch_size: int = 8
    num_train_epochs: float = 3.0
    max_steps: int = -1
    learning_rate: float = 5e-5
    gradient_accumulation_steps: int = 1
    label_smoothing_factor: float = 0.0
    seed: int = 42
    do_train: bool = False
    do_eval: bool = False
    do_predict: bool = False
    eval_strategy: str = "no"
    evaluation_strategy: str | None = None
    bf16: bool = False
    fp16: bool = False
    bf16_full_eval: bool = False
    fp16_full_eval: bool = False
    use_cpu: bool = False
    no_cuda: bool = False
    deepspeed: str | None = None
    fsdp: str | None = None
    gradient_checkpointing: bool = False
    auto_find_batch_size: bool = False
    dataloader_drop_last: bool = False
    remove_unused_columns: bool = True
    label_names: list[str] | None = None
    resume_from_checkpoint: str | None = None
    push_to_hub: bool = False

    process_index = local_process_index = 0
    _has_other_options = True

    def __post_init__(self) -> None:
        self.eval_strategy = self.evaluation_strategy or self.eval_strategy
        self.do_eval = self.do_eval or self.eval_strategy != "no"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _shapecheck.inert("transformers.training_args")

    @property
    def device(self) -> Any:
        return _training.chosen_device("cpu" if self.use_cpu or self.no_cuda else "auto")

    @property
    def train_batch_size(self) -> Any:
        return self.per_device_train_batch_size

    @property
    def eval_batch_size(self) -> Any:
        return self.per_device_eval_batch_size


@dataclass
class Seq2SeqTrainingArguments(TrainingArguments):
    predict_with_generate: bool = False
