"""Each guess has a working program that breaks it, under `tests/assumptions/`."""

from pathlib import Path

import pytest
from harness import Execution, Program

from shapecheck import Settings, check_paths
from shapecheck.certainty.assumptions import ASSUMPTIONS, HINTS
from shapecheck.interpreter.scenarios import entries
from shapecheck.interpreter.values.sources import Options
from shapecheck.project.snippets import snippet
from shapecheck.reporting.assumptions import with_current_table

FOLDER = Path(__file__).parents[1] / "assumptions"
USUAL = [name for name, assumption in ASSUMPTIONS.items() if assumption not in HINTS]


def program_of(name):
    return FOLDER / name if (FOLDER / name).is_dir() else FOLDER / f"{name}.py"


@pytest.mark.parametrize("name", ASSUMPTIONS)
def test_the_program_works(name):
    program = Program(program_of(name))
    execution = Execution(program)
    assert execution.exceptions == []
    assert program.functions <= execution.entered


@pytest.mark.parametrize("name", USUAL)
def test_a_usual_guess_gives_a_warning_that_names_it(name):
    [finding] = check_paths([program_of(name)], Settings(cache=False))
    assert finding.severity == "warning"
    assert any(ASSUMPTIONS[name].text in detail for detail in finding.details)


@pytest.mark.parametrize("name", sorted(hint.name for hint in HINTS))
def test_a_hint_gives_shapes_and_no_finding(name):
    module, loader = snippet(program_of(name).read_text())
    hinted, plain = (
        entries.analyze(module, loader, Options(hints=hints, record_shapes=True))
        for hints in (True, False)
    )
    assert hinted.bindings != plain.bindings
    assert hinted.failures == plain.failures == []


def test_the_manual_lists_them_all():
    page = (FOLDER.parents[1] / "docs" / "findings.md").read_text(encoding="utf-8")
    assert all(f"| `{name}` |" in page for name in ASSUMPTIONS)
    assert page == with_current_table(page), "run: python -m shapecheck.reporting.assumptions PAGE"
