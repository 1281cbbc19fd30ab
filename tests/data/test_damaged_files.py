"""Whatever its bytes, a file gives a result or a `ReadError`."""

import contextlib
import io
import random
import wave
import zipfile

import numpy as np
import pytest
from agreement import assert_agreement, claimed
from PIL import Image

from shapecheck.readers.arrays import read_numpy
from shapecheck.readers.delimited import Dialect, read_rows, typed
from shapecheck.readers.errors import ReadError
from shapecheck.readers.media import read_picture, read_sound


def saved(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def write_sound(stream):
    with wave.open(stream, "wb") as sound:
        sound.setparams((2, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16))


def read_columns(stream):
    return [typed(row) for row in read_rows(stream, Dialect(comment="#")).rows]


SAMPLES = {
    "npy": (read_numpy, saved(lambda f: np.save(f, np.arange(6).reshape(2, 3)))),
    "npz": (read_numpy, saved(lambda f: np.savez_compressed(f, a=[1, 2], b=[0.5]))),
    "png": (read_picture, saved(lambda f: Image.new("RGB", (3, 2)).save(f, "PNG"))),
    "tiff": (read_picture, saved(lambda f: Image.new("L", (3, 2)).save(f, "TIFF"))),
    "wav": (read_sound, saved(write_sound)),
    "csv": (read_columns, b'a,b,c\n1,2.5,"x, y"\n# note\n3,,True\n'),
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_mutations(kind):
    reader, whole = SAMPLES[kind]
    assert reader(io.BytesIO(whole))
    draw = random.Random(0)
    for _ in range(1500):
        data = bytearray(whole)
        for _ in range(draw.randint(1, 3)):
            start = draw.randrange(len(data) + 1)
            data[start : start + draw.choice([1, 1, 1, 4, 999])] = draw.randbytes(
                draw.choice([0, 1, 1, 4])
            )
        with contextlib.suppress(ReadError):
            reader(io.BytesIO(data))


def test_an_archive_is_not_unpacked():
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("a.npy", "w") as f,
    ):
        header = {"descr": "<i8", "fortran_order": False, "shape": (10**12,)}
        np.lib.format.write_array_header_1_0(f, header)
    assert read_numpy(io.BytesIO(stream.getvalue()))["a"] == ((10**12,), "int64", False, None)


def test_random_tables_are_read_as_pandas_reads_them(tmp_path):
    pandas = pytest.importorskip("pandas")
    draw = random.Random(0)
    cells = ["1", "2", "-3", " 4", "5 ", "0.5", "1e3", "", "NA", '"7"', "inf", "+8", "1.", "007"]
    known = 0
    for _ in range(20):
        width = draw.randint(1, 3)
        rows = [
            ",".join(draw.choices(cells, k=width + draw.choice([0] * 8 + [-1, 1]))) for _ in "abc"
        ]
        (tmp_path / "t.csv").write_text("\n".join([",".join("xyz"[:width]), *rows]))
        try:
            is_numeric = pandas.read_csv(tmp_path / "t.csv").values.dtype != object
        except pandas.errors.ParserError:
            is_numeric = False
        if is_numeric:
            assert_agreement(tmp_path, "import pandas", "~ pandas.read_csv('t.csv').values")
            known += "?" not in claimed(tmp_path, "import pandas", "pandas.read_csv('t.csv')")[0]
    assert known > 5
