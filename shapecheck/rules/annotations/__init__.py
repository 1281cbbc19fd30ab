"""jaxtyping annotations: reading them, and checking tensors against them."""

from shapecheck.rules.annotations.annotation import Annotation, nested, parse_annotation

__all__ = ["Annotation", "nested", "parse_annotation"]
