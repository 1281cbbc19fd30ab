"""Arrays, images and sounds in files."""

import wave

import numpy as np
import pytest
from agreement import assert_agreement, assert_range, cases, checked, claimed
from PIL import Image

CASES = {
    "numpy": """
        np.load('a.npy')
        np.load('turned.npy')
        np.load('pair.npz')['x']
        np.load(open('a.npy', 'rb'))[1]
        np.memmap('a.npy', np.int16, 'r', shape=(3, 2))
        ~ np.fromfile('a.npy', np.uint8)
        ~ np.save('a', np.ones(9)) ;; np.load('a.npy')
    """,
    "h5py": """
        h5py.File('a.h5')['group']['x'][1:]
        h5py.File('a.h5', 'r')['group/x']
        np.zeros(len(h5py.File('a.h5')['y']))
    """,
    "PIL.Image": """
        PIL.Image.open('colour.png')
        PIL.Image.open('grey.jpg').resize((3, 4))
        PIL.Image.open('alpha.png').split()[3]
        PIL.Image.open('alpha.png').convert('RGB').crop((1, 1, 4, 3)).rotate(9)
        PIL.Image.open('colour.png').transpose(PIL.Image.ROTATE_90)
        PIL.Image.merge('RGB', [PIL.Image.open('grey.jpg')] * 3)
    """,
    "cv2": """
        cv2.imread('alpha.png')
        cv2.imread('colour.png', cv2.IMREAD_GRAYSCALE)
        cv2.resize(cv2.cvtColor(cv2.imread('grey.jpg'), cv2.COLOR_BGR2RGB), (3, 4))
        cv2.resize(np.ones((5, 5, 1), np.float32), (3, 4), interpolation=cv2.INTER_AREA)
        cv2.flip(cv2.cvtColor(cv2.imread('colour.png'), cv2.COLOR_BGR2GRAY), 1)
        ~ cv2.resize(cv2.imread('colour.png'), (0, 0), fx=2, fy=2)
        ~ cv2.imread('alpha.png', -1)
        ~ cv2.imread('turned.jpg')
    """,
    "imageio.v3": """
        imageio.v3.imread('alpha.png')
        imageio.v3.imread('grey.jpg')
    """,
    "soundfile": """
        soundfile.read('1.wav')[0]
        soundfile.read('2.wav', dtype='float32')[0]
        soundfile.read('1.wav', always_2d=True)[0]
    """,
    "torchaudio": """
        torchaudio.transforms.MelSpectrogram(n_mels=20)(torch.ones(2, 999))
        torchaudio.transforms.MFCC(n_mfcc=9, melkwargs={'hop_length': 50})(torch.ones(999))
        torchaudio.transforms.Spectrogram(101, 60, center=False)(torch.ones(2, 999))
        torchaudio.transforms.AmplitudeToDB()(torch.ones(2, 9))
    """,
    "librosa": """
        librosa.load('2.wav', sr=None)[0]
        ~ librosa.load('1.wav')[0]
        abs(librosa.stft(np.ones(999), n_fft=128)).astype('float32')
        librosa.feature.melspectrogram(y=np.ones(4000), n_mels=9).astype('float32')
        librosa.feature.mfcc(y=np.ones(4000), hop_length=100).astype('float32')
    """,
}


@pytest.fixture
def folder(tmp_path):
    np.save(tmp_path / "a.npy", np.arange(12, dtype=np.int32).reshape(4, 3))
    np.save(tmp_path / "turned.npy", np.ones((2, 5), np.float16).T)
    np.savez_compressed(tmp_path / "pair.npz", x=np.ones((3, 2), np.uint8), y=[0, 4, 2])
    for name, mode in {"colour.png": "RGB", "grey.jpg": "L", "alpha.png": "RGBA"}.items():
        Image.new(mode, (7, 5)).save(tmp_path / name)
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (7, 5)).save(tmp_path / "turned.jpg", exif=exif)
    for channels in (1, 2):
        with wave.open(str(tmp_path / f"{channels}.wav"), "wb") as sound:
            sound.setparams((channels, 2, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(400))
    return tmp_path


def write_hdf5(folder):
    with pytest.importorskip("h5py").File(folder / "a.h5", "w") as store:
        store["group/x"], store["y"] = np.ones((4, 3), np.float32), [1, 6, 2]


@pytest.mark.parametrize(
    ("module", "case"), [(module, case) for module, text in CASES.items() for case in cases(text)]
)
def test_shape(folder, module, case):
    pytest.importorskip(module)
    if module == "h5py":
        write_hdf5(folder)
    assert_agreement(folder, f"import {module}", case)


@pytest.mark.parametrize("case", ["np.load('a.npy')[:, 1]", "np.load('pair.npz')['y']"])
def test_range(folder, case):
    assert_range(folder, "", case)


def test_range_in_hdf5(folder):
    write_hdf5(folder)
    assert_range(folder, "import h5py", "h5py.File('a.h5')['y'][:]")


def test_a_damaged_hdf5_file_is_unknown(folder):
    write_hdf5(folder)
    (folder / "a.h5").write_bytes((folder / "a.h5").read_bytes()[:300])
    assert claimed(folder, "import h5py", "h5py.File('a.h5')['y'][:]")[0] == ("...",)


@pytest.mark.parametrize(
    ("case", "sizes", "dtype"),
    [
        ("Image.open('no.png').convert('RGB').resize((4, 6))", ("6", "4", "3"), "uint8"),
        ("cv2.resize(cv2.imread('no.png'), (4, 6))", ("6", "4", "3"), "uint8"),
        ("np.memmap('no.bin', np.int32, 'r')[start : start + 8]", ("8",), "int32"),
        ("np.loadtxt('no.txt', np.float32)", ("...",), "float32"),
        ("np.load('no.npy').astype(np.int64)", ("...",), "int64"),
        ("torch.load('no.pt')['x'].long().cpu()", ("...",), "int64"),
    ],
)
def test_without_the_file(tmp_path, case, sizes, dtype):
    setup = "import cv2\nfrom PIL import Image\nstart = np.random.randint(1000)"
    known, words = claimed(tmp_path, setup, case)
    assert known == sizes and dtype in words


def test_class_folders(tmp_path):
    for name in ("cats", "dogs", ".ipynb_checkpoints"):
        (tmp_path / "data" / name).mkdir(parents=True)
        Image.new("RGB", (4, 4)).save(tmp_path / "data" / name / "0.png")
    source = """
from torchvision import datasets, transforms
data = datasets.ImageFolder("data", transforms.ToTensor())
for _, labels in torch.utils.data.DataLoader(data, 2):
    F.one_hot(labels, {})
"""
    assert [f.severity for f in checked(tmp_path, source.format(2)).findings] == ["warning"]
    assert not checked(tmp_path, source.format("len(data.classes)")).findings
