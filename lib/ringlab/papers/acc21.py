"""Our Cortex-M4 kernels and KEMs beside Tables 5 and 6 of ACC21."""

from collections.abc import Iterator, Sequence

from ringlab.errors import InputError
from ringlab.kem.scheme import Choice
from ringlab.kernels import stored
from ringlab.papers.caveats import caveats
from ringlab.papers.comparison import Comparison
from ringlab.papers.kems import Match
from ringlab.papers.pairs import RULE, CyclePair
from ringlab.papers.records import published
from ringlab.report import Table
from ringlab.rings.ring import Ring
from ringlab.targets.measurement import Measurement


def _pairs_of_good_1536(ours: Measurement, **wanted: str) -> list[CyclePair]:
    if (ours.kernel, Ring(ours.ring).key, ours.target) != ("good-1536", "sntrup761", "cortex-m4"):
        raise InputError(
            "Table 5 of ACC21 compares with good-1536 for sntrup761 on cortex-m4, "
            f"not with {ours.kernel} for {ours.ring} on {ours.target}"
        )
    return _paired(ours, **wanted)


def _paired(ours: Measurement, **wanted: str) -> list[CyclePair]:
    mean = (ours.stages["forward_a"] + ours.stages["forward_b"]) / 2
    cycles = ours.stages | {"forward": round(mean), "polymul": ours.cycles}
    return [CyclePair(value, cycles[value.operation]) for value in published("ACC21", 5, **wanted)]


def whole_calls(ours: Measurement) -> list[CyclePair]:
    """Our whole call against each of the paper's four multipliers."""
    return _pairs_of_good_1536(ours, operation="polymul")


def stages(ours: Measurement) -> list[CyclePair]:
    """Our stages against those of the paper's own Good's trick."""
    pairs = _pairs_of_good_1536(ours, kernel=ours.kernel)
    return [pair for pair in pairs if pair.theirs.operation != "polymul"]


def comparison(ours: Measurement) -> Table:
    """A table of `stages` and `whole_calls`, with a verdict on each row."""
    pairs = [*stages(ours), *whole_calls(ours)]
    rows = (
        {
            "row": pair.theirs.row,
            "column": pair.theirs.column,
            "published": pair.theirs.number,
            f"ours ({ours.label})": pair.ours,
            "ours takes": pair.verdict,
        }
        for pair in pairs
    )
    notes = [RULE, *caveats([pair.theirs for pair in pairs], [ours])]
    return Table(rows, f"Cycles: {ours.kernel} against ACC21 Table 5", "\n".join(notes))


def matches(ours: Sequence[Measurement]) -> list[CyclePair]:
    """Each figure of Table 5 with our kernel of the same method, for the kernels that are given."""
    for one in ours:
        if (Ring(one.ring).key, one.target, one.small) != ("sntrup761", "cortex-m4", True):
            raise InputError("Table 5 of ACC21 is for sntrup761 on cortex-m4, with a ternary b")
    return [pair for one in ours for pair in _paired(one) if pair.theirs.kernel == one.kernel]


def table_5(ours: Sequence[Measurement]) -> Table:
    """A table of `matches`, with a verdict on each row."""
    pairs = matches(ours)
    rows = (
        {
            "column": pair.theirs.column,
            "our kernel": pair.theirs.kernel,
            "row": pair.theirs.row,
            "published": pair.theirs.number,
            f"ours ({ours[0].label})": pair.ours,
            "ours takes": pair.verdict,
        }
        for pair in pairs
    )
    notes = [RULE, *caveats([pair.theirs for pair in pairs], ours)]
    return Table(rows, "Cycles: our kernels against ACC21 Table 5", "\n".join(notes))


def table_6(**wanted: str) -> list[Match]:
    """Each figure of Table 6 with our KEM on the same multiplier, or those with these fields."""
    values = published("ACC21", 6, **wanted)
    return [Match(value, Choice("cortex-m4", value.kernel)) for value in values]


def comparisons() -> Iterator[Comparison]:
    """Tables 5 and 6."""
    for whole in published("ACC21", 5, operation="polymul"):
        cost = stored.needed(whole.kernel, whole.scheme, "cortex-m4")
        yield from (pair.compared(cost) for pair in matches([cost]))
    yield from (match.compared() for match in table_6())
