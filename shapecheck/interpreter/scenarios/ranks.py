"""A `forward` that never tells the rank of its input is tried with each, until one works."""

from __future__ import annotations

from collections.abc import Callable

from shapecheck.certainty import assumptions, conventions
from shapecheck.findings import codes
from shapecheck.interpreter import budgets
from shapecheck.interpreter.state.frame import RaisedError
from shapecheck.interpreter.state.ledgers import Suspect
from shapecheck.interpreter.state.recording import Recorder
from shapecheck.interpreter.state.run import Run
from shapecheck.interpreter.values import Choice, FunctionValue, Value, queries
from shapecheck.interpreter.values.sources import Options, SourceModule
from shapecheck.syntax import nodes
from shapecheck.tensors.tensor import Tensor, tensor_behind
from shapecheck.tensors.unknowns import Unknown

Ranked = tuple[str, int]  # a parameter, and its rank

_LIKELIEST_FIRST = (3, 4, 2, 5, 1)
_OF_SHAPES = ("SHP1", "SHP2", "SHP3", "SHP4", "SHP5", "SHP7", "SHP803", "SHP9")
_OF_RANKS = frozenset(f"SHP{code}" for code in (103, 203, 204, 207, 208, 301, 502, 701, 702, 803))
_NEED_A_RANK = frozenset(
    "bmm cat einsum flatten gather matmul mean norm permute reshape squeeze std sum transpose "
    "unsqueeze view".split()
)


def is_open(forward: FunctionValue, input: Value) -> bool:
    """Whether it was used as a tensor of unknown rank, by code that depends on the rank."""
    tensor = input.tensor if type(input) is Unknown else input
    called = queries.names_called(forward.scope.module.source, forward.node)
    return type(tensor) is Tensor and tensor.rank is None and not called.isdisjoint(_NEED_A_RANK)


@queries.kept
def sliced_for_views(source: SourceModule, function: nodes.Function) -> list[str]:
    """The parameters that lose columns, as in `labels[:, 1:]`, in a function that takes views."""
    if "view" not in queries.names_called(source, function):
        return []
    sliced = set()
    for node in queries.walk(function.body):
        match node:
            case nodes.Subscript(value=nodes.Name(name=name), index=nodes.Display(items=[_, *cut])):
                sliced |= {name for each in cut if type(each) is nodes.Slice}
    return [each.name for each in function.parameters if each.name in sliced]


def give(run: Run, function: FunctionValue, args: list[Value], skip: int, chosen: Ranked) -> None:
    """Optional arguments are left out, as what is made of them has no known shape."""
    optional = _optional(function.scope.module.source, function.node)
    for place, parameter in enumerate(function.node.parameters[skip : len(args) + skip]):
        if parameter.name == chosen[0]:
            value = args[place] = args[place].no if type(args[place]) is Choice else args[place]
            tensor = tensor_behind(value) if type(value) is Unknown else value
            if type(tensor) is not Tensor or tensor.rank is not None:
                raise RaisedError(None)  # there is nothing to try
            tensor.has_rank(chosen[1])
        elif parameter.name in optional and run.assume(assumptions.DEFAULT_OPTIONS):
            args[place] = optional[parameter.name]


@queries.kept
def _optional(source: SourceModule, forward: nodes.Function) -> dict[str, bool | None]:
    """A default of None that nothing tests for may only stand in for a required argument."""
    tests = (node for node in queries.walk(forward.body) if type(node) is nodes.Compare)
    tested = {queries.last_name(test.left) for test in tests}
    return {
        each.name: default.value
        for each in forward.parameters
        if type(default := each.default) is nodes.Constant and each.kind != "keyword"
        if type(default.value) is bool
        or (default.value is None and (each.name in tested or "mask" in each.name))
    }


def try_each(run: Run, name: str, attempt: Callable[[Ranked], object]) -> None:
    """If every rank fails, the first failure is kept of the one that fits the code best."""
    if run.verdicts.failures or not run.assume(assumptions.SOME_RANK):
        return
    verdicts, budget = run.verdicts, run.budget
    before = verdicts.failures, run.recorder, budget.steps, budget.reserve, run.ties
    attempts: list[tuple[int, list[Suspect]]] = []
    try:
        for rank in _LIKELIEST_FIRST:
            if rank == 1 and (conventions.is_batched(name) or _drops_axis(attempts[0][1][0])):
                break
            verdicts.failures, run.recorder, run.ties = [], Recorder(run.entry, Options()), []
            budget.steps, budget.reserve = budgets.STEPS_PER_RANK, 0
            attempt((name, rank))
            found = [
                each
                for each in verdicts.failures
                if not each.untrusted and each.failure.code.startswith(_OF_SHAPES)
            ]
            if not found:
                return
            attempts.append((sum(run.recorder.operations.values()), found))
    finally:
        verdicts.failures, run.recorder, budget.steps, budget.reserve, run.ties = before
    fitting = (found for _, found in attempts if found[0].failure.code not in _OF_RANKS)
    best = next(fitting, max(attempts, key=lambda pair: pair[0])[1])[0]
    if not (best.guards and best.failure.code in _OF_RANKS):  # each branch may have its own rank
        verdicts.failures.append(best)


def _drops_axis(suspect: Suspect) -> bool:
    """Code for a single vector would name no axis to reduce."""
    return suspect.failure.code == codes.DROPPED_KEEPDIM.number
