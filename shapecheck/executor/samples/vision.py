"""torchvision's transforms, and PIL images. They are verified where torchvision is installed."""

from __future__ import annotations

from shapecheck.executor.calls import Call, program
from shapecheck.executor.catalog import is_present, programs
from shapecheck.executor.draw import Draw

# The arguments of each transform, where `size` is one number or two.
TRANSFORMS = {
    **dict.fromkeys(("Resize", "CenterCrop", "RandomResizedCrop", "Pad"), ("size",)),
    **dict.fromkeys(
        """RandomHorizontalFlip RandomVerticalFlip RandomPerspective RandomErasing RandomGrayscale
        RandomInvert RandomAutocontrast RandomEqualize AutoAugment RandAugment TrivialAugmentWide
        AugMix ToTensor PILToTensor ToPILImage""".split(),
        ("",),
    ),
    **dict.fromkeys(("RandomAffine", "RandomPosterize", "RandomAdjustSharpness"), ("4",)),
    "ColorJitter": ("0.2, 0.2, 0.2, 0.1",),
    "Compose": ("[T.Resize(size), T.ToTensor(), T.Normalize([0.5], [0.5])]",),
    "ConvertImageDtype": ("torch.float64",),
    "ElasticTransform": ("5.0, 0.3",),
    "GaussianBlur": ("3",),
    "Grayscale": ("", "3"),
    "Normalize": ("0.5, 0.5", "[0.5], [0.5]", "[0.5] * 3, [0.5] * 3", "[0.5] * 3, [1] * 3, True"),
    "RandomApply": ("[T.Resize(size)]", "[T.ColorJitter(0.2)]"),
    "RandomCrop": ("size, padding=8",),
    "RandomRotation": ("30", "30, expand=True"),
    "RandomSolarize": ("0.5",),
    "v2.ToDtype": ("torch.float32, scale=True",),
    "v2.ToImage": ("",),
}
SETTINGS = {
    **dict.fromkeys(
        ("Resize", "CenterCrop", "RandomResizedCrop", "RandomCrop"),
        ("out.size = (3, 2)", "out.size = [out.size[-1], 2]"),
    ),
    "Pad": ("out.padding = [1, 2]",),
    "Compose": ("out.transforms.insert(1, T.CenterCrop(2))", "out.transforms[0].size = [3, 4]"),
    "Grayscale": ("out.num_output_channels = 3",),
    "RandomRotation": ("out.expand = True",),
}
FUNCTIONS = (
    "resize(image, size)",
    "resize(image, size, max_size=9)",
    "crop(image, 1, 0, 3, 2)",
    "resized_crop(image, 1, 0, 3, 2, size)",
    "pad(image, [1, 2, 3, 5])",
    "rotate(image, 30)",
    "vflip(image)",
    "rgb_to_grayscale(image)",
)
PIL_METHODS = (
    "convert('L')",
    "convert('RGB')",
    "convert('F')",
    "resize((3, 7))",
    "copy()",
    "point(lambda v: v)",
)


def _applied(draw: Draw, expression: str, version: str = "") -> Call:
    channels, plane = draw.one_of(1, 3), draw.sizes(2, 3, 12)
    array = draw.array((*plane, 3) if channels == 3 else plane, "uint8", between=(0, 255))
    tensor = draw.tensor(
        (*draw.shape(0, 1), channels, *plane), ("float32", "uint8"), between=(0, 1)
    )
    making, data = draw.one_of(*[("Image.fromarray(x)", array), ("x", tensor)] * 2, ("x", array))
    source = f"""
import torchvision.transforms{version} as T
import torchvision.transforms{version}.functional as TF
from PIL import Image
from torchvision import datasets
from torchvision.transforms.functional import pil_to_tensor
image = {making}
out = {expression}
if isinstance(out, Image.Image):
    out = {draw.one_of("pil_to_tensor(out)", "pil_to_tensor(out)", "np.array(out), out.size")}
"""
    return program(source, x=data, size=draw.one_of(draw.size(2, 8), draw.sizes(2, 2, 8)))


def transform(draw: Draw) -> Call:
    name = draw.name.removeprefix("torchvision.transforms.")
    version = ".v2" if name.startswith("v2.") or draw.chance() else ""
    return _applied(draw, f"T.{draw.op}({draw.choice(TRANSFORMS[name])})(image)", version)


def edited_transform(draw: Draw) -> Call:
    """A transform reads its settings each time that it is called."""
    edit = draw.choice(SETTINGS[draw.op])
    return _applied(
        draw,
        f"T.{draw.op}({draw.choice(TRANSFORMS[draw.op])})\n{edit}\nout = out(image)",
        draw.one_of("", ".v2"),
    )


def functional(draw: Draw) -> Call:
    return _applied(draw, f"TF.{draw.choice(FUNCTIONS)}", draw.one_of("", ".v2"))


def fake_data(draw: Draw) -> Call:
    return _applied(draw, "datasets.FakeData(4, x.shape, transform=T.Resize(size))[1][0]")


def pil_image(draw: Draw) -> Call:
    return _applied(draw, f"image.{draw.choice(PIL_METHODS)}")


if is_present("torchvision", "its transforms and data sets, and PIL images"):
    programs(" ".join(f"torchvision.transforms.{name}" for name in SETTINGS))(edited_transform)
    programs(" ".join(f"torchvision.transforms.{name}" for name in TRANSFORMS))(transform)
    programs("torchvision.transforms.functional")(functional)
    programs("torchvision.datasets.FakeData")(fake_data)
    programs("PIL.Image")(pil_image)
