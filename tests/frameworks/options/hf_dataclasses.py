# $ --name a --use_cpu
# $ --name a --use_cpu --max-length 8 --pad --no_bias --sizes 1 2 --warmup_steps 3 --max_steps 7
# $ --name a --use_cpu --pad False --per_device_train_batch_size 2 --eval_strategy epoch
# $ --use_cpu
from dataclasses import dataclass, field

from probe import report
from transformers import HfArgumentParser, TrainingArguments


@dataclass
class Data:
    name: str = field(metadata={"help": "of the data set"})
    max_length: int | None = None
    pad: bool = False
    bias: bool = True
    sizes: list[int] = field(default_factory=lambda: [4])


@dataclass
class Training(TrainingArguments):
    width: int = 3


data, training = HfArgumentParser((Data, Training)).parse_args_into_dataclasses()
ours = data.name, data.max_length, data.pad, data.bias, data.sizes, training.width
report(*ours, training.max_steps, training.per_device_train_batch_size, training.do_eval)
