"""Every published cost of the five papers, beside our stored figure for it."""

from itertools import groupby

from ringlab.errors import InputError
from ringlab.papers import abcg20, acc21, cchly23, cchly23_routines, cdg19, kpc22
from ringlab.papers.comparison import METRICS, Comparison, table
from ringlab.papers.records import Published, heading, paper_key, published
from ringlab.report import Table

_PAIRINGS = {
    "ABCG20": [abcg20.comparisons],
    "ACC21": [acc21.comparisons],
    "CCHLY23": [cchly23.comparisons, cchly23_routines.comparisons],
    "CDG19": [cdg19.comparisons],
    "KPC22": [kpc22.comparisons],
}


def _unpaired(value: Published) -> Comparison:
    if value.own:
        place = f"{value.source}, {value.row}, {value.column}"
        raise InputError(f"no figure of ours is paired with {place}")
    why = f"Other people's implementation, quoted by the paper: {value.work}."
    return Comparison(value, why=why)


def compare(paper: str | None = None) -> list[Comparison]:
    """A row for each published cost, in the order of print. Nothing is built or run."""
    keys = list(_PAIRINGS) if paper is None else [paper_key(paper)]
    paired = {row.theirs: row for key in keys for pairing in _PAIRINGS[key] for row in pairing()}
    values = (value for key in keys for value in published(key) if value.metric in METRICS)
    return [paired.get(value) or _unpaired(value) for value in values]


def by_table(rows: list[Comparison]) -> list[Table]:
    """One table of ours for each of the papers'."""
    groups = groupby(rows, lambda row: heading(row.theirs))
    return [table(group, title) for title, group in groups]
