"""Starting a Hydra application, and its compose API."""

# ruff: noqa: PTH118, PTH120, PTH122, PTH119
from __future__ import annotations

import itertools
import os
from dataclasses import replace

from msgspec import structs

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.models import command_line, locations, os_paths
from shapecheck.interpreter.models.configs import documents, nodes, omegaconf, resolution
from shapecheck.interpreter.models.configs.composition import Composer
from shapecheck.interpreter.objects import iteration
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    External,
    FunctionValue,
    Instance,
    Items,
    Value,
)
from shapecheck.interpreter.values.table import native
from shapecheck.readers.documents import BrokenError
from shapecheck.readers.errors import ReadError
from shapecheck.readers.hydra_defaults import refusal
from shapecheck.readers.hydra_overrides import MAX_SWEEP, Invocation, Open, parse_arguments
from shapecheck.tensors.unknowns import Unknown

_SEARCH = "hydra.search folder"
_FIRST_FOLDER = "hydra.original folder"


@native("_shapecheck.hydra_start")
def _start(frame: Frame, task: Value, path: Value, name: Value, version: Value) -> Value:
    """The config of `@hydra.main`. The version is "" where the program names none."""
    run = frame.run
    module = task.scope.module if type(task) is FunctionValue else None
    home = module.source.path if module and not module.source.is_prelude else run.entry.path
    is_old = version in ("", "1.1")
    try:
        invocation = _invocation(frame, command_line.argument_words(frame), is_command=True)
        if invocation.only_prints:
            raise refusal("Hydra only prints something for this command")
        if invocation.is_sweep:
            _queue_members(frame, invocation)
        if name is None and type(path) is str and path.endswith((".yaml", ".yml")):
            path, name = os.path.split(path)  # as before Hydra 1.0
        path, name = invocation.config.get("path", path), invocation.config.get("name", name)
        folders = _folders(frame, os.path.dirname(home), "." if path is ... and is_old else path)
        if "folder" in invocation.config:
            folders += locations.places_of(run, invocation.config["folder"])
        config = _composed(frame, folders, name, invocation, is_old)
    except ReadError as error:
        return _failed(frame, error)
    settings = _take_settings(frame, config, name, os.path.splitext(os.path.basename(home))[0])
    if not invocation.is_sweep and any(len(o.values) > 1 for o in invocation.overrides):
        if resolution.item_of(frame, settings, "mode") is None:
            return _failed(frame, refusal("a list of values needs `--multirun`, or else quotes"))
        _queue_members(frame, invocation)
    run.imports.library[resolution.HYDRA_CONFIG] = settings
    run.imports.library[_FIRST_FOLDER] = os_paths.working_folder(frame)
    moves = nodes.stored(frame, nodes.stored(frame, settings, "job"), "chdir")
    if nodes.written(moves) is True or (is_old and nodes.written(moves) is not False):
        target = resolution.select(frame, settings, ("run", "dir"))
        os_paths.change_folder(frame, Unknown() if invocation.is_sweep else target)
    return config


def _failed(frame: Frame, error: ReadError) -> Value:
    if isinstance(error, BrokenError) or error.cause is Cause.REFUSED_COMMAND:
        documents.stop(frame, error.cause, error.reason)
    frame.run.verdicts.hazards += 1
    return locations.lost(frame, error.cause, error.reason)


def _invocation(frame: Frame, words: Items | None, is_command: bool = False) -> Invocation:
    command = frame.run.command if is_command else None
    places = {word.text: word.place for word in command.arguments} if command else {}
    texts = [word if type(word) is str else getattr(word, "start", "") for word in words or ()]
    unknown = {n for n, word in enumerate(words or ()) if type(word) is not str}
    if words is None or any("=" not in texts[n] or texts[n].startswith("-") for n in unknown):
        raise ReadError("the overrides are not known", cause=Cause.UNKNOWN_OPTION)
    texts = [text.partition("=")[0] + "=" if n in unknown else text for n, text in enumerate(texts)]
    try:
        invocation = parse_arguments([(text, places.get(text)) for text in texts])
    except BrokenError as error:
        raise refusal(error.reason) from error
    invocation.overrides = [
        replace(o, values=(Open(f"the command does not fix `{o.key}`"),))
        if o.position in unknown
        else o
        for o in invocation.overrides
    ]
    return invocation


def _folders(frame: Frame, start: str, path: Value) -> list[str]:
    path = locations.spelling(frame, path)
    if path is None or path is ...:
        return []
    if type(path) is not str or "\0" in path:
        raise ReadError("the folder of the configs is not known", cause=Cause.UNKNOWN_VALUE)
    if path.startswith("pkg://"):
        inner = path.removeprefix("pkg://").replace(".", os.sep)
        return [os.path.join(f, inner) for f in (start, *locations.working_folders(frame.run))]
    return [os.path.normpath(os.path.join(start, path))]


