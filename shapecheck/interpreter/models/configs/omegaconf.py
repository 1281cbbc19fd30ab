"""The functions of `OmegaConf`."""

from __future__ import annotations

from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.flow.conditions import across, or_else, settle
from shapecheck.interpreter.models import command_line
from shapecheck.interpreter.models.configs import documents, nodes, resolution
from shapecheck.interpreter.objects import calls, iteration
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.values import MISSING, OPEN, Choice, External, Instance, Value
from shapecheck.interpreter.values.table import NATIVES, method, native
from shapecheck.readers.yaml_documents import Dialect, parse_yaml
from shapecheck.tensors.unknowns import Unknown

NATIVES["omegaconf.MISSING"] = nodes.MANDATORY


def _named(names: str) -> str:
    return " ".join(f"omegaconf.OmegaConf.{name}" for name in names.split())


def _root(frame: Frame, content: Value) -> Value:
    is_empty = nodes.written(content) is None
    node = nodes.wrapped(frame, {} if is_empty else content)
    return node if nodes.is_node(node) else Unknown(loss=getattr(node, "loss", None))


@native(_named("create structured"))
def _create(frame: Frame, obj: Value = None, parent: Value = None, flags: Value = None) -> Value:
    if type(obj := settle(frame.run, obj)) is Choice:
        return paths.split(frame, obj, lambda arm: _create(frame, arm))
    if type(obj) is str:
        obj = documents.document_in(frame, obj, parse_yaml, Dialect.OMEGACONF)
    return _root(frame, obj)


@native(_named("load"))
def _load(frame: Frame, file_: Value) -> Value:
    if type(file_ := settle(frame.run, file_)) is Choice:
        return paths.split(frame, file_, lambda arm: _load(frame, arm))
    return _root(frame, documents.document_at(frame, file_, parse_yaml, Dialect.OMEGACONF))


@native(_named("merge unsafe_merge"))
def _merge(frame: Frame, first: Value, *others: Value) -> Value:
    result = nodes.copied(frame, first)
    for other in others:
        source = nodes.wrapped(frame, other)
        if nodes.is_node(source) and not nodes.is_mapping(source):
            result = source
            continue
        if not nodes.is_mapping(result):
            result = nodes.wrapped(frame, {OPEN: Unknown(loss=getattr(result, "loss", None))})
        _merge_either(frame, result, source)
    return result


def _merge_either(frame: Frame, target: Instance, source: Value) -> None:
    if type(source) is Choice:
        paths.split(frame, source, lambda arm: _merge_either(frame, target, arm))
    else:
        nodes.merge_into(frame, target, source)


@native(_named("from_dotlist from_cli"))
def _from_dotlist(frame: Frame, dotlist: Value = None) -> Value:
    node = nodes.new_node(frame)
    _merge_with_dotlist(frame, node, dotlist)
    return node


@method("DictConfig", "merge_with_dotlist merge_with_cli", Instance)
def _merge_with_dotlist(frame: Frame, node: Instance, dotlist: Value = None) -> None:
    if nodes.is_node(dotlist):
        dotlist = iteration.items_of(frame, dotlist)
    words = command_line.argument_words(frame, dotlist)
    for word in (Unknown(),) if words is None else words:
        text = word if type(word) is str else getattr(word, "start", "")
        key, has_value, spelt = text.partition("=")
        if type(word) is str:
            value = documents.document_in(frame, spelt, parse_yaml, Dialect.OMEGACONF)
            update(frame, node, key, value if has_value else None)
        elif has_value:
            update(frame, node, key, Unknown(loss=word.loss))
        else:
            nodes.merge_into(frame, node, Unknown(loss=getattr(word, "loss", None)))


