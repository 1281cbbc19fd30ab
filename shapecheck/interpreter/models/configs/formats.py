"""The functions that load YAML, JSON, TOML and INI."""

from __future__ import annotations

from functools import partial

from shapecheck.certainty.causes import Cause
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import settle
from shapecheck.interpreter.models import locations
from shapecheck.interpreter.models.configs.documents import document_at, document_in, value_of
from shapecheck.interpreter.objects import calls, iteration, mappings
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import (
    Choice,
    DictValue,
    External,
    Instance,
    Value,
    is_constant,
    payload_of,
)
from shapecheck.interpreter.values.table import native
from shapecheck.interpreter.verdicts import exceptions
from shapecheck.readers import documents
from shapecheck.readers.errors import ReadError
from shapecheck.readers.yaml_documents import Dialect, parse_all, parse_yaml
from shapecheck.tensors.unknowns import Unknown


def _dialect_of(frame: Frame, loader: Value) -> Dialect:
    is_own = loader is not None and (type(loader) is not External or loader.is_result)
    if is_own or "yaml.add_implicit_resolver" in frame.run.imports.library:
        return Dialect.EXTENDED
    return Dialect.STRINGS if loader and "Base" in loader.path else Dialect.PYYAML


@native("yaml.load yaml.safe_load yaml.full_load yaml.unsafe_load")
def _load_yaml(frame: Frame, stream: Value, Loader: Value = None) -> Value:
    if type(stream := settle(frame.run, stream)) is Choice:
        return paths.split(frame, stream, lambda arm: _load_yaml(frame, arm, Loader))
    return value_of(frame, document_in(frame, stream, parse_yaml, _dialect_of(frame, Loader)))


@native("yaml.load_all yaml.safe_load_all yaml.full_load_all")
def _load_all_yaml(frame: Frame, stream: Value, Loader: Value = None) -> Value:
    return value_of(frame, document_in(frame, stream, parse_all, _dialect_of(frame, Loader)))


@native(
    "ruamel.yaml.load ruamel.yaml.safe_load ruamel.yaml.round_trip_load _shapecheck.load_yaml_1_2"
)
def _load_ruamel(frame: Frame, stream: Value, Loader: Value = None, **options: Value) -> Value:
    is_path = type(stream) is Instance and locations.PATH in stream.cls.mro
    read = document_at if is_path else document_in
    return value_of(frame, read(frame, stream, parse_yaml, Dialect.VERSION_1_2))


@native("json.load json.loads")
def _load_json(
    frame: Frame, source: Value, *, object_hook: Value = None, object_pairs_hook: Value = None
) -> Value:
    def hook(table: Value) -> Value:
        if object_pairs_hook is None:
            return calls.call(frame, object_hook, [table], {})
        pairs = mappings.entries(frame, table, lambda key, value: (key, value))
        return calls.call(frame, object_pairs_hook, [frame.run.heap.new_list(pairs)], {})

    is_text = type(source) is str
    document = document_in(frame, source, documents.parse_json)
    if not (frame.run.options.read_data or is_text or _is_config(document)):
        return locations.lost(frame, Cause.UNREAD_FILE, "`read-data` is off")
    return value_of(frame, document, hook if object_hook or object_pairs_hook else None)


def _is_config(document: documents.Document) -> bool:
    """Records are a list, and a vocabulary is a long table."""
    return isinstance(document, Unknown) or (isinstance(document, dict) and len(document) < 200)


@native("tomllib.load tomllib.loads tomli.load tomli.loads toml.loads")
def _load_toml(frame: Frame, source: Value) -> Value:
    return value_of(frame, document_in(frame, source, documents.parse_toml))


@native("toml.load")
def _load_toml_file(frame: Frame, f: Value) -> Value:
    return value_of(frame, document_at(frame, f, documents.parse_toml))


@native("_shapecheck.ini_sections")
def _ini_sections(frame: Frame, source: Value, is_path: bool, comments: Value) -> Value:
    prefixes = () if comments is None else iteration.items_of(frame, comments)
    if not is_constant(prefixes):
        return Unknown()
    read = document_at if is_path else document_in
    return _with_numbers(frame, read(frame, source, documents.parse_ini, prefixes))


def _with_numbers(frame: Frame, document: documents.Document) -> Value:
    """All is text, but a finding points only at numbers."""
    if isinstance(document, dict):
        parts = {key: _with_numbers(frame, part) for key, part in document.items()}
        for key, leaf in document.items():
            text = getattr(leaf, "value", None)
            if type(text) is str and text.isascii() and text.isdigit() and len(text) < 19:
                number = value_of(frame, {key: documents.Leaf(int(text), leaf.place)})
                parts[key] = text if type(number.cells[key]) is int else Unknown()
        return frame.run.heap.new_dict(parts)
    return document.value if type(document) is documents.Leaf else document


@native("_shapecheck.ini_value")
def _ini_value(frame: Frame, sections: Value, section: Value, key: Value, style: Value) -> Value:
    """A value with `%(name)s` or `${name}` in it, as the real parser fills it in."""
    import configparser

    styles = {"%": configparser.BasicInterpolation, "$": configparser.ExtendedInterpolation}
    if type(sections) is not DictValue or style not in styles or not is_constant((section, key)):
        return Unknown()
    parser = configparser.ConfigParser(interpolation=styles[style]())
    tables = {
        name: {k: v for k, v in payload_of(table).cells.items() if type(v) is str}
        for name, table in sections.cells.items()
        if type(payload_of(table)) is DictValue
    }
    references = [text.count(style) for table in tables.values() for text in table.values()]
    if max(references, default=0) > 3 and sum(map(bool, references)) > 4:
        return Unknown()  # references that multiply could fill the memory
    try:
        parser.read_dict(tables)
        return value_of(frame, documents.Leaf(parser.get(section, key)))
    except (configparser.Error, ValueError):
        return Unknown()


@native("ast.literal_eval")
def literal_eval(frame: Frame, text: Value) -> Value:
    if type(text := settle(frame.run, text)) is Choice:
        return paths.split(frame, text, partial(literal_eval, frame))
    if type(text) is not str:
        frame.run.verdicts.hazards += 1
        return Unknown(loss=getattr(text, "loss", None))
    try:
        return value_of(frame, documents.parse_literal(text))
    except documents.BrokenError as error:
        return exceptions.python_error(frame, error.reason.replace("Indentation", "Syntax"))
    except ReadError:
        return Unknown()
