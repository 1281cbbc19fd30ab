"""The losses that a model chooses by the name of its class."""

from typing import Any

import _shapecheck
import torch
from torch.nn import functional


def for_class(name: str) -> Any:
    if name.endswith(("ForCausalLM", "LMHeadModel", "ForMaskedLM")):
        return _per_token
    if name.endswith("ForTokenClassification"):
        return _per_tag
    if name.endswith(("ForSequenceClassification", "ForImageClassification")):
        return _per_sequence
    return _shapecheck.lost("unfollowed-call", f"the loss of {name} is not followed")


def _per_token(logits: Any, labels: Any, vocab_size: Any, **kwargs: Any) -> Any:
    """The first label is shifted out, so nothing is said of the labels' values."""
    targets = torch.empty_like(kwargs.get("shift_labels", labels)).to(logits.device)
    return functional.cross_entropy(logits.float().reshape(-1, vocab_size), targets.reshape(-1))


def _per_tag(logits: Any, labels: Any, config: Any, **kwargs: Any) -> Any:
    targets = labels.reshape(-1).to(logits.device)
    return functional.cross_entropy(logits.float().reshape(-1, config.num_labels), targets)


def _per_sequence(labels: Any, pooled_logits: Any, config: Any, **kwargs: Any) -> Any:
    count, problem = config.num_labels, config.problem_type
    labels = labels.to(pooled_logits.device)
    if problem == "regression" or (problem is None and count == 1):
        if count == 1:
            return functional.mse_loss(pooled_logits.squeeze(), labels.squeeze())
        return functional.mse_loss(pooled_logits, labels)
    is_integer = labels.dtype in (torch.long, torch.int)
    if problem == "single_label_classification" or (problem is None and is_integer):
        return functional.cross_entropy(pooled_logits.view(-1, count), labels.view(-1))
    return functional.binary_cross_entropy_with_logits(pooled_logits, labels)
