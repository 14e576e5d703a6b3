"""Our Cortex-M4 kernels and KEMs for the NTRU rings, beside Tables 3 and 4 of KPC22."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ringlab.kem.scheme import Choice
from ringlab.kernels import catalogue, stored
from ringlab.papers.caveats import caveats
from ringlab.papers.comparison import Comparison
from ringlab.papers.kems import Match
from ringlab.papers.pairs import RULE, CyclePair
from ringlab.papers.records import Published, published
from ringlab.report import Table
from ringlab.rings.ring import Ring
from ringlab.targets.measurement import Measurement

RINGS = "ntruhps2048509", "ntruhps2048677", "ntruhrss701", "ntruhps4096821"
_DERIVED = "tmvp-toom-3", "tmvp-lanes", "good-1440"
"""Our own kernels that grew from the paper's, or from its rivals."""
_GENERAL = "On the NTT, ringlab's NTRU takes Toom for the products that have no ternary operand."
_INVERSION = "Inversions take most of a key generation, and ringlab's are bitsliced."


def tuned(fresh: Iterable[Measurement] = ()) -> list[Measurement]:
    """Measurements of the paper's kernels, and of ours that grew from them.

    They come from `fresh` where it has them, and are otherwise the stored ones.
    """
    now = {(one.kernel, one.ring): one for one in fresh}
    measurements = []
    for ring in map(Ring, RINGS):
        for named in catalogue.serving(ring):
            if not named.source.startswith("KPC22") and named.name not in _DERIVED:
                continue
            found = stored.find(named.name, ring, "cortex-m4", True)
            if found:
                labelled = replace(found, stored=stored.LABEL)
                measurements.append(now.get((named.name, ring.key), labelled))
    return measurements


def matches(ours: Sequence[Measurement]) -> list[tuple[Published, Published, Measurement]]:
    """The cycles and the stack of each multiplier in Table 3, with our kernel for its method."""
    cycles, stacks = (published("KPC22", 3, metric=metric) for metric in ("cycles", "stack"))
    return [
        (count, stack, one)
        for count, stack in zip(cycles, stacks, strict=True)
        for one in ours
        if (one.kernel, one.ring, one.target) == (count.kernel, count.scheme, "cortex-m4")
    ]


def comparison(ours: Sequence[Measurement]) -> Table:
    found = matches(ours)
    rows = (
        {
            "ring": one.ring,
            "kernel": one.kernel,
            "published cycles": count.number,
            "our cycles": one.cycles,
            "ours takes": CyclePair(count, one.cycles).verdict,
            "published stack": stack.number,
            "our RAM": one.ram,
            "our basis": one.label,
        }
        for count, stack, one in found
    )
    theirs = [value for count, stack, _ in found for value in (count, stack)]
    notes = [RULE, "Our RAM is stack plus static data, in bytes."]
    notes += caveats(theirs, [one for _, _, one in found])
    return Table(rows, "Our kernels against KPC22 Table 3", "\n".join(notes))


def table_4(*operations: str) -> list[Match]:
    """The figures of Table 4 for these operations, or all, with our KEM on the same multiplier."""
    # The NTT needs a ternary operand. The other products go to the paper's other rival.
    kernels = {"ntt": "ntt+toom", "tmvp": "tmvp"}
    return [
        Match(value, Choice("cortex-m4", kernels[value.kernel]))
        for value in published("KPC22", 4)
        if value.kernel in kernels and (value.operation in operations or not operations)
    ]


def comparisons() -> Iterator[Comparison]:
    """The costs of Tables 3 and 4.

    The only values with a warning are stacks that leave out static arrays, so those get no ratio.
    """
    values = published("KPC22", 3, metric="cycles")
    costs = [stored.needed(value.kernel, value.scheme, "cortex-m4") for value in values]
    for count, stack, cost in matches(costs):
        yield CyclePair(count, cost.cycles).compared(cost)
        yield Comparison(stack, cost.ram, cost, comparable=not stack.warning)
    for match in table_4():
        theirs = match.theirs
        differences = []
        if theirs.kernel == "ntt":
            differences.append(_GENERAL)
        if theirs.metric == "cycles" and theirs.operation.endswith("keygen"):
            differences.append(_INVERSION)
        row = match.compared(*differences)
        yield replace(row, comparable=not theirs.warning)
