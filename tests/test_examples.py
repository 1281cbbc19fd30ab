"""The programs in examples/ and the examples of the codes, under the checker and under torch."""

import re
import traceback
from pathlib import Path

import pytest
import torch

from shapecheck import Settings, check_source
from shapecheck.findings.codes import CODES
from shapecheck.findings.explanations import explanation
from shapecheck.reporting.explain import render_codes_page, render_explanation

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
LISTED = dict(re.findall(r"\| \[(\w+\.py)\].*\| (SHP\d+) \|", (EXAMPLES / "README.md").read_text()))
EVERY_CODE = Settings(select=tuple(CODES), cache=False)
WITHOUT_EXAMPLE = {"SHP003", "SHP004"}
RUNS_ANYWAY = ("SHP005", "SHP006", "SHP007", "SHP703", "SHP704", "SHP9")

pytestmark = pytest.mark.filterwarnings("ignore:Using a target size")


def run(source):
    source = source.replace('"cuda"', '"meta"')  # which any machine has
    torch.manual_seed(0)
    variables = {"__name__": "__main__"}
    exec(compile(source.encode(), "<example>", "exec", dont_inherit=True), variables)
    return variables


def failing_line(source):
    with pytest.raises(Exception) as caught:
        run(source)
    frames = traceback.extract_tb(caught.tb)
    return [frame.lineno for frame in frames if frame.filename == "<example>"][-1]


def check(source):
    return check_source(source.encode(), "example.py", EVERY_CODE)


def test_every_program_is_listed_and_has_a_twin():
    assert {file.name for file in EXAMPLES.glob("*.py")} == set(LISTED)
    assert {file.name for file in EXAMPLES.glob("mended/*.py")} == set(LISTED)


@pytest.mark.parametrize("name", LISTED)
def test_program_is_reported_where_torch_fails(name):
    source = (EXAMPLES / name).read_text()
    [finding] = check(source)
    assert finding.code == LISTED[name]
    if finding.severity == "error":
        assert finding.line == failing_line(source)
    else:
        assert (
            run(source)["loss"] > 1 > 1000 * run((EXAMPLES / "mended" / name).read_text())["loss"]
        )


@pytest.mark.parametrize("name", LISTED)
def test_mended_program_is_clean_and_runs(name):
    source = (EXAMPLES / "mended" / name).read_text()
    assert check(source) == []
    run(source)


@pytest.mark.parametrize("number", sorted(CODES.keys() - WITHOUT_EXAMPLE))
def test_explained_example_gives_its_code_and_its_twin_does_not(number):
    faulty, mended = re.findall(r"```python\n(.*?)```", explanation(CODES[number]), re.DOTALL)
    findings = check(faulty)
    assert [finding.code for finding in findings] == [number]
    if number.startswith(RUNS_ANYWAY):
        run(faulty)
    elif number.startswith("SHP0"):
        with pytest.raises(SyntaxError):
            run(faulty)
    else:
        assert (findings[0].severity, findings[0].line) == ("error", failing_line(faulty))
    assert check(mended) == []
    run(mended)


def test_lesson_on_strides_is_true():
    x = torch.arange(6).view(2, 3)
    y = x.t()
    lesson = render_explanation(CODES["SHP202"], color=False)
    assert f"strides {x.stride()}" in lesson
    assert f"strides {y.stride()}" in lesson
    assert re.search(rf"y.reshape\(6\) +{' '.join(map(str, y.reshape(6).tolist()))}", lesson)
    assert "```" not in lesson
    with pytest.raises(RuntimeError, match="stride"):
        y.view(6)


def test_page_of_codes_is_current():
    advice = "run: python -m shapecheck.reporting.explain > docs/codes.md"
    assert (ROOT / "docs" / "codes.md").read_text() == render_codes_page(), advice
