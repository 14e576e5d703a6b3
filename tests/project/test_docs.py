"""The README's figures are the stored ones, and the manual's examples do what they say."""

import re

import pandas as pd
import pytest

from ringlab import Ring
from ringlab.kernels import catalogue, stored
from ringlab.papers.costs import published_costs
from support.paths import ROOT


def headline_rows():
    lines = re.findall(r"^\| (?:cortex-|avr).*", (ROOT / "README.md").read_text(), re.M)
    assert lines
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines]


def test_the_headline_figures_are_those_of_the_default_kernels():
    for target, ring, operand, name, cycles, *_ in headline_rows():
        small = operand == "ternary"
        assert catalogue.fastest(Ring(ring), target, workload=small).name == name
        assert f"{stored.find(name, Ring(ring), target, small).cycles:,}" == cycles


def test_the_headline_rivals_are_the_best_on_record():
    calibration = pd.read_csv(ROOT / "data/calibration/cortex-a72.csv")
    for target, ring, *_, cycles, _source in headline_rows():
        # A key in product form is another kind of operand.
        rivals = [
            cost.cycles
            for cost in published_costs()
            if (cost.subject, cost.target, cost.operation) == (ring, target, "polymul")
            and "(PF)" not in cost.label
        ]
        if target == "cortex-a72":
            rivals = calibration[calibration.ring == ring].authors_modelled
        assert f"{min(rivals):,}" == cycles


def test_the_manual_stays_short():
    words = sum(len(page.read_text().split()) for page in (ROOT / "docs").glob("*.md"))
    assert words < 23_000


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/library.md",
        "docs/extending.md",
        "docs/kems.md",
        "docs/workloads.md",
        "docs/proofs.md",
        "docs/compiler.md",
        "docs/projects.md",
    ],
)
def test_the_example_runs_and_gives_the_lists_in_its_comments(page):
    code = "".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S))
    assert code
    names = {}
    exec(code, names)
    for expression, result in re.findall(r"^(.*?) +# (\[.*\])$", code, re.M):
        assert repr(eval(expression, names)) == result