@native(_named("update"))
def update(
    frame: Frame,
    cfg: Value,
    key: Value,
    value: Value = None,
    *,
    merge: Value = True,
    force_add: Value = False,
) -> None:
    node = settle(frame.run, cfg)
    if type(node) is Choice:
        paths.split(frame, node, lambda arm: update(frame, arm, key, value, merge=merge))
    keys = resolution.split_key(key).keys if type(key) is str else ()
    if not keys and nodes.is_mapping(node):
        nodes.merge_into(frame, node, Unknown())
    for place, step in enumerate(keys, 1):
        if not nodes.is_node(node):
            return
        old = resolution.item_of(frame, node, step) if place < len(keys) else None
        if nodes.is_node(old):
            node = old
            continue
        new = nodes.nested(list(keys[place:]), value)
        if not nodes.is_mapping(node):
            index = int(step) if step.isdecimal() else Unknown()
            item = nodes.wrapped(frame, new, node, index)
            item = resolution.literal_of(frame, node, index, item)
            calls.call_method(frame, node, "__setitem__", index, item)
        elif merge is True and not nodes.is_mandatory(new):
            nodes.merge_into(frame, node, nodes.wrapped(frame, {step: new}))
        else:
            nodes.store(frame, node, step, new)
        return


@native(_named("select"))
def _select(frame: Frame, cfg: Value, key: Value, *, default: Value = None, **rest: Value) -> Value:
    if type(key) is not str:
        return Unknown()
    found = resolution.select(frame, cfg, resolution.split_key(key).keys)
    return or_else(frame.run, found, default)


@native(_named("to_container"))
def _to_container(
    frame: Frame,
    cfg: Value,
    *,
    resolve: Value = False,
    throw_on_missing: Value = False,
    enum_to_str: Value = False,
) -> Value:
    return resolution.plain(frame, settle(frame.run, cfg), resolve is not False, False)


@native(_named("to_object"))
def _to_object(frame: Frame, cfg: Value) -> Value:
    return resolution.plain(frame, settle(frame.run, cfg), True, True)


@native(_named("resolve"))
def resolve_in_place(frame: Frame, cfg: Value, depth: int = 0) -> None:
    if not nodes.is_node(cfg) or depth > resolution.MAX_CHAIN:
        return
    if not nodes.is_mapping(cfg):
        calls.call_method(frame, cfg, "extend", ())
        inner = list(resolution.items_of(frame, cfg))
    else:
        cells = nodes.table_of(frame, cfg).cells
        for key in [key for key, held in cells.items() if nodes.is_interpolation(held)]:
            value = resolution.value_at(frame, cfg, key)
            resolve_in_place(frame, value, depth + 1)
            nodes.store(frame, cfg, key, value)
        inner = list(cells.values())
    for node in inner:
        resolve_in_place(frame, node, depth + 1)


@native(_named("masked_copy"))
def _masked_copy(frame: Frame, conf: Value, keys: Value) -> Value:
    names = (keys,) if type(keys) is str else iteration.items_of(frame, keys)
    if not nodes.is_mapping(conf) or any(type(name) is not str for name in names):
        return Unknown()
    held = {name: nodes.stored(frame, conf, name) for name in names}
    return nodes.wrapped(frame, {name: item for name, item in held.items() if item is not MISSING})


def _is_of(frame: Frame, value: Value, *kinds: Value) -> Value:
    def decide(arm: Value) -> Value:
        return Unknown() if isinstance(arm, Unknown) else type(arm) is Instance and arm.cls in kinds

    return across(frame.run, value, decide)


native(_named("is_dict"))(lambda frame, obj: _is_of(frame, obj, nodes.DICT_CONFIG))
native(_named("is_list"))(lambda frame, obj: _is_of(frame, obj, nodes.LIST_CONFIG))
native(_named("is_config"))(lambda f, obj: _is_of(f, obj, nodes.DICT_CONFIG, nodes.LIST_CONFIG))


@native(_named("is_missing"))
def _is_missing(frame: Frame, cfg: Value, key: Value) -> Value:
    held = nodes.stored(frame, cfg, key) if nodes.is_node(cfg) else Unknown()
    return Unknown() if isinstance(held, Unknown) else nodes.is_mandatory(held)


@native("omegaconf.open_dict omegaconf.read_write omegaconf.flag_override")
def _with_flag(frame: Frame, config: Value, *flag: Value) -> Value:
    """Flags only make a program raise, so they are not kept."""
    return External("builtins.manager", is_result=True)


@native("omegaconf.II")
def _interpolation_of(frame: Frame, interpolation: Value) -> Value:
    return f"${{{interpolation}}}" if type(interpolation) is str else Unknown()


@native("omegaconf.SI")
def _same_text(frame: Frame, interpolation: Value) -> Value:
    return interpolation
