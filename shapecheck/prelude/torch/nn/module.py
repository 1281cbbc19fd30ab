"""nn.Module. Layers, parameters and buffers are plain attributes."""

from typing import Any

import _shapecheck
import torch


class Module:
    training = True
    _hooks: Any = ()
    _unsaved: Any = ()
    forward: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not self._hooks:
            return self.forward(*args, **kwargs)
        for hook in self._hooks:
            if not _shapecheck.is_known(hook):
                return _shapecheck.unknown()
            if hook.before:
                args, kwargs = hook.change_arguments(self, args, kwargs)
        output = self.forward(*args, **kwargs)
        for hook in self._hooks:
            if _shapecheck.is_known(hook) and not hook.before:
                output = hook.change_output(self, args, kwargs, output)
        return output

    def register_forward_pre_hook(self, hook: Any, **options: Any) -> Any:
        return _Hook(self, hook, True, **options)

    def register_forward_hook(self, hook: Any, **options: Any) -> Any:
        return _Hook(self, hook, False, **options)

    @property
    def _forward_hooks(self) -> Any:
        if self._hooks:  # whoever has the table may remove some
            self._hooks = (_shapecheck.unknown(),)
        return _shapecheck.unknown()

    @_forward_hooks.setter
    def _forward_hooks(self, table: Any) -> None:
        self._hooks = self._hooks and (_shapecheck.unknown(),)

    _forward_pre_hooks = _forward_hooks

    def register_buffer(self, name: str, tensor: Any, persistent: bool = True) -> None:
        if not persistent:
            self._unsaved = (*self._unsaved, name)
        setattr(self, name, None if tensor is None else torch.nn.Buffer(tensor))
        if _shapecheck.is_known(name):
            object.__setattr__(self, "_is_buffer_" + name, True)

    def add_module(self, name: str, module: Any) -> None:
        if _shapecheck.is_known(module) and module is None and _shapecheck.is_known(name):
            setattr(self, name, Module())  # so that the name keeps its place among the layers
        setattr(self, name, module)

    def register_module(self, name: str, module: Any) -> None:
        self.add_module(name, module)

    def register_parameter(self, name: str, param: Any) -> None:
        setattr(self, name, param)

    def get_submodule(self, target: str) -> Any:
        found = self
        for name in target.split("."):
            found = getattr(found, name) if name else found
        return found

    def get_parameter(self, target: str) -> Any:
        is_named = _shapecheck.is_known(target)
        return self.get_submodule(target) if is_named else _shapecheck.some_tensor(self)

    def set_submodule(self, target: str, module: Any, strict: bool = False) -> None:
        if not _shapecheck.is_known(target):
            _shapecheck.forget(self)
        parent, _, name = target.rpartition(".")
        setattr(self.get_submodule(parent), name, module)

    @property
    def _modules(self) -> Any:
        return _Children(self)

    @property
    def _parameters(self) -> Any:
        return _Tensors(self)

    _buffers = _parameters

    def named_children(self) -> Any:
        return iter(_shapecheck.named_layers(self, False))

    def children(self) -> Any:
        return (module for _, module in _shapecheck.named_layers(self, False))

    def named_modules(
        self, memo: Any = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Any:
        if memo is not None:
            return _shapecheck.unknown()
        inner = _shapecheck.named_layers(self, True, remove_duplicate)
        if prefix:
            inner = [(f"{prefix}.{name}", module) for name, module in inner]
        return iter(((prefix, self), *inner))

    def modules(self) -> Any:
        return (module for _, module in self.named_modules())

    def apply(self, fn: Any) -> Any:
        if not _shapecheck.only_initializes(fn):
            for module in self.children():
                module.apply(fn)
            fn(self)
        return self

    def _apply(self, fn: Any, recurse: bool = True) -> Any:
        _shapecheck.convert(self, fn)
        _shapecheck.lose_places(self)
        return self

    def parameters(self, recurse: bool = True) -> Any:
        if recurse is True and (listed := _shapecheck.listed_parameters(self)):
            return (parameter for _, parameter in listed)
        return (_shapecheck.some_parameter(self) for _ in _shapecheck.several())

    def named_parameters(self, *args: Any, **kwargs: Any) -> Any:
        if not args and not kwargs and (listed := _shapecheck.listed_parameters(self)):
            return iter(listed)
        return ((_shapecheck.unknown(), parameter) for parameter in self.parameters(False))

    def buffers(self, recurse: bool = True) -> Any:
        return (_shapecheck.some_tensor(self) for _ in _shapecheck.several())

    def named_buffers(self, *args: Any, **kwargs: Any) -> Any:
        return ((_shapecheck.unknown(), buffer) for buffer in self.buffers())

    def train(self, mode: bool = True) -> Any:
        _shapecheck.set_mode(self, mode)
        return self

    def eval(self) -> Any:
        return self.train(False)

    def to(self, *args: Any, **kwargs: Any) -> Any:
        _shapecheck.move(self, *args, **kwargs)
        kwargs.pop("device", None)
        kwargs.pop("non_blocking", None)
        if "memory_format" in kwargs:
            layout = kwargs.pop("memory_format")
            _shapecheck.convert(self, lambda t: t.to(memory_format=layout) if t.dim() >= 4 else t)
        if kwargs or not all(_shapecheck.is_device(arg) for arg in args):
            _shapecheck.convert(self, lambda tensor: tensor.to(*args, **kwargs))
        return self

    def type(self, dst_type: Any) -> Any:
        _shapecheck.convert(self, lambda tensor: tensor.type(dst_type))
        _shapecheck.lose_places(self)
        return self

    def cpu(self) -> Any:
        _shapecheck.move(self, "cpu")
        return self

    def cuda(self, device: Any = None) -> Any:
        _shapecheck.move(self, "cuda")
        return self

    def xpu(self, device: Any = None) -> Any:
        _shapecheck.move(self, "xpu")
        return self

    def to_empty(self, *, device: Any, recurse: bool = True) -> Any:
        _shapecheck.move(self, device if recurse else _shapecheck.unknown())
        return self

    def requires_grad_(self, requires_grad: bool = True) -> Any:
        _shapecheck.lose_gradients()
        return self

    def float(self) -> Any:
        return self.to(torch.float32)

    def double(self) -> Any:
        return self.to(torch.float64)

    def half(self) -> Any:
        return self.to(torch.float16)

    def bfloat16(self) -> Any:
        return self.to(torch.bfloat16)

    def state_dict(self, *args: Any, **kwargs: Any) -> Any:
        for destination in (*args, *kwargs.values()):
            _shapecheck.forget(destination)
        return _shapecheck.unknown() if args or kwargs else _shapecheck.state_of(self)

    def _register_state_dict_hook(self, hook: Any) -> Any:
        self._has_unknown_keys = True
        return _shapecheck.unknown()

    register_state_dict_post_hook = _register_state_dict_hook

    def load_state_dict(self, state_dict: Any, strict: Any = True, assign: Any = False) -> Any:
        _shapecheck.check_state(self, state_dict, strict)
        if _shapecheck.is_known(assign) and assign:
            self._lose_dtype()
            _shapecheck.lose_places(self)
        _shapecheck.load_state(self)
        return _shapecheck.unknown()

    def register_load_state_dict_pre_hook(self, *args: Any, **kwargs: Any) -> Any:
        self._has_loading_hook = True
        return _shapecheck.unknown()

    def register_full_backward_hook(self, hook: Any, prepend: bool = False) -> Any:
        _shapecheck.call_later(hook)
        return _shapecheck.unknown()

    def _lose_dtype(self) -> None:
        _shapecheck.convert(self, lambda tensor: tensor.to(dtype=_shapecheck.unknown()))

    def _unchanged(self, *args: Any, **kwargs: Any) -> Any:
        return self

    def _unknown(self, *args: Any, **kwargs: Any) -> Any:
        return _shapecheck.unknown()

    share_memory = _unchanged
    zero_grad = compile = extra_repr = register_state_dict_pre_hook = _unknown
    register_backward_hook = register_full_backward_pre_hook = register_full_backward_hook
    _register_load_state_dict_pre_hook = register_load_state_dict_pre_hook
    register_load_state_dict_post_hook = register_load_state_dict_pre_hook
    get_buffer = get_parameter


class _Children(dict[str, Any]):
    def __init__(self, owner: Module) -> None:
        super().__init__(_shapecheck.registered_layers(owner))
        self.owner = owner

    def __setitem__(self, name: str, module: Any) -> None:
        super().__setitem__(name, module)
        self.owner.add_module(name, module)

    def __delitem__(self, name: str) -> None:
        _shapecheck.forget(self.owner)

    def pop(self, *args: Any) -> Any:
        _shapecheck.forget(self.owner)
        return _shapecheck.unknown()

    def update(self, *args: Any, **kwargs: Any) -> None:
        self.pop()

    popitem = pop
    clear = move_to_end = update


class _Tensors:
    def __init__(self, owner: Module) -> None:
        self.owner = owner

    def __getitem__(self, name: str) -> Any:
        return getattr(self.owner, name)

    def __setitem__(self, name: str, tensor: Any) -> None:
        setattr(self.owner, name, tensor)

    def __len__(self) -> Any:
        return _shapecheck.unknown()

    def __iter__(self) -> Any:
        return _shapecheck.several()


class _Hook:
    def __init__(self, owner: Module, function: Any, before: bool, **options: Any) -> None:
        self.owner = owner
        self.function = function
        self.before = before
        self.with_kwargs = options.get("with_kwargs", False)
        owner._hooks = (self, *owner._hooks) if options.get("prepend") else (*owner._hooks, self)

    def change_arguments(self, module: Module, args: Any, kwargs: Any) -> Any:
        if self.with_kwargs:
            return self.function(module, args, kwargs) or (args, kwargs)
        changed = self.function(module, args)
        if changed is None:
            return args, kwargs
        return changed if isinstance(changed, tuple) else (changed,), kwargs

    def change_output(self, module: Module, args: Any, kwargs: Any, output: Any) -> Any:
        given = (args, kwargs) if self.with_kwargs else (args,)
        changed = self.function(module, *given, output)
        return output if changed is None else changed

    def remove(self) -> None:
        self.owner._hooks = tuple(hook for hook in self.owner._hooks if hook is not self)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: Any) -> None:
        self.remove()
