"""Attention kernels, masks and caches, as far as shapes go."""

from typing import Any

import _shapecheck


def _attend(module: Any, query: Any, key: Any, value: Any, *args: Any, **kwargs: Any) -> Any:
    batch, heads, length, _ = query.shape
    return query.new_empty((batch, length, heads, value.shape[-1])), _shapecheck.unknown()


class _Kernels:
    def __getitem__(self, name: Any) -> Any:
        return _attend

    def get_interface(self, name: Any, default: Any = None) -> Any:
        return _attend

    get = get_interface


ALL_ATTENTION_FUNCTIONS = _Kernels()


def create_causal_mask(config: Any = None, inputs_embeds: Any = None, *args: Any, **kw: Any) -> Any:
    """The real one is None where the kernel needs none."""
    embeds = kw.get("input_embeds", inputs_embeds)
    return embeds.new_empty((embeds.shape[0], 1, embeds.shape[1], _shapecheck.unknown_size()))


create_bidirectional_mask = create_sliding_window_causal_mask = create_causal_mask


class Cache:
    """Only an empty one is followed: each layer of a first pass gets back what it gives."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._is_new = not args
        self._seen: Any = {}

    def update(self, key: Any, value: Any, layer_idx: Any, *args: Any, **kwargs: Any) -> Any:
        if self._is_new and layer_idx not in self._seen:
            self._seen[layer_idx] = True
            return key, value
        length = _shapecheck.unknown_size()
        return _with_length(key, length), _with_length(value, length)

    def get_seq_length(self, layer_idx: Any = 0) -> Any:
        return 0 if self._is_new and layer_idx not in self._seen else _shapecheck.unknown_size()

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.unknown()

    def __getitem__(self, layer_idx: Any) -> Any:
        return _shapecheck.unknown()


class DynamicCache(Cache):
    pass


class EncoderDecoderCache(Cache):
    def __init__(self, *caches: Any) -> None:
        is_pair = len(caches) == 2
        self.self_attention_cache = caches[0] if is_pair else _shapecheck.unknown()
        self.cross_attention_cache = caches[1] if is_pair else _shapecheck.unknown()
        self.is_updated = {} if is_pair else _shapecheck.unknown()

    def get_seq_length(self, layer_idx: Any = 0) -> Any:
        return self.self_attention_cache.get_seq_length(layer_idx)


def _with_length(states: Any, length: Any) -> Any:
    return states.new_empty((*states.shape[:-2], length, states.shape[-1]))
