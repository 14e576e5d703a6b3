"""The picture of the chapter on the papers' claims."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ringlab.figures.style import BASES, SERIES, Picture
from ringlab.papers.claims.finding import CONFIRMED, DIFFERS, HARDWARE, Cause, CheckedClaim

_OURS, _THEIRS = f"{DIFFERS}; our text may be the cause", f"{DIFFERS}; extraction is unlikely"
_LOOKS = {CONFIRMED: SERIES[0], _OURS: SERIES[2], _THEIRS: SERIES[1], HARDWARE: BASES["published"]}


def _kind(one: CheckedClaim) -> str:
    if one.verdict != DIFFERS:
        return one.verdict
    return _THEIRS if one.cause == Cause.PRINTED else _OURS


def verdicts(findings: Sequence[CheckedClaim]) -> Picture:
    """A bar for each paper, divided by verdict."""
    counts = Counter((one.paper, _kind(one)) for one in findings)
    papers = list(dict.fromkeys(one.paper for one in findings))
    totals = Counter(map(_kind, findings))
    alt = "Claims by paper. In all: " + "; ".join(f"{totals[kind]} {kind}" for kind in _LOOKS)
    with Picture("claims-verdicts", f"{alt}.") as picture:
        axes, left = picture.axes("claims that we checked", ""), np.zeros(len(papers))
        for kind, look in _LOOKS.items():
            widths = [counts[paper, kind] for paper in papers]
            axes.barh(papers, widths, 0.6, left, label=f"{kind} ({totals[kind]})", **look.bar)
            left += widths
        axes.invert_yaxis()
        picture.figure.legend(loc="outside upper center", ncols=2)
    return picture
