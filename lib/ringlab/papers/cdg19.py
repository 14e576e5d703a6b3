"""Our AVR kernels and KEM, beside Table 2 of CDG19."""

from collections.abc import Sequence

from ringlab.kem.scheme import Choice
from ringlab.papers.kems import Match
from ringlab.papers.records import Published, published
from ringlab.papers.tables import caveats
from ringlab.report import Table
from ringlab.targets.measurement import Measurement

RULE = "Our counts are exact, and leave out the caller's `call`. Our tables are in flash."
_RINGS = {"polymul": "sntrup653", "polymul-mod-3": "3, x^653-x-1"}


def matches(ours: Sequence[Measurement]) -> list[tuple[Published, Published, Measurement]]:
    """Each of our products, after the cycles and the size in Table 2 that it stands against.

    A kernel that the paper does not have stands against its Karatsuba for the same ring.
    """
    times, sizes = (published("CDG19", 2, column=column) for column in ("Time", "Size"))
    theirs = {
        (_RINGS[time.operation], time.kernel): (time, size)
        for time, size in zip(times, sizes, strict=True)
        if time.operation in _RINGS
    }
    return [
        (*theirs.get((one.ring, one.kernel), theirs[one.ring, "karatsuba"]), one)
        for one in ours
        if one.target == "avr" and one.ring in _RINGS.values()
    ]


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


def kem_matches() -> list[Match]:
    """The cycles of the three KEM rows of Table 2, with our KEM on the same multipliers."""
    return [
        Match(value, Choice("avr", value.kernel, "product-form" if "PF" in value.row else "speed"))
        for value in published("CDG19", 2, column="Time")
        if value.operation not in _RINGS
    ]
