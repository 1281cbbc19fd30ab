import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import _shapecheck
import yaml
from _options import ABSENT, default_of, from_text, is_absent, is_none, not_known


class HfArgumentParser(ArgumentParser):
    def __init__(self, dataclass_types: Any = None, **kwargs: Any) -> None:
        is_one = isinstance(dataclass_types, type)
        self.dataclass_types = [dataclass_types] if is_one else list(dataclass_types or ())
        self._fields = [_shapecheck.parameters(each) for each in self.dataclass_types]
        # The options of `TrainingArguments` differ by version, so any other is taken to be one.
        self._is_open = any(
            fields is None or hasattr(each, "_has_other_options")
            for each, fields in zip(self.dataclass_types, self._fields, strict=True)
        )
        super().__init__(allow_abbrev=not self._is_open, conflict_handler="resolve", **kwargs)
        for fields in self._fields:
            for field in fields or ():
                self._add_field(field)

    def _add_field(self, field: Any) -> None:
        name, hint, metadata = field.name, field.hint, field.metadata
        aliases = metadata.get("aliases", ())
        flags = [f"--{name}", *([f"--{name.replace('_', '-')}"] if "_" in name else ())]
        flags += [aliases] if isinstance(aliases, str) else aliases
        options = {key: metadata[key] for key in ("choices", "nargs", "action") if key in metadata}
        options["default"] = ABSENT if "action" not in options else field.default
        item = hint.parts[0] if hint.kind == "list" and hint.parts else hint
        if "action" not in options or options["action"] == "append":
            options["type"] = lambda text: _converted(item, text)
        if hint.kind != "bool":
            options["required"] = field.is_required
        elif not hint.is_optional or not (field.is_required or is_none(field.default)):
            options.update(nargs="?", const=True)
        if hint.kind == "list":
            options["nargs"] = "+"
        self.add_argument(*flags, dest=name, **options)
        if hint.kind == "bool" and not (field.is_required or is_none(field.default)):
            negated = (f"--no_{name}", f"--no-{name.replace('_', '-')}")
            self.add_argument(*negated, action="store_false", dest=name)

    def parse_args_into_dataclasses(
        self,
        args: Any = None,
        return_remaining_strings: bool = False,
        look_for_args_file: bool = True,
        args_filename: Any = None,
        args_file_flag: Any = None,
    ) -> Any:
        words = _shapecheck.command_words(args)
        file = args_filename or (look_for_args_file and Path(sys.argv[0]).with_suffix(".args"))
        if words is not None and file and _shapecheck.path_kind(file):
            words = (*Path(file).read_text().split(), *words)
        if words is None or (args_file_flag and args_file_flag in words):
            words = _shapecheck.several()
        namespace, remaining = ArgumentParser.parse_known_args(self, words)
        outputs = self._records(lambda name: getattr(namespace, name))
        taken = [field.name for fields in self._fields for field in fields or ()]
        if any(each.dest not in (*taken, "help") for each in self._actions):
            outputs.append(namespace)
        if return_remaining_strings:
            return (*outputs, _shapecheck.unknown() if self._is_open else remaining)
        if not self._is_open:
            _shapecheck.refuse_extras(self, remaining)
        return tuple(outputs)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        parsed, remaining = super().parse_known_args(args, namespace)
        for field in (field for fields in self._fields for field in fields or ()):
            setattr(parsed, field.name, _or_default(field, getattr(parsed, field.name)))
        if self._is_open:
            _shapecheck.open_up(parsed)
        return parsed, _shapecheck.unknown() if self._is_open else remaining

    def _records(self, value_of: Any) -> Any:
        return [
            not_known()
            if fields is None
            else kind(**{each.name: _or_default(each, value_of(each.name)) for each in fields})
            for kind, fields in zip(self.dataclass_types, self._fields, strict=True)
        ]

    def parse_dict(self, args: Any, allow_extra_keys: bool = False) -> Any:
        if not _shapecheck.is_known(args):
            return tuple(args for _ in self._fields)
        return tuple(self._records(lambda name: args.get(name, ABSENT)))

    def parse_json_file(self, json_file: Any, allow_extra_keys: bool = False) -> Any:
        return self.parse_dict(json.loads(Path(json_file).read_text()))

    def parse_yaml_file(self, yaml_file: Any, allow_extra_keys: bool = False) -> Any:
        return self.parse_dict(yaml.safe_load(Path(yaml_file).read_text()))


def _converted(hint: Any, text: Any) -> Any:
    """An enum's option gives the member's value."""
    value = from_text(hint, text)
    return value.value if hint.kind == "enum" else value


def _or_default(field: Any, value: Any) -> Any:
    if not is_absent(value):
        return value
    is_switch = field.is_required and field.hint.kind == "bool" and not field.hint.is_optional
    return False if is_switch else default_of(field)
