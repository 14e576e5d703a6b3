"""All targets and all rings."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

from ringlab.errors import InputError
from ringlab.figures.costs import Panel, Row, bars, grid
from ringlab.gallery.exhibit import PAGE, TRANSCRIBED, Exhibit, Footnotes, fixed, pages
from ringlab.gallery.likeness import of_operands, reported_as
from ringlab.kernels.catalogue import is_timed
from ringlab.papers import standards
from ringlab.papers.costs import OF_A_KEM, PUBLISHED, TARGET_NAMES, YOURS, Cost, conditions
from ringlab.papers.kems import COUNTED
from ringlab.report import Table, excerpt
from ringlab.resources import DATA
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload

SECTION = "Overview"
_OPERANDS = {True: "a ternary second operand", False: "any operands"}
_ORDER = f"{PUBLISHED} {YOURS}"
_NAMED = (
    "The figures of ringlab are those of its named kernels, which include the planner's winners "
    "where those are faster. The command ringlab kernels shows which of them are tuned."
)
_FASTEST = "Each is the fastest of its source. A dash means that there is none."
_STATED = "A product that is not known to take any operands is left out."
_SCALES = "The numbers are ringlab's. Each target has its own logarithmic scale."
_RATIO = (
    "Both operands may have any coefficients modulo q. A ratio is the median over turns, each of "
    "which times both multipliers. The ticks come from a run of their own, and vary with the "
    "machine's load."
)


@cache
def rings() -> list[str]:
    """The named rings, each once."""
    return list(dict.fromkeys(Ring(name).key for name in Ring.names()))


def fastest(costs: Sequence[Cost], ring: str, target: str, small: bool = True) -> Cost | None:
    """Our fastest stored product that is exact for these operands."""
    found = (c for c in _products(costs, ring, target) if c.ours and (small or not c.small))
    return min(found, key=lambda cost: cost.cycles, default=None)


def _products(costs: Sequence[Cost], ring: str, target: str) -> list[Cost]:
    wanted = ring, target, "polymul"
    return [c for c in costs if (c.subject, c.target, c.operation) == wanted and c.general]


def _best(costs: Sequence[Cost], ring: str, target: str, basis: str, small: bool) -> Cost | None:
    """The fastest product of this basis. Without `small`, it must be known to take any operands.

    A paper's count with a warning, such as one that leaves out a stage, is the last resort.
    """
    own = (cost for cost in _products(costs, ring, target) if cost.basis == basis)
    found = (cost for cost in own if small or cost.workload == Workload())
    return min(
        found, key=lambda cost: (bool(cost.warning and cost.cite), cost.cycles), default=None
    )


def _rings(costs: Sequence[Cost]) -> list[str]:
    """The named rings that have a stored product, and then the user's own rings."""
    products = [cost for cost in costs if cost.operation == "polymul"]
    known = {cost.subject for cost in products}
    theirs = [c.subject for c in products if c.basis == YOURS and c.target in TARGET_NAMES]
    return [ring for ring in dict.fromkeys([*rings(), *theirs]) if ring in known][:PAGE]


def _unit(target: str) -> str:
    return "ticks or cycles" if is_timed(target) else "cycles"


def everything(costs: Sequence[Cost], small: bool = True) -> Exhibit:
    """For each ring and target: our fastest product, the fastest published, and the user's."""
    name = "overview" if small else "overview-any-operands"
    title = f"One product in every ring on every target, with {_OPERANDS[small]}"
    found = {
        (ring, target): [
            cost
            for cost in (
                fastest(costs, ring, target, small),
                _best(costs, ring, target, PUBLISHED, small),
                _best(costs, ring, target, YOURS, small),
            )
            if cost
        ]
        for ring in _rings(costs)
        for target in TARGET_NAMES
    }
    shown = [cost for some in found.values() for cost in some]
    columns = [
        (target, basis)
        for target in TARGET_NAMES
        for basis in sorted({c.basis for c in shown if c.target == target}, key=_ORDER.find)
    ]
    rows: list[dict[str, Any]] = []
    footnotes, labels = Footnotes(), {}
    names = {basis: f"ringlab, {basis}" for _, basis in columns}
    names |= {PUBLISHED: PUBLISHED, YOURS: reported_as(shown)}
    for ring in _rings(costs):
        its = [cost for cost in shown if cost.subject == ring]
        cycles = {(cost.target, cost.basis): round(cost.cycles) for cost in its}
        row = {f"{TARGET_NAMES[t]}, {names[b]}": cycles.get((t, b)) for t, b in columns}
        rows.append({"ring": ring, **row, **_details(its)})
        labels[ring] = ring + footnotes.mark(*_warnings(its))
    panels = [
        Panel(heading, _unit(target), [], [_row(labels[r], found[r, target]) for r in labels])
        for target, heading in TARGET_NAMES.items()
    ]
    notes = [*footnotes.notes(), f"{_FASTEST} {TRANSCRIBED}", _NAMED]
    if not small:
        notes.append(_STATED)
    notes += conditions(shown)
    draw = partial(grid, name, title, panels, [_SCALES, *notes], names[YOURS])
    cells = [row | {"ring": labels[row["ring"]]} for row in rows]
    return Exhibit(name, SECTION, title, rows, notes, draw, cells)


def _row(label: str, costs: Sequence[Cost]) -> Row:
    number = next((f"{cost.cycles:,.0f}" for cost in costs if cost.ours), "–")
    return Row(label, [(cost.basis, cost.cycles) for cost in costs], [number])


