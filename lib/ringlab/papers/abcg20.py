"""Our Cortex-M4 kernels for Kyber, NewHope and NewHope-Compact, beside Table 6 of ABCG20."""

from collections.abc import Sequence

from ringlab.errors import InputError
from ringlab.papers.acc21 import RULE, Pair
from ringlab.papers.records import published
from ringlab.papers.tables import caveats
from ringlab.report import Table
from ringlab.targets.measurement import Measurement

RINGS = (
    *("kyber768", "newhope512", "newhope1024"),
    *("newhopecompact512", "newhopecompact768", "newhopecompact1024"),
)


def stages(ours: Measurement) -> list[Pair]:
    """One kernel's transform, inverse and base products, against the paper's row for its ring."""
    if ours.target != "cortex-m4" or ours.ring not in RINGS:
        raise InputError(f"Table 6 of ABCG20 has no row for {ours.ring} on {ours.target}")
    mean = round((ours.stages["forward_a"] + ours.stages["forward_b"]) / 2)
    cycles = ours.stages | {"forward": mean}
    values = published("ABCG20", 6, scheme=ours.ring, work="ABCG20")
    return [Pair(value, cycles[value.operation]) for value in values]


def whole_call(ours: Measurement) -> int | float:
    """The paper's cycles for a product in that ring: two transforms, base products, an inverse."""
    return sum(p.theirs.number * (1 + (p.theirs.operation == "forward")) for p in stages(ours))


def comparison(ours: Sequence[Measurement]) -> Table:
    pairs = [(one, pair) for one in ours for pair in stages(one)]
    rows = (
        {
            "ring": one.ring,
            "kernel": one.kernel,
            "stage": pair.theirs.column,
            "published": pair.theirs.number,
            f"ours ({ours[0].label})": pair.ours,
            "ours takes": pair.verdict,
        }
        for one, pair in pairs
    )
    notes = [RULE, *caveats([pair.theirs for _, pair in pairs], ours)]
    return Table(rows, "Cycles: our stages against ABCG20 Table 6", "\n".join(notes))
