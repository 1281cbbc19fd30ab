"""Modules that hold or wrap other modules."""

from typing import Any

import _shapecheck

from .module import Module


class _Ordered(Module):
    """Members in order. One that has a name is an attribute too."""

    _has_names = False

    def __init__(self, modules: Any = None) -> None:
        members = [] if modules is None else list(modules)
        self.__dict__.update(_members=members, _names=[None for _ in members])

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, Module):
            self.add_module(name, value)
        else:
            object.__setattr__(self, name, value)

    def __getattr__(self, name: str) -> Any:
        if name.isdigit():
            return self._members[int(name)]
        raise AttributeError

    def add_module(self, name: str, module: Any) -> None:
        if not _shapecheck.is_known(name):
            self._members.append(module)
            self._names.append(None)
        elif name in self.__dict__:
            _Ordered.__setitem__(self, self._names.index(name), module)
        elif name.isdigit() and int(name) < len(self._members) and not self._names[int(name)]:
            _Ordered.__setitem__(self, int(name), module)
        else:
            self._members.append(module)
            is_next = name == str(len(self._names))
            self._names.append(None if _shapecheck.surely(is_next) else name)
            if not _shapecheck.surely(is_next):
                self.__dict__.update({name: module, "_has_names": True})

    def __len__(self) -> int:
        return len(self._members)

    def __iter__(self) -> Any:
        return iter(self._members)

    def __getitem__(self, index: Any) -> Any:
        found = _shapecheck.member_at(self._members, index)
        return self._slice(found, index) if isinstance(index, slice) else found

    def _slice(self, members: Any, index: slice) -> Any:
        return type(self)(members)

    def _part(self, members: Any) -> Any:
        return ModuleList(members)

    def _renumber(self) -> None:
        if self._has_names:
            for name in self._names:
                if _shapecheck.is_known(name) and name is not None:
                    self.__dict__.pop(name, None)
            self._names[:] = [None for _ in self._names]
            self._has_names = False

    def __setitem__(self, index: int, module: Any) -> None:
        self._members[index] = module
        if _shapecheck.is_known(self._names[index]) and self._names[index] is not None:
            object.__setattr__(self, self._names[index], module)

    def __delitem__(self, index: Any) -> None:
        self._renumber()
        del self._members[index], self._names[index]

    def __delattr__(self, name: str) -> None:
        if name.isdigit():
            _shapecheck.forget(self)
        elif name in self._names:
            place = self._names.index(name)
            self._names[:] = [own or str(number) for number, own in enumerate(self._names)]
            del self._members[place], self._names[place], self.__dict__[name]
            self.__dict__.update(zip(self._names, self._members, strict=True))
        else:
            object.__delattr__(self, name)

    def append(self, module: Any) -> Any:
        if self._has_names:
            self.add_module(str(len(self._members)), module)
        else:
            self._members.append(module)
            self._names.append(None)
        return self

    def extend(self, modules: Any) -> Any:
        for module in modules:
            self.append(module)
        return self

    __iadd__ = extend

    def __add__(self, other: Any) -> Any:
        return self._part([*self, *other])

    def insert(self, index: int, module: Any) -> Any:
        if self._has_names or not _shapecheck.surely(index >= 0):
            _shapecheck.forget(self)  # torch shifts the members by their numbers
        self._members.insert(index, module)
        self._names.insert(index, None)
        return self

    def pop(self, key: Any) -> Any:
        module = self[key]
        del self[key]
        return module


class ModuleList(_Ordered):
    def __setitem__(self, index: int, module: Any) -> None:
        if self._has_names:  # it goes by the number as a name, which that place may not have
            self.add_module(str(index + len(self) if index < 0 else index), module)
        else:
            super().__setitem__(index, module)


class ParameterList(_Ordered):
    pass


class Sequential(_Ordered):
    def __init__(self, *args: Any) -> None:
        if _shapecheck.is_lone_dict(args):
            _Ordered.__init__(self)
            for name, module in args[0].items():
                self.add_module(name, module)
        else:
            _Ordered.__init__(self, args)

    def _part(self, members: Any) -> Any:
        return Sequential(*members)

    def _slice(self, members: Any, index: slice) -> Any:
        """Unlike a list's, its members keep their names and numbers."""
        if not (_shapecheck.is_known(len(members)) and _shapecheck.is_known(len(self._names))):
            return Sequential(*members) if type(self) is Sequential else _shapecheck.unknown()
        names = [self._names[place] or str(place) for place in range(len(self._names))[index]]
        return type(self)(dict(zip(names, members, strict=True)))

    def __mul__(self, times: int) -> Any:
        return self._part(self._members * times)

    __rmul__ = __mul__

    def __imul__(self, times: int) -> Any:
        members = self._members
        if self._has_names:  # torch copies the members by their numbers
            members = [getattr(self, str(number)) for number in range(len(members))]
        return self.extend(members * (times - 1))

    def forward(self, input: Any) -> Any:
        for module in self._members:
            input = module(input)
        return input


class ModuleDict(Module):
    def __init__(self, modules: Any = None) -> None:
        if modules is not None:
            self.update(modules)

    def update(self, modules: Any) -> None:
        for name, module in dict(modules).items():
            self[name] = module

    def __getitem__(self, key: str) -> Any:
        return getattr(self, key)

    def __setitem__(self, key: str, module: Any) -> None:
        if _shapecheck.is_known(key):
            self.add_module(key, module)
        else:
            self.__dict__[key] = module

    def __delitem__(self, key: str) -> None:
        del self.__dict__[key]

    def __contains__(self, key: str) -> bool:
        return key in self.keys()

    def __len__(self) -> int:
        return len(self.keys())

    def __iter__(self) -> Any:
        return iter(self.keys())

    def keys(self) -> Any:
        return [name for name, _ in self.items()]

    def values(self) -> Any:
        return [module for _, module in self.items()]

    def items(self) -> Any:
        return _shapecheck.registered_layers(self)

    def clear(self) -> None:
        for key in self.keys():
            del self[key]

    def pop(self, key: str) -> Any:
        return self.__dict__.pop(key)


class ParameterDict(ModuleDict):
    def __contains__(self, key: str) -> bool:
        return key in self.__dict__

    def items(self) -> Any:
        return _shapecheck.unknown()


class DataParallel(Module):
    """On several devices each copy sees only part of the batch; here it sees all of it."""

    def __init__(self, module: Any, *args: Any, **kwargs: Any) -> None:
        self.module = module
        # The wrapper moves a module off the CPU, but only on a machine with just one GPU.
        is_there = _shapecheck.some_parameter(module).is_cuda
        if not (_shapecheck.is_known(is_there) and is_there):
            _shapecheck.lose_places(module)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        device = _shapecheck.some_parameter(self).device
        args, kwargs = _shapecheck.map_tensors((args, kwargs), lambda x: x.to(device=device))
        return self.module(*args, **kwargs)