def _composed(
    frame: Frame, folders: list[str], name: Value, invocation: Invocation, is_old: bool
) -> Instance:
    if name is not None and type(name) is not str:
        raise ReadError("the name of the config is not known", cause=Cause.UNKNOWN_VALUE)
    return Composer(frame, folders).compose(name, invocation.overrides, is_old)


def _take_settings(frame: Frame, config: Instance, name: Value, job: str) -> Instance:
    """Hydra's own part, which the application's config does not keep."""
    rest = {OPEN: Unknown()}
    known = {
        "job": {"name": job, "config_name": name, "chdir": None, **rest},
        "runtime": {"cwd": os_paths.working_folder(frame), **rest},
        "mode": None,
        **rest,
    }
    settings: Instance = nodes.wrapped(frame, known, config, "hydra")
    if nodes.is_mapping(own := nodes.stored(frame, config, "hydra")):
        nodes.table_of(frame, own).cells.pop(OPEN, None)
        nodes.merge_into(frame, settings, own)
    nodes.store(frame, config, "hydra", MISSING)
    return settings


def _queue_members(frame: Frame, invocation: Invocation) -> None:
    """Each member of a sweep becomes a command of its own, in place of this run."""
    swept = [override for override in invocation.overrides if len(override.values) > 1]
    run, command = frame.run, frame.run.command
    if not swept or command is None or run.sweep:
        return
    originals = {word.text.partition("=")[0]: word for word in command.arguments if word.text}
    members = itertools.product(*(override.values for override in swept))
    for values in itertools.islice(members, MAX_SWEEP + 1):
        spelt = [o.spelt_with(value) for o, value in zip(swept, values, strict=True)]
        chosen = {originals.get(text.partition("=")[0]): text for text in spelt}
        words = (structs.replace(w, text=chosen.get(w, w.text)) for w in command.arguments)
        text = f"{command.text}  # {' '.join(spelt)}"
        run.sweep.append(structs.replace(command, text=text, arguments=tuple(words)))


@native("hydra.initialize hydra.experimental.initialize")
def _initialize(frame: Frame, config_path: Value = ..., *rest: Value, **options: Value) -> Value:
    is_old = options.get("version_base", "1.1") == "1.1"
    path = "." if config_path is ... and is_old else config_path
    frame.run.imports.library[_SEARCH] = os.path.dirname(frame.module.source.path), path
    return External("builtins.manager", is_result=True)


@native("hydra.initialize_config_dir hydra.experimental.initialize_config_dir")
def _initialize_folder(frame: Frame, config_dir: Value, *rest: Value, **options: Value) -> Value:
    return _initialize(frame, config_dir)


@native("hydra.initialize_config_module hydra.experimental.initialize_config_module")
def _initialize_module(frame: Frame, config_module: Value, *rest: Value, **options: Value) -> Value:
    return _initialize(frame, f"pkg://{config_module}" if type(config_module) is str else Unknown())


@native("hydra.compose hydra.experimental.compose")
def _compose(
    frame: Frame,
    config_name: Value = None,
    overrides: Value = (),
    return_hydra_config: Value = False,
) -> Value:
    start, path = frame.run.imports.library.get(_SEARCH, ("", Unknown()))
    words = iteration.items_of(frame, () if overrides is None else overrides)
    try:
        invocation = _invocation(frame, command_line.argument_words(frame, words))
        config = _composed(frame, _folders(frame, start, path), config_name, invocation, False)
    except ReadError as error:
        return _failed(frame, error)
    settings = _take_settings(frame, config, config_name, "")
    omegaconf.update(frame, settings, "job.name", Unknown())
    if return_hydra_config is not False:
        nodes.store(frame, config, "hydra", settings)
    return config


@native("hydra.core.hydra_config.HydraConfig.get")
def _hydra_config(frame: Frame) -> Value:
    return frame.run.imports.library.get(resolution.HYDRA_CONFIG) or Unknown()


@native("hydra.utils.get_original_cwd")
def _original_folder(frame: Frame) -> Value:
    return frame.run.imports.library.get(_FIRST_FOLDER) or os_paths.working_folder(frame)


@native("hydra.utils.to_absolute_path")
def _to_absolute_path(frame: Frame, path: Value) -> Value:
    joined = os_paths.on_paths(frame, os.path.join, _original_folder(frame), path)
    return os_paths.absolute(frame, joined)
