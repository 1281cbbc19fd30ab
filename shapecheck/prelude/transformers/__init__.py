"""The parts of transformers that train. Its models are read from their source."""

from .collators import (
    DataCollatorForLanguageModeling,
    DataCollatorForSeq2Seq,
    DataCollatorForTokenClassification,
    DataCollatorWithPadding,
    DefaultDataCollator,
    default_data_collator,
)
from .hf_argparser import HfArgumentParser
from .trainer import Seq2SeqTrainer, Trainer, TrainerCallback
from .training_args import Seq2SeqTrainingArguments, TrainingArguments

__all__ = [
    "DataCollatorForLanguageModeling",
    "DataCollatorForSeq2Seq",
    "DataCollatorForTokenClassification",
    "DataCollatorWithPadding",
    "DefaultDataCollator",
    "HfArgumentParser",
    "Seq2SeqTrainer",
    "Seq2SeqTrainingArguments",
    "Trainer",
    "TrainerCallback",
    "TrainingArguments",
    "default_data_collator",
]
