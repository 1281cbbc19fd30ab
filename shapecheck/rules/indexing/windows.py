"""`data[i : i + n]`, where `i` was drawn from the data's own range."""

from __future__ import annotations

from shapecheck.certainty.assumptions import WINDOW_FITS
from shapecheck.tensors.dtypes import Kind
from shapecheck.tensors.facts import at_most
from shapecheck.tensors.pools import is_drawn
from shapecheck.tensors.scope import assume
from shapecheck.tensors.sizes import Poly, Size
from shapecheck.tensors.unknowns import Unknown


def window_length(bounds: slice, size: Size) -> Size | None:
    """The distance between a slice's ends, if the offset cancels out."""
    start, stop = (
        end.as_size() if isinstance(end, Unknown) and end.kind is Kind.INTEGER else end
        for end in (bounds.start, bounds.stop)
    )
    if bounds.step is not None or not is_drawn(start) or not isinstance(stop, Poly):
        return None
    length: Size = stop - start
    if is_drawn(length) or not at_most(1, length) or at_most(length, size) is False:
        return None
    return length if assume(WINDOW_FITS) else None
