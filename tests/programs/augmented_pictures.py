import PIL.ImageOps
from PIL import Image, ImageDraw, ImageEnhance, ImageOps
from torchvision.transforms.functional import to_tensor

picture = Image.new("RGB", (20, 10))
for change in (ImageOps.autocontrast, ImageOps.equalize, ImageOps.flip, PIL.ImageOps.invert):
    picture = change(ImageOps.mirror(picture))
picture = ImageOps.solarize(ImageOps.posterize(picture, 4))
for kind in (ImageEnhance.Brightness, ImageEnhance.Color, ImageEnhance.Contrast):
    picture = ImageEnhance.Sharpness(kind(picture).enhance(0.5)).enhance(2)
ImageDraw.Draw(picture).rectangle((0, 0, 4, 4), (127, 127, 127))
same = to_tensor(picture)  # shape: (3, 10, 20)
sheared = to_tensor(picture.transform((8, 6), Image.AFFINE, (1, 1, 0, 0, 1, 0)))  # shape: (3, 6, 8)
grey = to_tensor(ImageOps.grayscale(ImageOps.fit(picture, (4, 5))))  # shape: (1, 5, 4)
padded = to_tensor(ImageOps.pad(picture, (30, 40)))  # shape: (3, 40, 30)
