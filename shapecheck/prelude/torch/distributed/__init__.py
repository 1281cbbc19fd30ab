"""The first process's view. Collectives on tensors work in place, and change no shape."""

from typing import Any

import _shapecheck


def get_rank(group: Any = None) -> Any:
    return 0 if _shapecheck.is_known(group) and group is None else _shapecheck.unknown_size()


def all_gather_object(object_list: Any, *args: Any, **kwargs: Any) -> None:
    for index in range(len(object_list)):
        object_list[index] = _shapecheck.unknown()


broadcast_object_list = recv_object_list = all_gather_object


def scatter_object_list(scatter_object_output_list: Any, *args: Any, **kwargs: Any) -> None:
    all_gather_object(scatter_object_output_list)


def gather_object(obj: Any, object_gather_list: Any = None, *args: Any, **kwargs: Any) -> None:
    if object_gather_list is not None:
        all_gather_object(object_gather_list)
