from typing import Any


class _Enhance:
    def __init__(self, image: Any) -> None:
        self.image = image

    def enhance(self, factor: Any) -> Any:
        return self.image.copy()


Brightness = Color = Contrast = Sharpness = _Enhance
