"""Our Cortex-M4 kernels and KEMs for Kyber, NewHope and NewHope-Compact, beside ABCG20's tables."""

from collections.abc import Iterable, Iterator, Sequence

from ringlab.errors import InputError
from ringlab.kem.scheme import Choice
from ringlab.kernels import stored
from ringlab.papers import kems
from ringlab.papers.caveats import caveats
from ringlab.papers.comparison import Comparison
from ringlab.papers.pairs import RULE, CyclePair
from ringlab.papers.records import Published, published
from ringlab.report import Table, excerpt
from ringlab.rings.ring import Ring
from ringlab.targets.measurement import Measurement

RINGS = (
    *("kyber768", "newhope512", "newhope1024"),
    *("newhopecompact512", "newhopecompact768", "newhopecompact1024"),
)
_KEM_TABLES = {3: "speed", 4: "stack", 5: "speed", 7: "stack"}
_VARIANTS = {"This work Stack Opt.": "stack", "This work Short sk": "seed"}
_DIFFERENCES = {
    "5": "The paper does not say which variant Table 5 is for. The one for speed is shown.",
    "7": "The published figure is a sum of Table 6. In ringlab, the running KEM is metered.",
}


def stages(ours: Measurement) -> list[CyclePair]:
    """One kernel's transform, inverse and base products, against the paper's row for its ring."""
    ring = Ring(ours.ring).key
    if ours.target != "cortex-m4" or ring not in RINGS:
        raise InputError(f"Table 6 of ABCG20 has no row for {ours.ring} on {ours.target}")
    mean = round((ours.stages["forward_a"] + ours.stages["forward_b"]) / 2)
    cycles = ours.stages | {"forward": mean}
    values = published("ABCG20", 6, scheme=ring, work="ABCG20")
    return [CyclePair(value, cycles[value.operation]) for value in values]


def product(row: Iterable[Published]) -> int | float:
    """From a row of Table 6, the cycles of two transforms, the base products and an inverse."""
    return sum(value.number * (2 if value.operation == "forward" else 1) for value in row)


def whole_call(ours: Measurement) -> int | float:
    """The paper's cycles for a product in that ring."""
    return product(pair.theirs for pair in stages(ours))


def comparison(ours: Sequence[Measurement]) -> Table:
    """The stages of these kernels beside Table 6, with a verdict on each."""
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


def kem_name(value: Published) -> str:
    """Our name for the KEM of a published value."""
    suffix = {"kyber": "-r2", "newhope": "cca"}.get(value.scheme.rstrip("0123456789"), "")
    return value.scheme + suffix


class _ProductsMatch(kems.Match):
    """Table 7 counts the multiplications only."""

    @property
    def ours(self) -> float:
        return self.cost.stages["multiplication"]


def kem_matches(table: int | None = None) -> list[kems.Match]:
    """The paper's own rows of Tables 3, 4, 5 and 7, or of one of them, with our KEM on its NTT.

    Tables 4 and 7 are of the variant that saves stack. Table 5 does not say, and we take speed.
    """
    if table not in (None, *_KEM_TABLES):
        raise InputError(f"the KEM tables of ABCG20 are 3, 4, 5 and 7, not {table}")
    return [
        (_ProductsMatch if number == 7 else kems.Match)(
            value,
            Choice("cortex-m4", value.kernel, _VARIANTS.get(value.column, variant)),
            kem_name(value),
        )
        for number, variant in _KEM_TABLES.items()
        if table in (None, number)
        for value in published("ABCG20", number, work="ABCG20")
    ]


def kem_table(table: int, variant: str | None = None) -> Table:
    """Table 3, 4, 5 or 7 beside our figures. In Table 3, `variant` picks one of the three."""
    matches = [one for one in kem_matches(table) if variant in (None, one.choice.variant)]
    if not matches:
        raise InputError(f"Table {table} of ABCG20 has no variant named {excerpt(variant)}")
    what = {3: "Cycles", 4: "Bytes of stack", 5: "Per cent in hashing", 7: "Cycles in products"}
    found = kems.comparison(matches, f"{what[int(table)]}: our KEMs against ABCG20 Table {table}")
    same = {"kernel"} | ({"variant"} if variant or table != 3 else set())
    rows = ({key: cell for key, cell in row.items() if key not in same} for row in found.rows)
    return Table(rows, found.title, found.note)


def comparisons() -> Iterator[Comparison]:
    """The paper's own rows of Tables 3 to 7."""
    for cost in (stored.needed("ntt", ring, "cortex-m4", small=False) for ring in RINGS):
        yield from (pair.compared(cost) for pair in stages(cost))
    for match in kem_matches():
        yield match.compared(_DIFFERENCES.get(match.theirs.table, ""))
