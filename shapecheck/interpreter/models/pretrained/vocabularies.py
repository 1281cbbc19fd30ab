"""What is certain about a tokenizer, given its files. Whatever is in doubt is left out."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, BinaryIO

from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import MAX_ITEMS, Value
from shapecheck.interpreter.values.table import native
from shapecheck.readers import tokenizers
from shapecheck.readers.errors import ReadError
from shapecheck.tensors.dtypes import BY_NAME, Kind
from shapecheck.tensors.sizes import Poly, opaque
from shapecheck.tensors.tensor import Tensor
from shapecheck.tensors.unknowns import Many, Number, Unknown

Table = dict[str, Any]
Read = Callable[[str, Callable[[BinaryIO], Table]], Table]

MAX_MARKERS = 300
MAX_LENGTH = 10**9  # a larger `model_max_length` stands for none

_MARKER = re.compile(r"[<\[][|/_-]*[A-Za-z][A-Za-z|_-]*[>\]]")
_WORD = re.compile(r"[A-Za-z0-9]")
_BRACKETED = {"pad": "[PAD]", "unk": "[UNK]", "cls": "[CLS]", "sep": "[SEP]", "mask": "[MASK]"}
_ANGLED = {"pad": "<pad>", "unk": "<unk>", "bos": "<s>", "eos": "</s>", "mask": "<mask>"}
# The tokens that each family's class adds to a vocabulary that lacks them.
_OWN_TOKENS = {
    **dict.fromkeys(("bert", "distilbert", "electra"), _BRACKETED),
    **dict.fromkeys(("roberta", "xlmroberta", "bart"), _ANGLED),
    "gpt2": dict.fromkeys(("unk", "bos", "eos"), "<|endoftext|>"),
    "qwen2": dict.fromkeys(("unk", "eos", "pad"), "<|endoftext|>"),
    "llama": {"unk": "<unk>", "bos": "<s>", "eos": "</s>"},
    "t5": {"unk": "<unk>", "eos": "</s>", "pad": "<pad>", "extra": "<extra_id_99>"},
    "pretrained": {},
}
_VOCABULARIES = (
    ("tokenizer.json", tokenizers.read_tokenizer),
    ("vocab.txt", tokenizers.read_lines),
    ("vocab.json", tokenizers.read_table),
)


def facts(read: Read) -> Table:
    def table(name: str, reader: Callable[[BinaryIO], Table] = tokenizers.read_table) -> Table:
        try:
            return read(name, reader)
        except ReadError:
            return {}

    settings, config = table("tokenizer_config.json"), table("config.json")
    named = settings.get("tokenizer_class") or config.get("tokenizer_class")
    family = str(named or config.get("model_type")).lower().replace("-", "").split("tokenizer")[0]
    found: Table = {"family": family or "pretrained"}
    limit = settings.get("model_max_length", settings.get("max_len"))
    if type(limit) is int and 0 < limit < MAX_LENGTH:
        found["model_max_length"] = limit
    if found["family"] not in _OWN_TOKENS or "auto_map" in settings:
        return found
    if "model_input_names" in settings:
        found["has_types"] = "token_type_ids" in str(settings["model_input_names"])
    special = {f"{role}_token": token for role, token in _OWN_TOKENS[found["family"]].items()}
    special |= table("special_tokens_map.json") | settings
    ids = next(filter(None, (table(name, reader) for name, reader in _VOCABULARIES)), {})
    needed = {*table("added_tokens.json")}
    for key, value in special.items():
        if key.endswith(("_token", "special_tokens", "tokens_decoder")):
            needed.update(_tokens_in(value))
    numbers = list(ids.values())
    is_dense = all(type(n) is int for n in numbers) and sorted(numbers) == list(range(len(ids)))
    if ids and is_dense and needed <= ids.keys():
        found["size"] = len(ids)
        markers = sorted({t.lower() for t in ids if type(t) is str and _MARKER.fullmatch(t)})
        if len(markers) <= MAX_MARKERS:
            found["markers"] = markers
    return found


def _tokens_in(value: Any, depth: int = 0) -> list[str]:
    if isinstance(value, dict):
        value = value.get("content", list(value.values()))
    if isinstance(value, list) and depth < 2:
        return [token for part in value for token in _tokens_in(part, depth + 1)]
    return [value] if isinstance(value, str) else []


@native("_shapecheck.is_marker")
def _is_marker(frame: Frame, token: Value) -> bool:
    """Whether a token looks like `[PAD]`. A vocabulary has few such, and all are listed."""
    return type(token) is str and _MARKER.fullmatch(token) is not None


@native("_shapecheck.token_count")
def _token_count(frame: Frame, texts: Value) -> Value:
    """Of the longest text, for a tokenizer that never joins words."""
    known = [text for text in texts if type(text) is str] if type(texts) is tuple else []
    counts = (sum(1 for word in text.split(" ") if _WORD.search(word)) for text in known)
    return opaque(least=max(1, max(counts, default=1)))


@native("_shapecheck.token_list")
def _token_list(frame: Frame, length: Value) -> Value:
    if type(length) is int and length <= MAX_ITEMS:
        return frame.run.heap.new_list(tuple(Number(Kind.INTEGER) for _ in range(length)))
    return frame.run.heap.new_list((Many(lambda: Number(Kind.INTEGER)),))


@native("_shapecheck.token_tensor")
def _token_tensor(frame: Frame, shape: Value, occurring: Value = None) -> Value:
    """Ids, of which the greatest may be known."""
    sizes = [size.as_size() if isinstance(size, Unknown) else size for size in shape]
    dims = [size if type(size) in (int, Poly) else opaque() for size in sizes]
    values = (occurring, occurring) if type(occurring) is int else None
    return Tensor(dims, BY_NAME["int64"], values=values)


@native("_shapecheck.is_called_from")
def _is_called_from(frame: Frame, /, *names: Value) -> bool:
    return any(outer.function and outer.function.node.name in names for outer in frame.chain())
