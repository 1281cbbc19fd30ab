from typing import Any

import _shapecheck


def get_model_complexity_info(model: Any, *args: Any, **options: Any) -> Any:
    model.eval()
    return _shapecheck.unknown(), _shapecheck.unknown()
