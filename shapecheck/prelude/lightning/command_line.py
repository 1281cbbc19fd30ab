"""`LightningCLI`: configs and options are merged into one table, from which objects are built."""

from pathlib import Path
from typing import Any

import _shapecheck
import yaml
from _options import is_none, not_known

from .settings import Settings, build, build_named
from .trainer import Trainer, listed

_SUBCOMMANDS = ("fit", "validate", "test", "predict")
_CONFIG_CHANGERS = ("before_instantiate_classes", "instantiate_classes", "parse_arguments")


class LightningArgumentParser:
    def __init__(self) -> None:
        self.links: list[Any] = []
        self.defaults: dict[str, Any] = {}

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.inert("lightning.LightningArgumentParser")

    def link_arguments(
        self, source: Any, target: str, compute_fn: Any = None, apply_on: str = "parse"
    ) -> None:
        self.links.append((source, target, compute_fn, apply_on))

    def set_defaults(self, *tables: Any, **defaults: Any) -> None:
        for table in (*tables, defaults):
            self.defaults.update(table)

    def add_argument(self, flag: str, *others: Any, **options: Any) -> None:
        if "default" in options:
            self.defaults[flag.lstrip("-")] = options["default"]


class LightningCLI:
    def __init__(
        self,
        model_class: Any = None,
        datamodule_class: Any = None,
        *others: Any,
        trainer_class: Any = Trainer,
        trainer_defaults: Any = None,
        parser_kwargs: Any = None,
        subclass_mode_model: bool = False,
        subclass_mode_data: bool = False,
        args: Any = None,
        run: bool = True,
        **options: Any,
    ) -> None:
        self.model_class, self.datamodule_class = model_class, datamodule_class
        self._classes = {
            "model": None if subclass_mode_model else model_class,
            "data": None if subclass_mode_data else datamodule_class,
            "trainer": trainer_class,
        }
        self.parser = LightningArgumentParser()
        self.add_arguments_to_parser(self.parser)
        self._settings = settings = Settings()
        defaults = dict(trainer_defaults or {})
        callbacks = listed(defaults.pop("callbacks", None))
        settings.merge({"trainer": defaults, **self.parser.defaults})
        self._read(args, run, parser_kwargs or {})
        if any(_shapecheck.overrides(self, name) for name in _CONFIG_CHANGERS):
            settings.lose(not_known("the program edits the config of LightningCLI"))
        self._instantiate(callbacks)
        if run:
            self._run_subcommand()

    def __getattr__(self, name: str) -> Any:
        return _shapecheck.inert("lightning.LightningCLI")

    def add_arguments_to_parser(self, parser: Any) -> None:
        pass

    def _read(self, args: Any, run: bool, parser_kwargs: Any) -> None:
        is_table = _shapecheck.is_known(args) and isinstance(args, dict)
        pairs = () if is_table else _shapecheck.flags_and_values(args)
        named = [word for flag, word in pairs or () if flag is None and word in _SUBCOMMANDS]
        if run and not (named or is_table):
            _shapecheck.stop("unknown-option", "no command says which subcommand runs")
        self.subcommand: Any = (args.get("subcommand") if is_table else named[0]) if run else None
        own = parser_kwargs.get(self.subcommand, {})
        for options in (parser_kwargs, own):
            for file in options.get("default_config_files", ()):
                self._merge(yaml.safe_load(Path(file).read_text()))
        if is_table:
            self._merge(args)
        elif pairs is None or parser_kwargs.get("default_env"):
            self._settings.lose(not_known())
        for flag, word in pairs or ():
            if flag in ("-c", "--config"):
                self._merge(yaml.safe_load(Path(word).read_text()))
            elif flag is not None:
                self._set(flag.lstrip("-"), word)

    def _merge(self, table: Any) -> None:
        if not _shapecheck.is_known(table):
            self._settings.lose(table)
        elif table is not None:
            self._settings.merge(table)
            if self.subcommand in table:
                self._settings.merge(table[self.subcommand])

    def _set(self, key: str, word: Any) -> None:
        is_file = key in self._classes and _shapecheck.path_kind(word) == "file"
        if _shapecheck.is_known(word):
            word = (
                True
                if word is None
                else yaml.safe_load(Path(word).read_text() if is_file else word)
            )
        self._settings.merge({key: word})

    def _instantiate(self, callbacks: Any) -> None:
        settings, links = self._settings, self.parser.links
        for source, target, compute, when in links:
            if when == "parse":
                self._link(source, target, compute, self._setting)
        model_is_first = any(
            when != "parse" and target.startswith("data") for _, target, _, when in links
        )
        for key in ("model", "data") if model_is_first else ("data", "model"):
            for source, target, compute, when in links:
                if when != "parse" and target.startswith(key):
                    self._link(source, target, compute, self._attribute)
            made = build_named(self._classes[key], settings.section(key), settings.lost)
            setattr(self, "model" if key == "model" else "datamodule", made)
        if is_none(self.model):
            _shapecheck.stop("unknown-option", "no command says which model LightningCLI builds")
        self.trainer = build(self._classes["trainer"], settings.section("trainer"), settings.lost)
        self.trainer.callbacks = [*self.trainer.callbacks, *callbacks]

    def _link(self, source: Any, target: str, compute: Any, read: Any) -> None:
        values = [read(each) for each in ([source] if isinstance(source, str) else source)]
        self._settings.merge({target: values[0] if compute is None else compute(*values)})

    def _setting(self, dotted: str) -> Any:
        return self._settings.value(dotted, self._classes.get(dotted.partition(".")[0]))

    def _attribute(self, dotted: str) -> Any:
        first, *names = dotted.split(".")
        value = getattr(self, "datamodule" if first == "data" else first)
        for name in names:
            value = getattr(value, name)
        return value

    def _run_subcommand(self) -> None:
        options = {"model": self.model, "datamodule": self.datamodule}
        options["ckpt_path"] = self._settings.table.get("ckpt_path")
        if self.subcommand != "fit" and not is_none(options["ckpt_path"]):
            _shapecheck.stop("unread-file", "a checkpoint holds the model's hyperparameters")
        _shapecheck.call_hook(self, f"before_{self.subcommand}")
        if _shapecheck.overrides(self, self.subcommand):
            getattr(self, self.subcommand)(**options)
        else:
            getattr(self.trainer, self.subcommand)(**options)
        _shapecheck.call_hook(self, f"after_{self.subcommand}")
