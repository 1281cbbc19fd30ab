"""Calling the functions and classes that nobody is seen to call."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from shapecheck.interpreter import budgets
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.imports import modules
from shapecheck.interpreter.language.functions import call_function
from shapecheck.interpreter.models.layers import is_layer, is_layer_class
from shapecheck.interpreter.objects import calls, classes, forgetting
from shapecheck.interpreter.scenarios import distrust, hosting, ranks
from shapecheck.interpreter.scenarios.arguments import Context, arguments_for, differs_when_usual
from shapecheck.interpreter.scenarios.queue import Origin, Scenario, Settings, is_special_test
from shapecheck.interpreter.state.budget import OutOfBudgetError
from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import (
    MISSING,
    OPEN,
    ClassValue,
    FunctionValue,
    Instance,
    Lazy,
    ModuleValue,
    Role,
    Value,
    queries,
)
from shapecheck.syntax import nodes
from shapecheck.tensors.dtypes import ANY_FLOAT, DType, Kind
from shapecheck.tensors.unknowns import Number, Unknown

LAYER_DEPTH = 1  # a layer with symbolic sizes that lies deeper is checked with its own parent
MAX_OPERATIONS_FOR_RANKS = 60

_CONTEXTS = {
    Origin.CLASS: Context.USUAL,
    Origin.DEFAULTS: Context.DEFAULTS,
    Origin.OPTIONS: Context.GENERAL,
}


class Caller:
    """Enters each scenario in a transaction, so that none sees what another did."""

    def __init__(self, run: Run, module: ModuleValue) -> None:
        self.run = run
        self.frame = modules.top_frame(run, module)
        self._wants_rank = False
        run.exploration.has_begun = True
        distrust.globals_of(run, module)

    def enter(self, scenario: Scenario) -> None:
        defined = self.run.exploration.definitions.get(scenario.node)
        if type(defined) is ClassValue:
            self._transaction(partial(self._use_class, defined, scenario))
        elif type(defined) is FunctionValue:
            self._transaction(partial(self._call_function, defined, scenario.origin))

    def _transaction(self, code: Callable[[], object]) -> None:
        with paths.Fork(self.frame) as fork:
            try:
                code()
            except RaisedError:
                pass
            finally:
                paths.undo(self.run, fork.mark)

    def _overruns(self, code: Callable[[], object]) -> bool:
        try:
            self._transaction(code)
        except OutOfBudgetError:
            return True
        return False

    def _call(
        self,
        function: FunctionValue,
        context: Context,
        *receiver: Value,
        settings: Settings = (),
        ranked: ranks.Ranked | None = None,
    ) -> Value:
        args, kwargs = arguments_for(self.frame, function, context, len(receiver), settings)
        if function.node.name != "__init__":
            hosting.place_inputs(function, args, len(receiver), any(map(is_layer, receiver)))
        self.run.exploration.entry_point = function.node
        self.run.input = args[0] if args and function.node.name == "forward" else None
        if ranked is not None:
            ranks.give(self.run, function, args, len(receiver), ranked)
        return call_function(self.frame, function, [*receiver, *args], kwargs)

    def _call_function(self, function: FunctionValue, origin: Origin) -> None:
        run = self.run
        if function.scope.function is not None:
            function = _with_unknown_closure(run, function)
        run.presumed = origin is not Origin.SCRIPT
        if run.presumed:
            run.placing.lose_layers()
        result = self._call(
            function, Context.BUILDER if origin is Origin.BUILDER else Context.GENERAL
        )
        if is_layer(result):
            run.presumed = True
            run.placing.lose_layers()
            distrust.attributes_of(run, result, run.exploration.visited)
            forward = self._raw(result.cls, "forward")
            if forward is not None:
                args, kwargs = arguments_for(self.frame, forward, Context.USUAL, 1)
                calls.call(self.frame, result, args, kwargs)
        elif origin is Origin.FUNCTION:
            self._try_ranks(function, [])

    def _use_class(self, cls: ClassValue, scenario: Scenario) -> None:
        run, context = self.run, _CONTEXTS[scenario.origin]
        methods = [s for s in cls.node.body if isinstance(s, nodes.Function)] if cls.node else []
        initializer = self._raw(cls, "__init__")
        is_layer = is_layer_class(cls) or cls.is_open
        has_options = initializer is not None and differs_when_usual(initializer.node)
        if not methods or (context is Context.GENERAL and not has_options):
            return
        if (scenario.origin is not Origin.CLASS or scenario.variation) and not is_layer:
            return
        run.presumed = True
        if is_layer:
            run.learn(DType, ANY_FLOAT)  # its owner may convert it to any floating dtype
        visited_before, run.exploration.visited = run.exploration.visited, set()
        try:
            run.exploration.layer_depth = 0 if context is Context.GENERAL else LAYER_DEPTH
            instance = self._construct(
                cls, initializer, context if is_layer else Context.GENERAL, scenario.settings
            )
            distrust.attributes_of(run, instance, run.exploration.visited)
            forward = self._raw(cls, "forward") if is_layer else None
            if is_layer:
                hosting.move_to_callers_device(self.frame, instance)
            is_cut_short = forward is not None and self._overruns(
                partial(self._call_forward, instance, forward)
            )
            if not is_layer:
                run.placing.lose_layers()
            is_plain = scenario.origin is Origin.CLASS and not scenario.variation
            for node in methods if is_plain else ():
                if node not in run.exploration.visited and node.name != "__init__":
                    if is_cut_short:
                        run.budget.steps = budgets.STEPS_PER_LATE_METHOD
                    is_cut_short |= self._overruns(partial(self._call_method, instance, node))
            if is_cut_short:
                raise OutOfBudgetError
            if forward and is_plain:
                first = [forward.node.parameters[1].name] if self._wants_rank else []
                self._try_ranks(forward, first, instance)
        finally:
            run.exploration.visited |= visited_before
            run.exploration.layer_depth = None

    def _call_forward(self, instance: Instance, forward: FunctionValue) -> None:
        self._wants_rank, operations = False, self.run.tensors.operations
        self._call(forward, Context.GENERAL, instance)
        is_short = self.run.tensors.operations - operations <= MAX_OPERATIONS_FOR_RANKS
        self._wants_rank = is_short and ranks.is_open(forward, self.run.input)

    def _try_ranks(self, function: FunctionValue, names: list[str], *receiver: Value) -> None:
        def attempt(ranked: ranks.Ranked) -> None:
            self._overruns(partial(self._call, function, Context.GENERAL, *receiver, ranked=ranked))

        sliced = ranks.sliced_for_views(function.scope.module.source, function.node)
        for name in dict.fromkeys([*names, *sliced]):
            ranks.try_each(self.run, name, attempt)

    def _construct(
        self,
        cls: ClassValue,
        initializer: FunctionValue | None,
        context: Context,
        settings: Settings,
    ) -> Instance:
        run = self.run
        instance = classes.allocate(run, cls)
        for base in cls.mro:
            if "training" in base.cells and base.module and base.module.source.is_prelude:
                run.heap.write(
                    base.cells, "training", Number(Kind.BOOL, "training", from_caller=True)
                )
        if initializer is None:
            if cls.lookup("__dataclass_fields__") is not MISSING or cls.is_open:
                instance.cells[OPEN] = Unknown(from_caller=True)
            return instance
        distrust.members_of_base(run, instance)
        try:
            self._call(initializer, context, instance, settings=settings)
        except RaisedError:
            forgetting.forget(run, instance)
        return instance

    def _call_method(self, instance: Instance, node: nodes.Function) -> None:
        function = self.run.exploration.definitions.get(node)
        kinds = {queries.last_name(decorator) for decorator in node.decorators}
        if function is not None and not is_special_test(node):
            is_static = "staticmethod" in kinds or not node.parameters
            receiver = () if is_static else (Unknown() if "classmethod" in kinds else instance,)
            self._call(function, Context.GENERAL, *receiver)

    def _raw(self, cls: ClassValue, name: str) -> FunctionValue | None:
        """A method as it is written, without its decorators."""
        for base in cls.mro:
            for node in reversed(base.node.body if base.node else ()):
                if isinstance(node, nodes.Function) and node.name == name:
                    found = self.run.exploration.definitions.get(node, base.cells.get(name))
                    return found if type(found) is FunctionValue else None
            if name in base.cells:
                break
        return None


def _with_unknown_closure(run: Run, function: FunctionValue) -> FunctionValue:
    """An inner function may run at any point of the outer one, so only definitions are kept."""
    cells = run.heap.new_cells(Role.VARIABLES)
    scope = function.scope
    while scope.outer is not None:
        for name, value in scope.cells.items():
            cells.setdefault(name, value if isinstance(value, Lazy | ClassValue) else Unknown())
        scope = scope.outer
    return FunctionValue(function.node, Frame(run, scope.module, cells, scope, None), {})
