"""The whole checker against real torch, on random programs with calls, branches and loops."""

import pytest
from harness import Execution, Program, described, fits
from random_programs import Generator


def compare(seed, folder):
    """The checker's wrong claims, and whether it catches a last line that always raises."""
    generator = Generator(seed)
    path = folder / f"program{seed}.py"
    path.write_text(generator.source())
    program = Program(path)
    report, execution = program.check(), Execution(program)
    errors = [finding for finding in report.findings if finding.severity == "error"]
    caught = [finding for finding in report.findings if finding.code < "SHP9"]
    raising = {line for _, places in execution.exceptions for _, line in places[1:]}
    reached = {line for _, line in execution.reached}
    wrong = [(f.line, f.message) for f in errors if f.line in reached - raising]
    lines = path.read_text().splitlines()
    for place, infos in program.inferred(report).items():
        # A line that runs several times lists only those of its results that are known.
        if not lines[place[1] - 1].startswith(" " * 8):
            claims = [described(info) for info in infos]
            unfit = [r for r in execution.tensors[place] if not any(fits(c, r) for c in claims)]
            wrong += [(place[1], f"{claims} is really {real}") for real in unfit]
    always_raises = len(execution.exceptions) == len(generator.calls)
    is_caught = any(finding.line == generator.last_line for finding in caught)
    return wrong, is_caught if always_raises else None


@pytest.mark.parametrize(("first", "share"), [(0, 0.5), (1, 0.1)], ids=["concrete", "symbolic"])
def test_no_claim_is_wrong_and_bugs_are_caught(tmp_path, first, share):
    outcomes = {seed: compare(seed, tmp_path) for seed in range(first, 120, 2)}
    assert {seed: wrong for seed, (wrong, _) in outcomes.items() if wrong} == {}
    verdicts = [caught for _, caught in outcomes.values() if caught is not None]
    assert sum(verdicts) >= share * len(verdicts) > 0
