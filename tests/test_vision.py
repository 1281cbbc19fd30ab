"""Scripts that train on torchvision's datasets are checked without torchvision or its data."""

import struct

import pytest

from shapecheck import check_source

SCRIPT = """
import torch
from torch import nn
from torch.utils.data import DataLoader
from torchvision import datasets, transforms as T
from torchvision.transforms import v2

model = nn.Sequential(nn.Flatten(), nn.Linear({features}, 100))
for images, labels in DataLoader({dataset}, batch_size=64, shuffle=True):
    nn.functional.cross_entropy(model({images}), labels)
"""
MNIST = "datasets.MNIST('data', transform=T.Compose([T.ToTensor(), T.Normalize({0}, {0})]))"
FOLDER = (
    "datasets.ImageFolder('data', T.Compose([T.Resize(40), T.CenterCrop((24, 32)), T.ToTensor()]))"
)
FEATURES = {
    MNIST.format([0.5]): 28 * 28,
    "datasets.FashionMNIST('data', False, T.Compose([T.Pad(2), T.ToTensor()]))": 32 * 32,
    "datasets.KMNIST('data', transform=T.Compose([T.Grayscale(3), T.ToTensor()]))": 3 * 28 * 28,
    "datasets.FakeData(70, (3, 8, 12), transform=T.Compose([T.Resize(4), T.ToTensor()]))": 3
    * 4
    * 6,
    FOLDER: 3 * 24 * 32,
}
# These check their files against digests, so no stand-in for the data can be made.
DOWNLOADED_FEATURES = {
    "datasets.CIFAR10('data', transform=T.Compose([T.RandomCrop(30, 4), T.ToTensor()]))": 3 * 900,
    "datasets.CIFAR100('data', transform=T.ToTensor())": 3 * 32 * 32,
    "datasets.SVHN('data', 'test', v2.Compose([v2.ToImage(), v2.ToDtype(torch.float32)]))": 3072,
    "datasets.STL10('data', transform=T.ToTensor())": 3 * 96 * 96,
}


def script(dataset, features, images="images"):
    return SCRIPT.format(dataset=dataset, features=features, images=images)


def messages(source):
    return [finding.message for finding in check_source(source)]


@pytest.fixture
def stand_in_data(tmp_path, monkeypatch):
    pytest.importorskip("torchvision")
    from PIL import Image

    for name in ("MNIST", "FashionMNIST", "KMNIST"):
        raw = tmp_path / "data" / name / "raw"
        raw.mkdir(parents=True)
        for part in ("train", "t10k"):
            images = struct.pack(">4i", 0x803, 3, 28, 28) + bytes(3 * 28 * 28)
            (raw / f"{part}-images-idx3-ubyte").write_bytes(images)
            (raw / f"{part}-labels-idx1-ubyte").write_bytes(struct.pack(">2i3x", 0x801, 3))
        Image.new("L", (50 + len(name), 60)).save(raw / "picture.png")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("dataset", "features"), (FEATURES | DOWNLOADED_FEATURES).items())
def test_a_wrong_layer_is_told_the_right_size(dataset, features):
    assert messages(script(dataset, features)) == []
    (message,) = messages(script(dataset, features + 1))
    assert message.endswith(f"has {features}")


@pytest.mark.parametrize(("dataset", "features"), FEATURES.items())
def test_torchvision_agrees(stand_in_data, dataset, features):
    exec(script(dataset, features), {})
    with pytest.raises(RuntimeError, match="cannot be multiplied"):
        exec(script(dataset, features + 1), {})


def test_the_short_last_batch_follows_from_the_true_length():
    (message,) = messages(script(MNIST.format([0.5]), 784, "images.view(64, 784)"))
    assert f"({60000 % 64}, 1, 28, 28)" in message


def test_a_folder_likely_has_a_short_last_batch():
    (message,) = messages(script(FOLDER, 2304, "images.view(64, 2304)"))
    assert "(last_batch, 3, 24, 32)" in message


def test_only_version_1_refuses_three_means_for_a_grey_image():
    dataset = MNIST.format([0.5] * 3)
    (message,) = messages(script(dataset, 784))
    assert message.startswith("Normalize has values for 3 channels")
    assert messages(script(dataset.replace("T.Normalize", "v2.Normalize"), 3 * 784)) == []


@pytest.mark.parametrize("unread", ["augment", "T.TenCrop(8)", "v2.RandomChoice([T.Pad(1)])"])
def test_an_unknown_transform_gives_an_unknown_shape(unread):
    dataset = f"datasets.MNIST('data', transform=T.Compose([T.ToTensor(), {unread}]))"
    assert messages("from elsewhere import augment" + script(dataset, 5)) == []
