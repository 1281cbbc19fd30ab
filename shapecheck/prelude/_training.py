"""What the training frameworks share: devices, precision and rounds over a loader."""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import _shapecheck
import torch

_TRUE_PRECISIONS = {
    64: torch.float64,
    "64": torch.float64,
    "64-true": torch.float64,
    "16-true": torch.float16,
    "bf16-true": torch.bfloat16,
}


def is_set(option: Any) -> Any:
    """An option that is unknown may be set."""
    return not _shapecheck.is_known(option) or bool(option)


is_among = _shapecheck.is_among


def chosen_device(accelerator: Any) -> Any:
    if is_among(accelerator, "auto", None):
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    return torch.device("cuda" if is_among(accelerator, "gpu") else accelerator)


def moved(batch: Any, device: Any) -> Any:
    return _shapecheck.map_tensors(batch, lambda tensor: tensor.to(device=device))


def rounds(count: Any) -> Any:
    """Epochs are alike, so one of unknown number stands for all."""
    if is_among(count, 0, 1):
        return range(int(count))
    return (_shapecheck.unknown_size() for _ in _shapecheck.several())


def each_batch(loader: Any, limit: Any, step: Any) -> None:
    """Call `step(batch, index)`. Under a limit the last batch, which may be short, may not come."""
    if is_among(limit, None):
        for index, batch in enumerate(loader):
            step(batch, index)
    else:
        for index in rounds(limit):
            for batch in loader:
                step(batch, index)
                break


def gathered(tensor: Any) -> Any:
    """The tensors of all processes, end to end. A lone process leaves a scalar as it is."""
    if not _shapecheck.is_known(tensor.dim()) or tensor.dim() == 0:
        return tensor.new_empty(_shapecheck.several())
    return tensor.new_empty((_shapecheck.unknown_size(), *tensor.shape[1:]))


def stacked(tensor: Any) -> Any:
    """Lightning adds an axis for the processes, but only where there are several."""
    return tensor.new_empty((*_shapecheck.several(), *tensor.shape))


class Precision:
    """Named as in Lightning. One that is not known allows any floating dtype."""

    def __init__(self, name: Any) -> None:
        is_named = _shapecheck.is_known(name)
        self.dtype = _TRUE_PRECISIONS.get(name) if is_named else None
        self.is_plain = is_among(name, None, 32, "32", "32-true", "no")
        self.is_mixed = is_among(name, 16, "16", "bf16", "fp16", "16-mixed", "bf16-mixed")

    def convert(self, module: Any) -> None:
        if self.dtype is not None:
            module.to(self.dtype)
        elif not (self.is_plain or self.is_mixed):
            _shapecheck.call_hook(module, "_lose_dtype")

    def inputs(self, batch: Any) -> Any:
        if self.dtype is None:
            return batch
        return _shapecheck.map_tensors(
            batch, lambda tensor: tensor.to(self.dtype) if tensor.is_floating_point() else tensor
        )

    def scope(self) -> Any:
        if self.dtype is not None:
            return _DefaultDtype(self.dtype)
        return nullcontext() if self.is_plain else torch.autocast("cuda")


class _DefaultDtype:
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype

    def __enter__(self) -> None:
        self.before = torch.get_default_dtype()
        torch.set_default_dtype(self.dtype)

    def __exit__(self, *exception: Any) -> None:
        torch.set_default_dtype(self.before)


def prepare_model(model: Any, device: Any, precision: Precision) -> None:
    """The model stands for itself and for the wrapper that several processes put around it."""
    if device is not None:
        model.to(device=device)
    precision.convert(model)
    if not precision.is_plain:
        model.forward = _Forward(model.forward, precision)
    if not hasattr(model, "module"):
        model.module = _Wrapped(model)


class _Forward:
    def __init__(self, forward: Any, precision: Precision) -> None:
        self.forward, self.precision = forward, precision

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        precision = self.precision
        with precision.scope():
            output = self.forward(*precision.inputs(args), **precision.inputs(kwargs))
        if precision.is_mixed or precision.dtype is not None:
            return _shapecheck.map_tensors(output, self._widened)
        return output

    def _widened(self, tensor: Any) -> Any:
        is_kept = self.precision.is_mixed and is_among(tensor.dtype == torch.float64, True)
        return tensor.float() if tensor.is_floating_point() and not is_kept else tensor


class _Wrapped:
    """A model's `module`. It is no layer, so that the model does not come to contain itself."""

    def __init__(self, model: Any) -> None:
        self.__dict__["_model"] = model

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._model, name, value)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._model(*args, **kwargs)


class PlacedLoader(torch.utils.data.DataLoader):
    """One process's share of a loader, on its device."""

    def __init__(self, loader: Any, device: Any) -> None:
        self._loader, self._device = loader, device

    def __iter__(self) -> Iterator[Any]:
        for batch in self._loader:
            yield batch if self._device is None else moved(batch, self._device)

    def __len__(self) -> Any:
        return _shapecheck.unknown_size()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name, _shapecheck.inert("torch.utils.data"))
