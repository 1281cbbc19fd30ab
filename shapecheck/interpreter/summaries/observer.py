"""Watching one run build and call its layers."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace

from shapecheck.certainty.causes import Loss
from shapecheck.findings.summary import Output
from shapecheck.interpreter import budgets
from shapecheck.interpreter.imports import modules
from shapecheck.interpreter.models.layers import is_layer
from shapecheck.interpreter.scenarios.stage import Stage
from shapecheck.interpreter.state.frame import Frame
from shapecheck.interpreter.summaries.contents import walk
from shapecheck.interpreter.summaries.counting import Census, census_of
from shapecheck.interpreter.summaries.outputs import output_of, tensors_in
from shapecheck.interpreter.summaries.parameters import Parameters
from shapecheck.interpreter.values import FunctionValue, Instance, Keywords, Value
from shapecheck.interpreter.verdicts.judge import Identity
from shapecheck.interpreter.verdicts.losses import first_among
from shapecheck.tensors.unknowns import Unknown

MAX_CALLS_COMPARED = 2  # of one model in one mode
MAX_OUTPUTS = 8  # of one layer

_CALLS = ("__call__", "forward")
_LISTINGS = ("parameters", "named_parameters", "requires_grad_")
_WRAPPERS = ("DataParallel", "FullyShardedDataParallel", "PeftModel")


@dataclass
class Call:
    """One call of a model from outside, with the calls of its layers."""

    is_for_training: bool
    is_wanted: bool  # or else it counts only if it fails
    outputs: dict[Instance, dict[Output, None]] = field(default_factory=dict)
    has_failure: bool = False
    loss: Loss | None = None


class Observer:
    """It stands between the interpreter and every function, so an ordinary check pays nothing."""

    def __init__(self, stage: Stage) -> None:
        self.run = run = stage.run
        self.top = modules.top_frame(run, stage.module)
        self.parameters = Parameters(run)
        self.models: dict[Instance, Census | None] = {}  # each as it was when it was called
        self.calls: dict[Instance, Call] = {}
        self.failing: dict[Identity, Instance] = {}
        self._held: set[Instance] = set()
        self._building: list[Instance] = []
        self._running: list[Instance] = []
        self._call: Call | None = None
        self._counts: Counter[tuple[Instance, bool]] = Counter()
        self._spare_steps = budgets.STEPS_FOR_A_SUMMARY
        self._run_function = run.evaluator.run_function
        run.evaluator = replace(run.evaluator, run_function=self._observe, watcher=self.parameters)

    def census(self, model: Instance) -> Census:
        return census_of(self.top, model, self.parameters)

    def roots(self) -> list[Instance]:
        """The layers that no other one holds."""
        seen: set[int] = set()
        for model in reversed(self.models):
            if not _is_wrapper(model):
                for _, _, contents in walk(self.top, model, self.parameters, seen):
                    self._held.update(each for each in contents.possible if each is not model)
        return [each for each in self.models if each not in self._held and not _is_wrapper(each)]

    def _observe(
        self, frame: Frame, function: FunctionValue, args: list[Value], kwargs: Keywords
    ) -> Value:
        name = function.node.name
        is_watched = name == "__init__" or name in _CALLS or name in _LISTINGS
        if not (is_watched and args and is_layer(args[0])):
            return self._run_function(frame, function, args, kwargs)
        if name in _LISTINGS:
            return self._list(frame, function, args, kwargs)
        layer, found = args[0], len(self.run.verdicts.failures)
        try:
            if name == "__init__":
                self._attend()
                return self._build(frame, function, args, kwargs)
            if _is_wrapper(layer) or self._building or layer in self._running[-1:]:
                return self._run_function(frame, function, args, kwargs)
            return self._follow(frame, function, args, kwargs)
        finally:
            for suspect in self._failures_since(found):
                self.failing.setdefault(suspect, layer)

    def _failures_since(self, start: int) -> list[Identity]:
        suspects = self.run.verdicts.failures[start:]
        return [each.identity for each in suspects if not (each.may_run or each.untrusted)]

    def _attend(self, count: int = 1) -> None:
        """Keep a remembered call from hiding this one, and pay for what that costs."""
        self.run.memory.spoiled += 1
        steps = min(count * budgets.STEPS_PER_SUMMARIZED_PART, self._spare_steps)
        self._spare_steps -= steps
        self.run.budget.steps += steps

    def _build(
        self, frame: Frame, function: FunctionValue, args: list[Value], kwargs: Keywords
    ) -> Value:
        layer = args[0]
        is_outermost = not (self._building or self._running)
        self._building.append(layer)
        try:
            result = self._run_function(frame, function, args, kwargs)
        finally:
            self._building.pop()
        if is_outermost:
            self.models.setdefault(layer, None)
        return result

    def _follow(
        self, frame: Frame, function: FunctionValue, args: list[Value], kwargs: Keywords
    ) -> Value:
        run, layer, outer = self.run, args[0], self._call
        self._call = call = outer or self._new_call(layer)
        if call.is_wanted:
            self._attend()
        found, result, is_done = len(run.verdicts.failures), Unknown(), False
        self._running.append(layer)
        try:
            result, is_done = self._run_function(frame, function, args, kwargs), True
            return result
        finally:
            self._running.pop()
            self._call = outer
            seen, output = call.outputs.setdefault(layer, {}), output_of(run, result)
            if len(seen) < MAX_OUTPUTS and (is_done or not seen):
                seen[output] = None
            if any(sizes is None or None in sizes[1:] for sizes in output):
                call.loss = call.loss or first_among(tensors_in(run, result))
            if outer is None:
                call.has_failure = bool(self._failures_since(found))
                self._keep(layer, call)

    def _new_call(self, layer: Instance) -> Call:
        run = self.run
        trains = layer.cells.get("training", True) is True and not run.placing.gradients_hidden
        self._counts[layer, trains] += 1
        is_early = not run.progress.trains and self._counts[layer, trains] <= MAX_CALLS_COMPARED
        return Call(trains, is_wanted=is_early or layer not in self.calls)

    def _keep(self, layer: Instance, call: Call) -> None:
        """The first call counts, unless a later one fails, or is nearer to how the model trains."""
        earlier = self.calls.get(layer)
        if (earlier and earlier.has_failure) or not (call.is_wanted or call.has_failure):
            return
        self.models.setdefault(layer, None)
        for root in self.roots():
            census, before = self.census(root), self.models[root]
            if layer in census.layers:
                is_changed = before is None or _counts(before) != _counts(census)
                is_nearer = earlier is None or call.is_for_training > earlier.is_for_training
                if is_changed or is_nearer or call.has_failure:
                    self.calls[layer] = call
                    is_forgotten = before is not None and _counts(census)[0] is None
                    self.models[root] = before if is_forgotten else census

    def _list(
        self, frame: Frame, function: FunctionValue, args: list[Value], kwargs: Keywords
    ) -> Value:
        """A check lets one tensor stand for all parameters. Here each may be frozen by itself."""
        name = function.node.name
        result = self._run_function(frame, function, args, kwargs)
        if not function.scope.module.source.is_prelude:
            return result
        given = dict(zip((each.name for each in function.node.parameters), args, strict=False))
        given |= kwargs
        recurse = given.get("recurse", True)
        found = list(walk(self.top, args[0], self.parameters, set()))
        named = {
            tensor: ".".join((*path, own))
            for path, _, contents in reversed(found if recurse is True else found[:1])
            for own, tensor in reversed(contents.parameters.items())
        }
        order = [tensor for _, _, each in found for tensor in each.parameters.values()]
        listed = [tensor for tensor in dict.fromkeys(order) if tensor in named]
        if name == "requires_grad_":
            for tensor in listed:
                self.parameters.note_switch(tensor, given.get("requires_grad", True))
            return result
        is_plain = type(recurse) is bool and given.keys() <= {"self", "recurse"}
        if not (is_plain and all(contents.is_whole for _, _, contents in found)):
            return result
        self._attend(len(listed))
        items = listed if name == "parameters" else [(named[each], each) for each in listed]
        return self.run.heap.new_list(tuple(items), is_iterator=True)


def _counts(census: Census) -> tuple[int | None, int | None, int]:
    model = next(iter(census.layers.values()))
    return model.parameters, model.trainable, len(census.layers)


def _is_wrapper(layer: Instance) -> bool:
    return any(base.name in _WRAPPERS for base in layer.cls.mro)