def _warnings(costs: Sequence[Cost]) -> list[str]:
    pairs = [(cost, cost.warning) for cost in costs]
    pairs += [
        (c, of_operands(c)) for c in costs if c.basis == YOURS and c.workload != Workload(b=1)
    ]
    return [f"Warning ({TARGET_NAMES[c.target]}, {c.shown_basis}): {x}" for c, x in pairs if x]


def _details(costs: Sequence[Cost]) -> dict[str, str]:
    return {"conditions": " ".join(conditions(costs)), "warning": " ".join(_warnings(costs))}


def one_target(costs: Sequence[Cost], target: str, small: bool = True) -> Exhibit:
    """Our fastest kernel for each ring, with its memory."""
    found = list(filter(None, (fastest(costs, ring, target, small) for ring in rings())))
    if not found:
        raise InputError(f"no product is stored for the target {excerpt(target)}")
    name = f"overview-{target}" if small else f"overview-{target}-any-operands"
    title = (
        f"{TARGET_NAMES[target]}: ringlab's fastest product in each ring, with {_OPERANDS[small]}"
    )
    rows = [
        {"ring": c.subject, "kernel": c.kernel, "basis": c.basis, "cycles": round(c.cycles)}
        | {"RAM, B": c.ram, "code, B": c.flash, "conditions": c.conditions}
        for c in found
    ]
    headings = "kernel", "cycles", "RAM, B", "code, B"
    cells = Table({key: row[key] for key in headings} for row in rows).grid()[0][1:]
    marks = [Row(c.subject, [(c.basis, c.cycles)], t) for c, t in zip(found, cells, strict=True)]
    panel = Panel("", "ticks" if is_timed(target) else "cycles", headings, marks)
    notes = ["RAM is stack and static data. Code includes tables.", _NAMED, *conditions(found)]
    return Exhibit(name, SECTION, title, rows, notes, partial(bars, name, title, [panel], notes))


def _kem_row(operations: Sequence[Cost]) -> dict[str, Any]:
    first = operations[0]
    return (
        {"KEM, variant": first.label, "target": TARGET_NAMES[first.target], "basis": first.basis}
        | {cost.operation: cost.cycles for cost in operations}
        | {"most RAM, B": max(cost.ram or 0 for cost in operations), "conditions": first.conditions}
    )


def kems(costs: Sequence[Cost]) -> Iterator[Exhibit]:
    """Each stored KEM on our default kernels."""
    builds = defaultdict(list)
    for cost in costs:
        if cost.ours and cost.operation in OF_A_KEM:
            builds[cost.target, cost.label].append(cost)
    for end, count, part in pages(sorted(builds, key=lambda key: list(TARGET_NAMES).index(key[0]))):
        rows = [_kem_row(builds[key]) for key in part]
        notes = [COUNTED, *conditions(cost for key in part for cost in builds[key])]
        title = f"Cycles of each KEM on ringlab's default kernels{count}"
        yield Exhibit(f"overview-kems{end}", SECTION, title, rows, notes)


def against_flint() -> Iterator[Exhibit]:
    """The stored ratios of our host kernels to FLINT, if there are any."""
    path = DATA / "measured" / "host.csv"
    lines = list(csv.DictReader(path.read_text("utf-8").splitlines() if path.exists() else []))
    for end, count, part in pages(lines):
        name, title = f"overview-flint{end}", f"The host: how many times faster than FLINT{count}"
        settings = [
            "; ".join(line[key] for key in ("machine", "compiler", "flags", "baseline"))
            for line in part
        ]
        rows: list[dict[str, Any]] = [
            {key: line[key] for key in ("ring", "kernel", "basis")}
            | {"ticks": int(line["ticks"]), "FLINT's ticks": int(line["flint_ticks"])}
            | {"ratio": fixed(float(line["times_flint"]), 1), "conditions": setting}
            for line, setting in zip(part, settings, strict=True)
        ]
        headings = "kernel", "ticks", "FLINT's ticks", "ratio"
        cells = Table({key: row[key] for key in headings} for row in rows).grid()[0][1:]
        marks = [
            Row(row["ring"], [(row["basis"], float(row["ratio"]))], texts)
            for row, texts in zip(rows, cells, strict=True)
        ]
        notes = [_RATIO, *(f"ringlab, timed: {text}." for text in dict.fromkeys(settings))]
        draw = partial(bars, name, title, [Panel("", "times faster", headings, marks)], notes)
        yield Exhibit(name, SECTION, title, rows, notes, draw)


def records() -> Iterator[Exhibit]:
    """Today's schemes: our stored figures beside the best that are known."""
    for target in dict.fromkeys(target for _, target in standards.pairs()):
        title = f"{TARGET_NAMES[target]}: ringlab beside today's records, in cycles"
        rows = [
            row | {"ratio": row["ratio"] and fixed(row["ratio"])} for row in standards.rows(target)
        ]
        yield Exhibit(f"overview-records-{target}", SECTION, title, rows, standards.notes(target))


def exhibits(costs: Sequence[Cost]) -> Iterator[Exhibit]:
    yield from (everything(costs, small) for small in _OPERANDS)
    for target in TARGET_NAMES:
        if any(fastest(costs, ring, target) for ring in rings()):
            yield one_target(costs, target)
    yield from records()
    yield from kems(costs)
    yield from against_flint()
