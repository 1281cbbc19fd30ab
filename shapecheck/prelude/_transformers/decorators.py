"""The decorators on a model's `forward`."""

from typing import Any

import _shapecheck

_RECORDED = ("hidden_states", "attentions")


def ignored(*args: Any, **kwargs: Any) -> Any:
    return lambda function: function


def auto_docstring(obj: Any = None, **options: Any) -> Any:
    return auto_docstring if obj is None else obj


def deprecate_kwarg(old_name: str, *args: Any, new_name: Any = None, **options: Any) -> Any:
    def decorate(function: Any) -> Any:
        def renaming(*args: Any, **kwargs: Any) -> Any:
            if old_name in kwargs:
                kwargs[new_name] = kwargs.pop(old_name)
            return function(*args, **kwargs)

        return function if new_name is None else _shapecheck.standing_for(renaming, function)

    return decorate


def can_return_tuple(function: Any) -> Any:
    def forward(self: Any, *args: Any, return_dict: Any = None, **kwargs: Any) -> Any:
        if return_dict is None:
            return_dict = self.config.return_dict if hasattr(self, "config") else True
        output = function(self, *args, **kwargs)
        return output if return_dict or isinstance(output, tuple) else output.to_tuple()

    return _shapecheck.standing_for(forward, function)


class OutputRecorder:
    def __init__(self, target_class: Any = None, *args: Any, **kwargs: Any) -> None:
        self.target_class = target_class


def capture_outputs(function: Any = None, **options: Any) -> Any:
    """Adds the layers' outputs, where they are asked for."""
    if function is None:
        return capture_outputs

    def recording(self: Any, *args: Any, **kwargs: Any) -> Any:
        if not any(_wants(self, name, kwargs) for name in _RECORDED):
            return function(self, *args, **kwargs)
        states: list[Any] = []
        layers = _recorded_layers(self)
        hooks = [layer.register_forward_hook(_recorder(states)) for layer in layers]
        output = function(self, *args, **kwargs)
        for hook in hooks:
            hook.remove()
        if _wants(self, "hidden_states", kwargs):
            last = getattr(output, "last_hidden_state", None)
            is_followed = bool(states) and last is not None and last.shape == states[-1].shape
            output["hidden_states"] = (
                tuple(states) if _shapecheck.surely(is_followed) else _shapecheck.unknown()
            )
        if _wants(self, "attentions", kwargs):
            output["attentions"] = _shapecheck.unknown()
        return output

    return _shapecheck.standing_for(can_return_tuple(recording), function)


check_model_inputs = capture_outputs


def _wants(model: Any, name: str, options: Any) -> Any:
    return options.get(f"output_{name}", getattr(model.config, f"output_{name}", False))


def _recorded_layers(model: Any) -> Any:
    recorded = (getattr(model, "_can_record_outputs", None) or {}).get("hidden_states")
    cls = recorded.target_class if isinstance(recorded, OutputRecorder) else recorded
    return [m for m in model.modules() if isinstance(m, cls)] if isinstance(cls, type) else []


def _recorder(states: Any) -> Any:
    def record(layer: Any, args: Any, output: Any) -> None:
        if not states:
            states.append(args[0])
        states.append(output[0] if isinstance(output, tuple) else output)

    return record
