"""What torchvision's transforms do to shapes, for the prelude.

A PIL image is described by a (channels, height, width) tensor.
"""

from __future__ import annotations

from shapecheck.findings import codes
from shapecheck.rules.registry import rule
from shapecheck.rules.require import refuse, require_kind
from shapecheck.tensors.dtypes import ANY_DTYPE, UINT8, DType, Kind
from shapecheck.tensors.facts import at_most, differs, either, equal
from shapecheck.tensors.layout import OPAQUE
from shapecheck.tensors.scope import scope
from shapecheck.tensors.sizes import Poly, Size, Source, opaque, symbol
from shapecheck.tensors.tensor import Tensor, show_size
from shapecheck.tensors.unknowns import Many, Number, UndecidedError, Unknown

MODE_CHANNELS = {"L": 1, "P": 1, "LA": 2, "RGBA": 4, "CMYK": 4}
MODE_CHANNELS |= dict.fromkeys(("RGB", "YCbCr", "HSV", "LAB"), 3)


@rule("_shapecheck.blank_image")
def blank_image(mode: object, height: Size, width: Size) -> Tensor:
    channels = MODE_CHANNELS.get(mode) if isinstance(mode, str) else None
    return Tensor((channels or opaque(), height, width), UINT8 if channels else ANY_DTYPE, OPAQUE)


@rule("_shapecheck.channels_first")
def channels_first(array: object) -> Tensor:
    """The image in an array of shape (height, width) or (height, width, channels)."""
    if not isinstance(array, Tensor) or array.rank not in (2, 3):
        return _some_image(array)
    height, width, *channels = array.shape
    return Tensor((*(channels or [1]), height, width), array.dtype, OPAQUE)


def _some_image(source: object) -> Tensor:
    loss = source.loss if isinstance(source, Tensor | Unknown) else None
    sizes = [symbol(None, Source.OPAQUE, loss=loss) for _ in range(3)]
    return Tensor(sizes, source.dtype if isinstance(source, Tensor) else ANY_DTYPE, OPAQUE)


def _pictured(image: Tensor) -> Tensor:
    """A PIL image that unknown code has had still has three axes."""
    return image if len(image.known_tail) >= 3 else _some_image(image)


@rule("_shapecheck.stored_image")
def stored_image(pixels: Tensor) -> Tensor:
    """PIL keeps bytes as they are, and converts other dtypes in several ways."""
    return pixels if pixels.dtype is UINT8 else retyped_image(pixels, None)


@rule("_shapecheck.bytes_image")
def bytes_image(image: Tensor) -> Tensor:
    """The pixels of the PIL image made from a tensor, in which floats become bytes."""
    dtype = UINT8 if image.dtype.kind is Kind.FLOAT else image.dtype
    return stored_image(Tensor(image.known_tail[-3:], dtype, OPAQUE))


@rule("_shapecheck.is_image_tensor")
def is_image_tensor(value: object) -> bool:
    """Whether this is surely a tensor that holds images, rather than boxes or a NumPy array."""
    return isinstance(value, Tensor) and not value.is_numpy and len(value.known_tail) >= 3


@rule("_shapecheck.is_array")
def is_array(value: object) -> bool:
    return isinstance(value, Tensor) and value.is_numpy


@rule("_shapecheck.scaled_image")
def scaled_image(image: Tensor) -> Tensor:
    """Only bytes are turned into floats."""
    unscaled = image.dtype if image.dtype.exact else ANY_DTYPE
    return image.new(None, scope().default_dtype if image.dtype is UINT8 else unscaled, OPAQUE)


@rule("_shapecheck.retyped_image")
def retyped_image(image: Tensor, dtype: object) -> Tensor:
    return image.new(dtype=dtype if isinstance(dtype, DType) else ANY_DTYPE, layout=OPAQUE)


@rule("_shapecheck.cropped_image")
def cropped_image(image: Tensor, size: object) -> Tensor:
    sizes = _sizes(size)
    return _with_plane(image, *(sizes * 2 if len(sizes) == 1 else sizes))


@rule("_shapecheck.resized_image")
def resized_image(image: Tensor, size: object, max_size: object = None) -> Tensor:
    """A single size is that of the shorter side."""
    sizes = _sizes(size)
    if len(sizes) != 1:
        return _with_plane(image, *sizes)
    height, width = _pictured(image).known_tail[-2:]
    if max_size is not None or 0 in (height, width):
        return _with_plane(image)
    if at_most(height, width):
        return _with_plane(image, sizes[0], sizes[0] * width // height)
    if at_most(width, height):
        return _with_plane(image, sizes[0] * height // width, sizes[0])
    return _with_plane(image)


@rule("_shapecheck.padded_image")
def padded_image(image: Tensor, padding: object) -> Tensor:
    sizes = _sizes(padding)
    if len(sizes) not in (1, 2, 4):
        return _with_plane(image)
    left, top, right, bottom = sizes * (4 // len(sizes))
    height, width = _pictured(image).known_tail[-2:]
    return _with_plane(image, height + top + bottom, width + left + right)


@rule("_shapecheck.grey_tensor")
def grey_tensor(image: Tensor, channels: Size) -> Tensor:
    """Only version 2 gives more channels to a tensor that is grey already."""
    has_colour = equal(image.known_tail[-3], 1) is False
    return recolored_image(image, channels if has_colour else either(channels, 1))


@rule("_shapecheck.recolored_image")
def recolored_image(image: Tensor, channels: Size) -> Tensor:
    image = _pictured(image)
    return image.new((*image.dims[:-3], channels, *image.dims[-2:]), layout=OPAQUE)


@rule("_shapecheck.normalized_image")
def normalized_image(image: Tensor, mean: object, std: object, may_grow: object) -> Tensor:
    """Version 2 broadcasts a grey image against several means, and version 1 refuses to."""
    if image.is_numpy or len(image.known_tail) < 3:
        raise UndecidedError
    require_kind(image, Kind.FLOAT)
    channels, means = image.known_tail[-3], _channel_count(mean)
    if may_grow is not False and equal(channels, 1) is not False:
        return recolored_image(image, channels if means == 1 else means or opaque())
    for count in (means, _channel_count(std)):
        if count not in (None, 1) and differs(channels, count or 0):
            refuse(
                codes.BROADCAST,
                f"Normalize has values for {count} channels, but {image} has {show_size(channels)}",
                "give one mean and one std for each channel",
            )
    return image.new(layout=OPAQUE)


def _channel_count(values: object) -> int | None:
    if isinstance(values, tuple | list) and all(map(_is_number, values)):
        return len(values)
    return 1 if _is_number(values) else None


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Poly | Number)


def _sizes(value: object) -> list[Size]:
    """One number or a sequence of them; nothing if even their count is unknown."""
    items = value if isinstance(value, tuple | list) else [value] * _is_number(value)
    if any(isinstance(item, Many) for item in items):
        return []
    sizes = [item.as_size() if isinstance(item, Unknown) else item for item in items]
    return [size if isinstance(size, int | Poly) else opaque(least=0) for size in sizes]


def _with_plane(image: Tensor, *plane: Size) -> Tensor:
    sizes = [opaque(least=0) if at_most(size, -1) else size for size in plane]
    sizes = sizes if len(sizes) == 2 else [opaque(), opaque()]
    return image.new((*_pictured(image).dims[:-2], *sizes), layout=OPAQUE)
