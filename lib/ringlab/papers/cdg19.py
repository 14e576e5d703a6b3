"""Our AVR kernels and KEM, beside the tables of CDG19."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ringlab.kem.scheme import Choice
from ringlab.kernels import stored
from ringlab.papers.caveats import caveats
from ringlab.papers.comparison import Comparison
from ringlab.papers.kems import Match
from ringlab.papers.records import Published, published
from ringlab.report import Table
from ringlab.resources import DATA
from ringlab.rings.ring import Ring
from ringlab.targets.measurement import Measurement

RULE = "Our counts are exact, and leave out the caller's `call`. Our tables are in flash."
_RINGS = {"polymul": "sntrup653", "polymul-mod-3": "3, x^653-x-1"}
_FLASH = "For ringlab, this is the code that the call runs, plus the tables that it reads."

DIVISION = DATA / "measured" / "division.csv"
"""A line for each cycle count of `__udivmodhi4(x, 3)`. Its `calls` say how many x take so long."""


def matches(ours: Sequence[Measurement]) -> list[tuple[Published, Published, Measurement]]:
    """For each of our AVR products: its cycles and its size in Table 2, and our measurement.

    A kernel that the paper does not have stands against its Karatsuba for the same ring.
    """
    times, sizes = (published("CDG19", 2, column=column) for column in ("Time", "Size"))
    theirs = {
        (_RINGS[time.operation], time.kernel): (time, size)
        for time, size in zip(times, sizes, strict=True)
        if time.operation in _RINGS
    }
    found = []
    for one in ours:
        ring = Ring(one.ring).key
        if one.target == "avr" and ring in _RINGS.values():
            time, size = theirs.get((ring, one.kernel), theirs[ring, "karatsuba"])
            found.append((time, size, one))
    return found


def comparison(ours: Sequence[Measurement]) -> Table:
    found = matches(ours)
    rows = (
        {
            "row of Table 2": time.row.replace(" multiplication", ""),
            "our kernel": one.kernel,
            "published cycles": time.number,
            f"our cycles ({one.label})": one.cycles,
            "ratio": one.cycles / time.number,
            "published size": size.number,
            "our code": one.code,
            "our tables": one.tables,
            "our RAM": one.ram,
        }
        for time, size, one in found
    )
    notes = caveats([time for time, _, _ in found], [one for _, _, one in found])
    sizes = f"Sizes are bytes, and our RAM leaves out the operands. {found[0][1].note}"
    return Table(rows, "Our kernels against CDG19 Table 2", "\n".join([RULE, sizes, *notes]))


def kem_matches(table: int = 2) -> list[Match]:
    """The cycles of the paper's KEM in Table 2 or 3, with ours on the same multipliers."""
    return [
        Match(value, Choice("avr", value.kernel, "product-form" if "PF" in value.row else "speed"))
        for value in published("CDG19", table, metric="cycles", work="CDG19")
        if value.operation not in _RINGS
    ]


def division() -> dict[int, Measurement]:
    """Our stored counterpart of Table 1, by the cycles of a call."""
    return {int(one.cycles): replace(one, stored=stored.LABEL) for one in stored.read(DIVISION)}


def _table_1() -> Iterator[Comparison]:
    found = division()
    inputs = sum(one.calls for one in found.values())
    for value in published("CDG19", 1):
        if cost := found.get(int(value.row)):
            share = round(100 * cost.calls / inputs, 3)
            yield Comparison(value, share if value.metric == "share" else cost.calls, cost)


def comparisons() -> Iterator[Comparison]:
    """The paper's own rows of all three tables."""
    yield from _table_1()
    for value in published("CDG19", 2):
        if value.operation in _RINGS:
            cost = stored.needed(value.kernel, _RINGS[value.operation], "avr")
            if value.metric == "code":
                yield Comparison(value, cost.flash, cost, differences=(_FLASH,))
            else:
                yield Comparison(value, cost.cycles, cost)
    for match in kem_matches():
        [size] = published("CDG19", 2, row=match.theirs.row, column="Size")
        yield match.compared()
        yield Comparison(size, match.cost.flash, match.cost, differences=(_FLASH,))
    yield from (match.compared() for match in kem_matches(3))
