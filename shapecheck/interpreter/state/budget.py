"""The steps that the code in progress has left."""

from __future__ import annotations

from shapecheck.interpreter import budgets


class OutOfBudgetError(Exception):
    pass


class Budget:
    __slots__ = ("earned", "for_imports", "reserve", "steps")

    def __init__(self) -> None:
        self.steps = 0
        self.reserve = 0
        self.earned = 0  # in all, whether or not the reserve could pay
        self.for_imports = budgets.STEPS_FOR_ALL_BINDINGS

    @property
    def left(self) -> int:
        """Unlike `steps`, this does not rise with what is earned."""
        return self.steps + self.reserve

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OutOfBudgetError

    def earn(self, steps: int) -> None:
        """Draw on the reserve. Only code that keeps producing shapes gets the whole budget."""
        self.earned += steps
        steps = min(steps, self.reserve)
        self.reserve -= steps
        self.steps += steps
