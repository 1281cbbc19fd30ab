from argparse import Namespace
from typing import Any

import _shapecheck


class AttributeDict(dict[str, Any]):
    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(key)
        return self[key]

    def __setattr__(self, key: str, value: Any) -> None:
        self[key] = value


class HyperparametersMixin:
    _hparams: Any = None

    @property
    def hparams(self) -> Any:
        if _shapecheck.is_known(self._hparams) and self._hparams is None:
            self._hparams = AttributeDict()
        return self._hparams

    @hparams.setter
    def hparams(self, values: Any) -> None:
        self._set_hparams(values)

    @property
    def hparams_initial(self) -> Any:
        return _shapecheck.unknown()

    def save_hyperparameters(self, *args: Any, ignore: Any = None, **options: Any) -> None:
        names = [arg for arg in args if _shapecheck.is_known(arg) and isinstance(arg, str)]
        if len(args) == 1 and not names:
            if not _shapecheck.is_known(args[0]) or args[0]:
                self._set_hparams(args[0])
            return
        values = _shapecheck.constructor_arguments(HyperparametersMixin)
        for name in [ignore] if isinstance(ignore, str) else ignore or ():
            values.pop(name, None)
        if len(names) < len(args):
            values = _shapecheck.unknown()
        self._set_hparams({name: values[name] for name in names} if names else values)

    def _set_hparams(self, values: Any) -> None:
        if _shapecheck.is_known(values) and isinstance(values, Namespace):
            values = vars(values)
        if _shapecheck.is_known(values) and isinstance(values, dict):
            self.hparams.update(values)
        else:
            self._hparams = values

    @classmethod
    def load_from_checkpoint(
        cls,
        checkpoint_path: Any,
        map_location: Any = None,
        hparams_file: Any = None,
        strict: Any = None,
        weights_only: Any = None,
        **kwargs: Any,
    ) -> Any:
        """Any argument that is not passed may have been saved."""
        names = _shapecheck.parameter_names(cls, "__init__") or ()
        reason = "a checkpoint holds the hyperparameters"
        saved = {n: _shapecheck.lost("unread-file", reason) for n in names if "*" not in n}
        if "**" in names:
            loaded = cls(**{**_shapecheck.unknown(), **saved, **kwargs})
        else:
            loaded = cls(**{name: kwargs.get(name, value) for name, value in saved.items()})
        _shapecheck.call_hook(loaded, "_restore", map_location)
        return loaded
