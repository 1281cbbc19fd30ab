"""Finds a pretrained model's files: in a folder, a table of known names, or the hub's cache."""

# Paths are strings here, as they are in the checked program.
# ruff: noqa: PTH111, PTH118
from __future__ import annotations

import json
import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.models import locations
from shapecheck.interpreter.models.configs import documents
from shapecheck.interpreter.models.pretrained import vocabularies
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import DictValue, Value
from shapecheck.interpreter.values.table import native
from shapecheck.readers.documents import parse_json
from shapecheck.readers.errors import ReadError
from shapecheck.tensors.unknowns import Unknown

Entry = dict[str, Any]

_REPOSITORY = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_COMMIT = re.compile(r"[0-9a-f]{40}")
# These were first published without an owner, and still answer to the short name.
_FIRST_OWNERS = ("google-bert", "distilbert", "openai-community", "FacebookAI", "google-t5")


@cache
def known_models() -> dict[str, Entry]:
    table: dict[str, Entry] = json.loads(Path(__file__).with_name("known_models.json").read_bytes())
    return table


def cache_folder() -> str:
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.join("~", ".cache")
    home = os.environ.get("HF_HOME") or os.path.join(caches, "huggingface")
    chosen = os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE")
    return os.path.abspath(os.path.expanduser(chosen or os.path.join(home, "hub")))  # noqa: PTH100


def _snapshot(run: Run, name: str, revision: str) -> str | None:
    if not (_REPOSITORY.fullmatch(name) and _REPOSITORY.fullmatch(revision)):
        return None
    folder = os.path.join(cache_folder(), "models--" + name.replace("/", "--"))
    if not _COMMIT.fullmatch(revision):
        try:
            reference = run.loader.data(
                os.path.join(folder, "refs", revision), lambda s: s.read(40)
            )
        except ReadError:
            return None
        revision = reference.decode("latin-1")
    snapshot = os.path.join(folder, "snapshots", revision)
    return snapshot if _COMMIT.fullmatch(revision) and run.loader.kind(snapshot) else None


def _find(frame: Frame, source: Value, options: Value, part: str) -> str | Entry | Unknown:
    """A folder or file, or an entry of the table."""
    run, name = frame.run, locations.spelling(frame, source)
    given = options.cells if type(options) is DictValue else {}
    revision, subfolder = given.get("revision") or "main", given.get("subfolder") or ""
    if type(name) is not str or type(revision) is not str or type(subfolder) is not str:
        loss = getattr(name, "loss", None)
        detail = "the name of a pretrained model is not known"
        return Unknown(loss=loss) if loss else locations.lost(frame, Cause.UNKNOWN_MODEL, detail)
    path = locations.locate(frame, name) if name else Unknown()
    if type(path) is str and locations.is_written(run, path):
        return locations.lost(frame, Cause.UNKNOWN_MODEL, f"the program itself writes {name}")
    if type(path) is str and run.loader.kind(path):
        return os.path.normpath(os.path.join(path, subfolder))
    for full in (name, *(f"{owner}/{name}" for owner in _FIRST_OWNERS)):
        if revision == "main" and not subfolder and part in known_models().get(full, ()):
            return known_models()[full]
    if snapshot := _snapshot(run, name, revision):
        return os.path.normpath(os.path.join(snapshot, subfolder))
    detail = f"{name} is no folder here, and is not in the Hugging Face cache"
    return locations.lost(frame, Cause.UNKNOWN_MODEL, detail)


def _held(frame: Frame, plain: Any) -> Value:
    if isinstance(plain, dict):
        return frame.run.heap.new_dict({key: _held(frame, part) for key, part in plain.items()})
    if isinstance(plain, list):
        return frame.run.heap.new_list(tuple(_held(frame, part) for part in plain))
    return plain


@native("_shapecheck.pretrained_settings")
def _settings(frame: Frame, source: Value, options: Value, part: str) -> Value:
    """The contents of a model's `config.json`, or of the like-named file of another part."""
    found = _find(frame, source, options, part)
    if isinstance(found, dict):
        return _held(frame, found[part])
    if isinstance(found, str):
        is_file = frame.run.loader.kind(found) == "file"
        path = found if is_file else os.path.join(found, f"{part}.json")
        settings = documents.value_of(frame, documents.document_at(frame, path, parse_json))
        return settings if isinstance(settings, DictValue | Unknown) else Unknown()
    return found


@native("_shapecheck.tokenizer_facts")
def _tokenizer_facts(frame: Frame, source: Value, options: Value) -> Value:
    found = _find(frame, source, options, "tokenizer")
    if isinstance(found, str):
        folder = found
        found = {
            "tokenizer": vocabularies.facts(
                lambda name, reader: locations.read_path(
                    frame.run, os.path.join(folder, name), reader
                )
            )
        }
    return _held(frame, found["tokenizer"] if isinstance(found, dict) else {})
