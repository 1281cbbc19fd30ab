"""Calls into installed libraries that have nothing to do with torch.

One that works on what the source fixes, as a container of settings does, is followed to its end.
One that keeps meeting undecided branches has nothing to tell, and is taken back and not followed.
"""

from __future__ import annotations

from collections.abc import Callable

from shapecheck.interpreter import budgets
from shapecheck.interpreter.flow import paths
from shapecheck.interpreter.objects import forgetting
from shapecheck.interpreter.state.budget import OutOfBudgetError
from shapecheck.interpreter.state.frame import Frame, RaisedError
from shapecheck.interpreter.values import FunctionValue, Keywords, Value

Call = Callable[[Frame, FunctionValue, list[Value], Keywords], Value]


class _AstrayError(OutOfBudgetError):
    pass


def follow(
    frame: Frame, function: FunctionValue, args: list[Value], kwargs: Keywords, call: Call
) -> Value:
    """Call a function that is such a library's, or that one calls back."""
    run, excursion = frame.run, frame.run.excursion
    source = function.scope.module.source
    if not run.loader.is_foreign(source):
        excursion.last_fork = None
        try:
            return call(frame, function, args, kwargs)
        finally:
            excursion.last_fork = run.heap.epochs + budgets.FORKS_PER_EXCURSION
    if excursion.last_fork is not None:
        if run.heap.epochs > excursion.last_fork:
            raise _AstrayError
        return call(frame, function, args, kwargs)
    if function.node not in excursion.abandoned:
        with paths.Fork(frame) as fork:
            excursion.last_fork = run.heap.epochs + budgets.FORKS_PER_EXCURSION
            try:
                result = call(frame, function, args, kwargs)
            except _AstrayError:
                paths.undo(run, fork.mark)
                excursion.abandoned.add(function.node)
            except RaisedError:
                fork.keep()
                raise
            else:
                fork.keep()
                return result
            finally:
                excursion.last_fork = None
    return forgetting.unknown_call(frame, function, args, kwargs)
