"""An installed library without torch is followed as long as it works on what the source fixes."""

from shapecheck.project.checker import Checker

HELPERS = """\
import os

def total(sizes):
    result = 0
    for size in sizes:
        result = add(result, size)
    return result

def add(left, right):
    return left + right

def wander(depth):
    for _ in range(10):
        if depth and os.urandom(1):
            step(depth - 1)

def step(depth):
    for name in ("a", "b", "c", "d", "e", "f", "g", "h"):
        if os.urandom(1):
            [probe(n) for n in range(900)]
    wander(depth)

def probe(n):
    return n if os.urandom(1) else 0

def run(main):
    return main()
"""
SCRIPT = """\
import helpers, torch

def main():
    width = helpers.total([1] * 300)
    helpers.wander(3)
    sizes = [2 if helpers.probe(n) else 2 for n in range(150)]
    torch.ones(helpers.add(width, len(sizes))) @ torch.ones(3)

if __name__ == "__main__":
    helpers.run(main)
"""


def test_a_call_that_goes_astray_costs_the_script_nothing(project):
    project({"env/site-packages/helpers.py": HELPERS, "train.py": SCRIPT})
    report = Checker(overrides={"python": "env/site-packages"}).check(["train.py"])
    (finding,) = report.findings
    assert (finding.code, finding.line) == ("SHP101", 7) and "450" in finding.message
    assert not report.statistics.out_of_budget
