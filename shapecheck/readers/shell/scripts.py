"""Reading a whole script, once for each value of the inputs that it tells apart."""

from __future__ import annotations

from collections import deque
from contextlib import suppress

from shapecheck.findings.analysis import Place
from shapecheck.readers.command import SkippedCommand
from shapecheck.readers.shell.programs import LeaveError, note_array_job, source_of
from shapecheck.readers.shell.state import LimitError, Reading, State
from shapecheck.readers.shell.statements import Shell
from shapecheck.readers.shell.texts import Source, Text, written

MAX_VARIANTS = 200


def read_script(reading: Reading, path: str) -> None:
    if (source := source_of(reading, path)) is not None:
        _read(reading, source, State(reading, reading.folders, path), path, Place(path))


def read_code(reading: Reading, code: Text, state: State | None = None) -> None:
    """Code that is no file of its own: a given command, a recipe or a block of a README."""
    state = state or State(reading, reading.folders)
    place = next((piece.place for piece in code if piece.place), None)
    _read(reading, Source(code), state, written(code).strip().partition("\n")[0], place)


def _read(reading: Reading, source: Source, start: State, name: str, place: Place | None) -> None:
    pending: deque[dict[str, str | None]] = deque([{}])
    try:
        for _ in range(MAX_VARIANTS):
            if not pending:
                return
            inputs = pending.popleft()
            pending += _read_variant(reading, source, start, inputs)
        if pending:
            raise LimitError(f"its inputs give more than {MAX_VARIANTS} variants")
    except LimitError as error:
        reading.skipped.append(SkippedCommand(f"the rest of {name}", str(error), place, True))
    except RecursionError:
        reading.skipped.append(SkippedCommand(name, "it is nested too deeply", place))


def _read_variant(
    reading: Reading, source: Source, start: State, inputs: dict[str, str | None]
) -> list[dict[str, str | None]]:
    """If an input turns out to decide something, the variants to read instead of this one."""
    reading.inputs, reading.compared = inputs, {}
    reading.needs_arguments = reading.is_prose or any(map(str.isdigit, inputs))
    counts = len(reading.commands), len(reading.skipped)
    if start.script:
        note_array_job(reading, start.script)
    with suppress(LeaveError):
        Shell(start.copy(), source).run(source.root)
    for name, values in reading.compared.items():
        if values and len(reading.commands) + len(reading.skipped) > sum(counts):
            del reading.commands[counts[0] :], reading.skipped[counts[1] :]
            others = [] if name == "SLURM_ARRAY_TASK_ID" else [None]
            return [inputs | {name: value} for value in (*dict.fromkeys(values), *others)]
    return []
