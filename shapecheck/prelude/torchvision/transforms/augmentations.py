"""Transforms that keep the shape."""

from .base import ImageTransform


class AugMix(ImageTransform):
    pass


class AutoAugment(ImageTransform):
    pass


class ColorJitter(ImageTransform):
    pass


class ElasticTransform(ImageTransform):
    pass


class GaussianBlur(ImageTransform):
    pass


class RandAugment(ImageTransform):
    pass


class RandomAdjustSharpness(ImageTransform):
    pass


class RandomAffine(ImageTransform):
    pass


class RandomAutocontrast(ImageTransform):
    pass


class RandomEqualize(ImageTransform):
    pass


class RandomErasing(ImageTransform):
    pass


class RandomGrayscale(ImageTransform):
    pass


class RandomHorizontalFlip(ImageTransform):
    pass


class RandomInvert(ImageTransform):
    pass


class RandomPerspective(ImageTransform):
    pass


class RandomPosterize(ImageTransform):
    pass


class RandomSolarize(ImageTransform):
    pass


class RandomVerticalFlip(ImageTransform):
    pass


class TrivialAugmentWide(ImageTransform):
    pass
