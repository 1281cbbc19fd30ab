"""The headers of images and sounds."""

from __future__ import annotations

import struct
import warnings
import wave
from typing import IO, BinaryIO, NamedTuple, cast

from shapecheck.readers.errors import ReadError
from shapecheck.readers.metered import Metered

MAX_HEADER_BYTES = 4_000_000
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "TIFF")


class Picture(NamedTuple):
    mode: str  # as Pillow names it
    height: int
    width: int
    is_plain: bool  # all libraries see it alike: one frame, upright, and of a simple format


class Sound(NamedTuple):
    channels: int
    frames: int
    rate: int


def read_picture(stream: BinaryIO) -> Picture:
    from PIL import Image

    metered = cast("IO[bytes]", Metered(stream, MAX_HEADER_BYTES))
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(metered, "r", _FORMATS) as image:
            is_simple = image.format in ("PNG", "JPEG", "BMP")
            is_plain = is_simple and image.info.keys().isdisjoint(("exif", "loop", "transparency"))
            return Picture(image.mode, image.height, image.width, is_plain)
    except ReadError:
        raise
    except Exception as error:  # each of Pillow's formats fails in ways of its own
        raise ReadError("is damaged, or is in no image format that is read") from error


def read_sound(stream: BinaryIO) -> Sound:
    size = stream.seek(0, 2)
    stream.seek(0)
    try:
        with wave.open(cast("IO[bytes]", Metered(stream, MAX_HEADER_BYTES)), "rb") as sound:
            channels, frames = sound.getnchannels(), sound.getnframes()
            if stream.tell() + channels * frames * sound.getsampwidth() > size:
                raise ReadError("is cut short")
            return Sound(channels, frames, sound.getframerate())
    except (wave.Error, EOFError, RuntimeError, struct.error) as error:
        raise ReadError("is damaged, or is not an uncompressed WAV file") from error
