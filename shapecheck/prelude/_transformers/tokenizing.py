"""Tokenizers. No text is tokenized: lengths are known where the options fix them."""

from typing import Any

import _shapecheck

_WITH_TYPES = ("bert", "electra")
_WITHOUT_TYPES = ("bart", "gpt2", "qwen2", "roberta", "t5", "xlmroberta")
_SPLIT_AT_SPACES = ("bart", "bert", "distilbert", "electra", "gpt2", "roberta")
_OTHER_FIELDS = ("special_tokens_mask", "offsets_mapping", "length", "overflowing_tokens")
MAX_ROWS = 64


class BatchEncoding(dict[Any, Any]):
    def __init__(self, data: Any = (), *args: Any, **kwargs: Any) -> None:
        super().__init__(data)

    def __getattr__(self, name: str) -> Any:
        return self[name] if name in self else _shapecheck.unknown()

    def to(self, *args: Any, **kwargs: Any) -> Any:
        for name, value in list(self.items()):
            self[name] = value.to(*args, **kwargs)
        return self


class Tokenizer:
    _family: Any = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._facts: Any = {}
        self._size = self._first_size = _shapecheck.unknown_size()
        self._new_ids: Any = {}
        self.model_max_length = kwargs.get("model_max_length", _shapecheck.unknown_size())
        self.pad_token = _shapecheck.unknown()

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        tokenizer = cls(**kwargs)
        facts = _shapecheck.tokenizer_facts(pretrained_model_name_or_path, kwargs)
        if "model_max_length" in facts and not (
            "model_max_length" in kwargs or "max_len" in kwargs
        ):
            tokenizer.model_max_length = facts["model_max_length"]
        if cls._family not in (None, facts.get("family")):
            facts = {"family": cls._family}
        adds_tokens = any(name.endswith(("_token", "_tokens", "_ids")) for name in kwargs)
        if "size" in facts and not adds_tokens:
            tokenizer._size = tokenizer._first_size = facts["size"]
        tokenizer._facts = facts
        return tokenizer

    def __len__(self) -> Any:
        return self._size

    def __bool__(self) -> bool:
        return True

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    @property
    def vocab_size(self) -> Any:
        """It leaves added tokens out, of which only these families have none from the start."""
        is_plain = self._facts.get("markers") == ["<|endoftext|>"] or self._is("bert", "distilbert")
        return self._first_size if is_plain else _shapecheck.unknown_size()

    def _is(self, *families: str) -> Any:
        return self._facts.get("family") in families

    def add_tokens(self, new_tokens: Any, special_tokens: Any = False) -> Any:
        before = self._size
        for token in [new_tokens] if isinstance(new_tokens, str) else new_tokens:
            if not _shapecheck.is_marker(token) or "markers" not in self._facts:
                self._size = _shapecheck.unknown_size()
            elif token.lower() not in self._facts["markers"]:
                self._facts["markers"] = [*self._facts["markers"], token.lower()]
                self._new_ids[token] = self._size
                self._size += 1
            elif token not in self._new_ids:
                self._size = _shapecheck.unknown_size()
        return self._size - before

    def add_special_tokens(self, special_tokens_dict: Any, *args: Any, **kwargs: Any) -> Any:
        before = self._size
        for role, tokens in special_tokens_dict.items():
            self.add_tokens(tokens)
            if role == "pad_token":
                self.pad_token = tokens
        return self._size - before

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> None:
        _shapecheck.note_written(save_directory)

    def __call__(self, text: Any = None, text_pair: Any = None, *args: Any, **options: Any) -> Any:
        target = options.get("text_target")
        source = target if text is None else text
        encoding = self._encode(source, self._rows(source, options), args, options)
        if text is not None and target is not None:
            encoding["labels"] = self._encode(target, self._rows(target, options), args, options)[
                "input_ids"
            ]
        return encoding

    def encode_plus(self, text: Any, text_pair: Any = None, *args: Any, **options: Any) -> Any:
        return self._encode(text, None, args, options)

    def batch_encode_plus(self, batch_text_or_text_pairs: Any, *args: Any, **options: Any) -> Any:
        return self._encode(None, len(batch_text_or_text_pairs), args, options)

    def encode(self, text: Any, text_pair: Any = None, *args: Any, **options: Any) -> Any:
        return self._encode(text, None, args, options)["input_ids"]

    def tokenize(self, text: Any, *args: Any, **options: Any) -> Any:
        return [_shapecheck.unknown() for _ in _shapecheck.several()]

    def convert_tokens_to_ids(self, tokens: Any) -> Any:
        if _shapecheck.surely(isinstance(tokens, list)):
            return _shapecheck.token_list(len(tokens))
        return _shapecheck.unknown()

    def _rows(self, text: Any, options: Any) -> Any:
        """None for one text, False if it is not known whether there are several."""
        if _shapecheck.surely(isinstance(text, str)):
            return None
        if _shapecheck.surely(isinstance(text, (list, tuple))) and not options.get(
            "is_split_into_words"
        ):
            return len(text)
        is_item = _shapecheck.is_called_from("__getitem__", "_map_row")
        if _shapecheck.is_called_from("_map_batch") and _shapecheck.surely(isinstance(text, list)):
            return len(text)
        return None if is_item and _shapecheck.assume("one-text") else False

    def _length(self, text: Any, options: Any) -> Any:
        limit = options.get("max_length")
        padding, truncation = options.get("padding", False), options.get("truncation")
        if options.get("pad_to_max_length") or options.get("pad_to_multiple_of") is not None:
            return _shapecheck.unknown_size()  # releases differ on the first
        if padding == "max_length":
            if truncation or _shapecheck.assume("texts-fit"):
                return self.model_max_length if limit is None else limit
        elif limit is None and not truncation and self._is(*_SPLIT_AT_SPACES):
            is_list = _shapecheck.surely(isinstance(text, list))
            return _shapecheck.token_count(tuple(text) if is_list else (text,))
        return _shapecheck.unknown_size()

    def _greatest_id(self, options: Any) -> Any:
        is_added = (
            _shapecheck.surely(isinstance(self.pad_token, str)) and self.pad_token in self._new_ids
        )
        if is_added and options.get("padding") and _shapecheck.assume("padding-occurs"):
            return self._new_ids[self.pad_token]
        return None

    def _encode(self, text: Any, rows: Any, args: Any, options: Any) -> Any:
        if args:
            return _shapecheck.lost("unfollowed-call", "a tokenizer's options are positional")
        if options.get("return_overflowing_tokens"):
            rows = False
        length, kind = self._length(text, options), options.get("return_tensors")
        encoding = BatchEncoding()
        encoding["input_ids"] = _field(rows, length, kind, self._greatest_id(options))
        if self._has_types(options.get("return_token_type_ids")):
            encoding["token_type_ids"] = _field(rows, length, kind)
        if options.get("return_attention_mask") is not False:
            encoding["attention_mask"] = _field(rows, length, kind)
        for name in _OTHER_FIELDS:
            if options.get(f"return_{name}"):
                key = name.replace("offsets", "offset")
                key = key.replace("overflowing_tokens", "overflow_to_sample_mapping")
                encoding[key] = _shapecheck.unknown()
        return encoding

    def _has_types(self, wanted: Any) -> Any:
        if wanted is not None:
            return wanted
        if "has_types" in self._facts:
            return self._facts["has_types"]
        return self._is(*_WITH_TYPES) or (not self._is(*_WITHOUT_TYPES) and self._may_have_types)

    _may_have_types = _shapecheck.unknown()

    def pad(self, encoded_inputs: Any, padding: Any = True, **options: Any) -> Any:
        import torch

        columns = encoded_inputs
        if isinstance(encoded_inputs, (list, tuple)):
            columns = {name: [row[name] for row in encoded_inputs] for name in encoded_inputs[0]}
        if not _shapecheck.is_known(columns) or options.get("return_tensors") != "pt":
            return _shapecheck.lost("unfollowed-call", "this padding is not followed")
        rows = len(columns["input_ids"])
        length = self._length(None, {**options, "padding": padding})
        padded = BatchEncoding({"attention_mask": _field(rows, length, "pt")})
        for name, column in columns.items():
            is_padded = name in ("input_ids", "attention_mask", "token_type_ids")
            is_tensor = not is_padded and isinstance(column[0], torch.Tensor)
            if is_padded:
                padded[name] = _field(rows, length, "pt")
            else:
                padded[name] = torch.stack(list(column)) if is_tensor else torch.tensor(column)
        return padded


def _field(rows: Any, length: Any, kind: Any, greatest: Any = None) -> Any:
    if kind is None:
        if _shapecheck.surely(rows is False):
            return _shapecheck.lost("unknown-value", "a tokenizer may get one text or several")
        if _shapecheck.surely(rows is None):
            return _shapecheck.token_list(length)
        is_few = _shapecheck.is_known(rows) and rows <= MAX_ROWS
        places = range(rows) if is_few else _shapecheck.several()
        return [_shapecheck.token_list(length) for _ in places]
    if _shapecheck.surely(rows is False):
        rows = _shapecheck.unknown_size()
    elif _shapecheck.surely(rows is None):
        rows = 1
    ids = _shapecheck.token_tensor((rows, length), greatest)
    return ids if kind == "pt" else ids.numpy() if kind == "np" else _shapecheck.unknown()


def tokenizer_class(name: str) -> Any:
    family = name.lower().partition("tokenizer")[0]

    class PreTrainedTokenizer(Tokenizer):
        _family = None if family in ("auto", "pretrained") else family

    return PreTrainedTokenizer
