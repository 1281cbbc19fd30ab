"""Calling the functions and classes that nobody is seen to call."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from shapecheck.interpreter import budgets
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.imports import modules
from shapecheck.interpreter.language.functions import call_function
from shapecheck.interpreter.models.layers import is_layer, is_layer_class
from shapecheck.interpreter.objects import calls, classes, forgetting
from shapecheck.interpreter.scenarios import distrust
from shapecheck.interpreter.scenarios.arguments import Context, arguments_for, differs_when_usual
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
MAX_BUILDERS = 1  # further builders in a file mostly repeat the first with other numbers

_SPECIAL_MARKS = frozenset({"expectedFailure", "patch", "skip", "xfail"})
_PATCHING_FIXTURES = frozenset({"mocker", "monkeypatch"})


class Explorer:
    """Tries each context in a transaction, so that none sees what another did."""

    def __init__(self, run: Run, module: ModuleValue) -> None:
        self.run = run
        self.module = module
        self.frame = modules.top_frame(run, module)
        self.spare_steps = max(
            budgets.SPARE_STEPS - budgets.STEPS_PER_NODE * module.source.tree.node_count, 0
        )

    def explore(self) -> None:
        run = self.run
        run.exploration.has_begun = True
        distrust.globals_of(run, self.module)
        found = list(run.exploration.definitions.values())
        defined = [cls for cls in found if type(cls) is ClassValue]
        functions = [f for f in found if type(f) is FunctionValue and f.scope.owner is None]
        builders = [function for function in functions if _only_builds(function.node)]
        self._run_scripts([function for function in functions if _is_closed(function.node)])
        for cls in defined:
            self._attempt(partial(self._use_class, cls, Context.USUAL), budgets.STEPS_PER_CLASS)
        others = [f for f in functions if not _is_closed(f.node) and f not in builders]
        helpers = {name for builder in builders for name in _given_settings_by(builder.node)}
        for function in others:
            if function.node.name not in helpers:
                self._attempt(partial(self._call_function, function), budgets.STEPS_PER_FUNCTION)
        for nested in list(run.exploration.definitions.values())[len(found) :]:
            if type(nested) is ClassValue:
                self._attempt(
                    partial(self._use_class, nested, Context.USUAL), budgets.STEPS_PER_CLASS
                )
            elif nested.node not in run.exploration.visited and nested.scope.owner is None:
                self._attempt(partial(self._call_function, nested), budgets.STEPS_PER_FUNCTION)
        for function in builders[:MAX_BUILDERS]:
            self._attempt(partial(self._call_function, function), 0)
        for cls in defined:
            self._attempt(partial(self._use_class, cls, Context.GENERAL), 0)
        self.spare_steps = 0
        for function in others:
            if function.node.name in helpers:
                self._attempt(partial(self._call_function, function), budgets.STEPS_PER_FUNCTION)

    def _run_scripts(self, functions: list[FunctionValue]) -> None:
        shared = budgets.STEPS_FOR_ALL_SCRIPTS
        for function in functions:
            steps = min(budgets.STEPS_PER_SCRIPT, shared + budgets.LEAST_STEPS_PER_SCRIPT)
            granted = steps + self.spare_steps
            self._attempt(partial(self._call_function, function), steps, at_once=True)
            shared = max(shared - (granted - self.run.budget.steps), 0)

    def _attempt(self, code: Callable[[], object], own_steps: int, at_once: bool = False) -> None:
        """Try a context on steps of its own, and then on the file's spare ones."""
        run = self.run
        granted = own_steps + self.spare_steps
        if granted < budgets.STEPS_WITHOUT_SHAPES:
            return
        run.budget.steps = (
            granted if at_once else budgets.STEPS_WITHOUT_SHAPES + self.spare_steps // 10
        )
        run.budget.reserve = granted - run.budget.steps
        try:
            self._transaction(code)
        except (OutOfBudgetError, RecursionError):
            run.recorder.out_of_budget += 1
        self.spare_steps = min(self.spare_steps, max(run.budget.steps + run.budget.reserve, 0))

    def _transaction(self, code: Callable[[], object]) -> None:
        with paths.Fork(self.frame) as fork:
            try:
                code()
            except RaisedError:
                pass
            finally:
                paths.undo(self.run, fork.mark)

    def _call(self, function: FunctionValue, context: Context, *receiver: Value) -> Value:
        args, kwargs = arguments_for(self.frame, function, context, len(receiver))
        self.run.exploration.entry_point = function.node
        return call_function(self.frame, function, [*receiver, *args], kwargs)

    def _call_function(self, function: FunctionValue) -> None:
        run, node = self.run, function.node
        if (_is_closed(node) and node in run.exploration.visited) or _is_special_test(node):
            return
        if function.scope.function is not None:
            function = _with_unknown_closure(run, function)
        run.presumed = not _is_closed(node)
        result = self._call(function, Context.BUILDER if _only_builds(node) else Context.GENERAL)
        if is_layer(result):
            run.presumed = True
            distrust.attributes_of(run, result, run.exploration.visited)
            forward = self._raw(result.cls, "forward")
            if forward is not None:
                args, kwargs = arguments_for(self.frame, forward, Context.USUAL, 1)
                calls.call(self.frame, result, args, kwargs)

    def _use_class(self, cls: ClassValue, context: Context) -> None:
        run = self.run
        methods = [s for s in cls.node.body if isinstance(s, nodes.Function)] if cls.node else []
        initializer = self._raw(cls, "__init__")
        is_layer = is_layer_class(cls) or cls.is_open
        has_options = initializer is not None and differs_when_usual(initializer.node)
        if not methods or (context is Context.GENERAL and not (is_layer and has_options)):
            return
        if cls.node and _is_special_test(cls.node):
            return
        run.presumed = True
        if is_layer:
            run.learn(DType, ANY_FLOAT)  # its owner may convert it to any floating dtype
        visited_before, run.exploration.visited = run.exploration.visited, set()
        try:
            run.exploration.layer_depth = 0 if context is Context.GENERAL else LAYER_DEPTH
            instance = self._construct(cls, initializer, context if is_layer else Context.GENERAL)
            distrust.attributes_of(run, instance, run.exploration.visited)
            forward = self._raw(cls, "forward") if is_layer else None
            if forward is not None:
                self._transaction(lambda: self._call(forward, Context.GENERAL, instance))
            for node in methods if context is Context.USUAL else ():
                if node not in run.exploration.visited and node.name != "__init__":
                    self._transaction(partial(self._call_method, instance, node))
        finally:
            run.exploration.visited |= visited_before
            run.exploration.layer_depth = None

    def _construct(
        self, cls: ClassValue, initializer: FunctionValue | None, context: Context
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
            self._call(initializer, context, instance)
        except RaisedError:
            forgetting.forget(run, instance)
        return instance

    def _call_method(self, instance: Instance, node: nodes.Function) -> None:
        function = self.run.exploration.definitions.get(node)
        kinds = {queries.last_name(decorator) for decorator in node.decorators}
        if function is not None and not _is_special_test(node):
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


def _is_closed(node: nodes.Function) -> bool:
    """Whether a function takes nothing, so that there is only one way to call it."""
    return not node.parameters


def _is_special_test(node: nodes.Function | nodes.Class) -> bool:
    """Whether it is marked to fail, or runs with parts of the program swapped for others."""
    if type(node) is nodes.Function and any(p.name in _PATCHING_FIXTURES for p in node.parameters):
        return True
    used = (part for decorator in node.decorators for part in queries.walk(decorator))
    return not _SPECIAL_MARKS.isdisjoint(map(queries.last_name, used))


def _only_builds(node: nodes.Function) -> bool:
    """Whether a function just forwards settings to a call, as a model's builders do."""
    is_plain = all(isinstance(s, nodes.Assign | nodes.Return | nodes.Evaluate) for s in node.body)
    required = [parameter.kind for parameter in node.parameters if parameter.default is None]
    return is_plain and required == ["**"]


def _given_settings_by(builder: nodes.Function) -> Iterator[str]:
    """What a builder forwards to. Called by nobody, that builds a costly model of unknowns."""
    for statement in builder.body:
        match getattr(statement, "value", None):
            case nodes.Call(function=nodes.Name(name=name), keywords=[*_, (None, _)]):
                yield name


def _with_unknown_closure(run: Run, function: FunctionValue) -> FunctionValue:
    """An inner function may run at any point of the outer one, so only definitions are kept."""
    cells = run.heap.new_cells(Role.VARIABLES)
    scope = function.scope
    while scope.outer is not None:
        for name, value in scope.cells.items():
            cells.setdefault(name, value if isinstance(value, Lazy | ClassValue) else Unknown())
        scope = scope.outer
    return FunctionValue(function.node, Frame(run, scope.module, cells, scope, None), {})
