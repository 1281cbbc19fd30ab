from typing import Any

import _shapecheck

from .distribution import Shaped
from .independent import Independent


def kl_divergence(p: Any, q: Any) -> Any:
    if not (_shapecheck.is_known(p) and _shapecheck.is_known(q)):
        return _shapecheck.unknown()
    if isinstance(p, Independent) and isinstance(q, Independent):
        return p._summed(kl_divergence(p.base_dist, q.base_dist))
    if isinstance(p, Shaped) and isinstance(q, Shaped):
        terms = _shapecheck.broadcast_parameters(p._parameter, q._parameter)
        return _shapecheck.without_last_axes(terms, p._parameter_rank)
    return _shapecheck.unknown()
