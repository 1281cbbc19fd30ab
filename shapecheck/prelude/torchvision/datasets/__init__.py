from .folder import ImageFolder
from .standard import CIFAR10, CIFAR100, KMNIST, MNIST, STL10, SVHN, FakeData, FashionMNIST
from .vision import VisionDataset

__all__ = [
    "CIFAR10",
    "CIFAR100",
    "KMNIST",
    "MNIST",
    "STL10",
    "SVHN",
    "FakeData",
    "FashionMNIST",
    "ImageFolder",
    "VisionDataset",
]
