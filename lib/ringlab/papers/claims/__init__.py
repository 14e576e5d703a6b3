"""The papers' totals, ratios and formulas, recomputed. Each paper has a module."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import groupby
from statistics import median

from ringlab.errors import InputError
from ringlab.papers.caveats import UNLIKE
from ringlab.papers.claims.finding import DIFFERS, HARDWARE, VERDICTS, CheckedClaim
from ringlab.papers.records import paper_key, references
from ringlab.papers.survey import compare
from ringlab.report import Table, excerpt

__all__ = ["VERDICTS", "CheckedClaim", "findings", "summary", "table"]


def _measured(paper: str) -> Iterator[CheckedClaim]:
    """The costs of the authors' own code. Ours is other code, so it cannot confirm them."""
    # CDG19's Table 1 times the compiler's code, which we do have.
    rows = [
        row
        for row in compare(paper)
        if row.theirs.own and row.theirs.metric != "calls" and row.theirs.operation
    ]
    for number, group in groupby(rows, lambda row: row.theirs.table):
        costs = list(group)
        ratios = [row.ratio for row in costs if row.ratio is not None]
        units = " and ".join(dict.fromkeys(row.unit for row in costs))
        found = (
            f"Our own code, {costs[0].basis}, has {min(ratios):.2f} to {max(ratios):.2f} times "
            f"these; the median is {median(ratios):.2f}; "
            f"rows with a warning: {sum(bool(row.warnings) for row in costs)}"
        )
        yield CheckedClaim(
            f"Table {number}", f"{len(costs)} measured figures, in {units}", found, None
        )


@cache
def _findings(key: str) -> tuple[CheckedClaim, ...]:
    found = [*import_module(f"{__name__}.{key.lower()}").findings(), *_measured(key)]
    return tuple(replace(one, paper=key) for one in found)


def findings(paper: str | None = None, verdict: str | None = None) -> list[CheckedClaim]:
    """The checked claims of one paper or of all, with this verdict or with any."""
    if verdict not in (None, *VERDICTS):
        raise InputError(f"no verdict is {excerpt(verdict)}; there are: {', '.join(VERDICTS)}")
    keys = references() if paper is None else [paper_key(paper)]
    return [one for key in keys for one in _findings(key) if verdict in (None, one.verdict)]


def table(paper: str | None = None, verdict: str | None = None) -> Table:
    """`findings` as a table. Each difference says whether our extracted text may be its cause."""
    found = findings(paper, verdict)
    rows = [
        {
            "where": f"{one.paper} {one.place}",
            "the paper": one.claim,
            "we find": one.found,
            "verdict": one.verdict,
            "cause": str(one.cause) if one.verdict == DIFFERS else None,
        }
        for one in found
    ]
    if verdict:
        for row in rows:
            del row["verdict"]
            if verdict != DIFFERS:
                del row["cause"]
    note = ""
    if any(one.verdict == HARDWARE for one in found):
        note = f"{UNLIKE} `ringlab compare` has each figure, with its conditions and warnings."
    title = f"{paper_key(paper) if paper else 'All papers'}: {verdict or 'all claims'}"
    return Table(rows, title, note)


def summary() -> Table:
    """How many claims of each paper have each verdict."""
    rows = (
        {"paper": key} | {verdict: len(findings(key, verdict)) for verdict in VERDICTS}
        for key in references()
    )
    return Table(rows, "Claims by verdict", "We chose what to check, so these are no scores.")
