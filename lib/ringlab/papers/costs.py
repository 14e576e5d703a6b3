"""The papers' costs and our stored ones in one form, so that any of them can stand side by side."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from ringlab.kem import stored as stored_kems
from ringlab.kernels import Transform, stored
from ringlab.kernels.catalogue import is_timed
from ringlab.papers import abcg20, cchly23, standards
from ringlab.papers.caveats import distinct, grouped
from ringlab.papers.records import Published, published
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload
from ringlab.strategies.named.cdg19 import PRODUCT_FORM
from ringlab.targets.measurement import Measurement

PUBLISHED, YOURS = "published", "reported"
OF_A_RING = {
    "polymul": "one product",
    "matvec": "a matrix by a vector",
    "forward": "forward transform",
    "multiply": "base products",
    "inverse": "inverse transform",
}
OF_A_KEM = {"keygen": "key generation", "encaps": "encapsulation", "decaps": "decapsulation"}
OPERATIONS = OF_A_RING | OF_A_KEM
TARGET_NAMES = {"cortex-m4": "Cortex-M4", "cortex-a72": "Cortex-A72", "avr": "AVR", "host": "host"}
_PROCESSORS = {
    "cortex-m4": r"(arm)?(cortex)?m4f?|stm32[fl]4\w*",
    "cortex-a72": r"(arm)?(cortex)?a72|(raspberrypi|rpi)4\w*",
    "avr": r"(8bit)?avr8?|atmega\w*",
    "host": r"host|x8664|x64|amd64|avx2|haswell|skylake",
}
_SUMMED = (
    "ABCG20 prints no whole product. This is ringlab's sum of two transforms, the base products "
    "and an inverse, which for NewHope leaves out the bit reversal."
)
_OPERANDS = {"ACC21": Workload(b=1), "KPC22": Workload(), "ABCG20": Workload()}
"""The operands of each paper whose products all take the same kind."""
_SPARSE = "Its second operand must be a sparse key in product form."


@dataclass(frozen=True)
class Cost:
    """What one implementation spends on one operation. Sizes are bytes."""

    subject: str
    """A ring's first name, or for a KEM's operation its parameter set."""
    target: str
    operation: str
    label: str
    basis: str
    """That of a `Measurement`, or PUBLISHED, or YOURS."""
    cycles: int | float
    ram: int | float | None = None
    flash: int | float | None = None
    """Code and constant tables."""
    source: str = ""
    """A paper's table, ringlab, or whatever a user's row names."""
    conditions: str = ""
    warning: str = ""
    kernel: str = ""
    workload: Workload | None = None
    """The operands of a product, if its source states them."""
    layers: int | None = None
    """The layers of its transform, if they are known and do not follow from `kernel`."""
    given_basis: str = ""
    """The basis in a user's own words."""
    cite: str = ""
    """A key of BibTeX."""
    given_name: str = ""
    """The ring as a user's row names it."""

    @property
    def small(self) -> bool:
        return self.workload is not None and self.workload.small

    @property
    def shown_basis(self) -> str:
        return self.given_basis or self.basis

    @property
    def ours(self) -> bool:
        return self.basis not in (PUBLISHED, YOURS)

    @property
    def general(self) -> bool:
        """Whether it takes a polynomial as its second operand, and no key in product form."""
        return self.kernel != PRODUCT_FORM.name


def target_of(processor: str) -> str:
    """The target that a processor is shown with. Any other processor is its own."""
    name = re.sub(r"[\W_]", "", processor.casefold())
    return next((key for key, form in _PROCESSORS.items() if re.fullmatch(form, name)), processor)


def subject_of(scheme: str) -> str:
    """The parameter set of a KEM, as the papers name it."""
    return re.sub(r"(-r[0-9]|cca)$", "", scheme)


def conditions_of(one: Measurement) -> str:
    """The machine, the compiler and the model's error, without the distribution's versions."""
    # Each timed figure has a spread of its own, which is no condition.
    error = f". {one.error.rstrip('.')}" if one.basis == "modelled" else ""
    tools = re.sub(r" \([^)]*[0-9][^)]*\)", "", f"{one.machine}; {one.compiler}")
    ticks = ". Its cycles are time-stamp ticks" if one.basis == "timed" else ""
    return f"{tools}; {one.flags}{error}{ticks}"


def _warned_if_sparse(cost: Cost) -> Cost:
    return cost if cost.general or cost.operation in OF_A_KEM else replace(cost, warning=_SPARSE)


def _our_cost(one: Measurement, subject: str, operation: str, label: str) -> Cost:
    ram = None if one.stack is None else one.ram
    flash = None if one.code is None else one.flash
    found = Cost(subject, one.target, operation, label, one.basis, one.cycles, ram, flash)
    found = replace(found, source="ringlab", cite="ringlab", conditions=conditions_of(one))
    return _warned_if_sparse(replace(found, kernel=one.kernel, workload=Workload.of(one.small)))


def _stages(one: Measurement) -> dict[str, int | float]:
    """The cycles of one forward transform, of the base products and of the inverse transform.

    The compiler splits each into numbered stages, such as inverse_1. If both operands go through
    the same forward code, then forward_a holds the cycles of two transforms.
    """

    def total(part: str) -> int | float:
        own = (x for name, x in one.stages.items() if re.fullmatch(rf"{part}(_[0-9]+)?", name))
        return sum(own)

    is_shared = not any(name.startswith("forward_b") for name in one.stages)
    forward = total("forward_a") // (2 if is_shared else 1)
    return {"forward": forward, "multiply": total("multiply"), "inverse": total("inverse")}


@cache
def _layers(work: standards.Benchmark) -> int | None:
    return Transform(work.ring).layers if work.function else None


def our_costs() -> Iterator[Cost]:
    """Every stored product with its stages, and every stored KEM on its default kernels."""
    for one in stored.read():
        label = f"{one.kernel}, ternary b" if one.small else one.kernel
        whole = _our_cost(one, one.ring, "polymul", label)
        yield whole
        for operation, cycles in _stages(one).items():
            if cycles:
                yield replace(whole, operation=operation, cycles=cycles, ram=None, flash=None)
    for (name, _), (one, _) in standards.ours().items():
        work = standards.WORKS[name]
        # A whole product is among the kernels above.
        if work.operation != "polymul" and work.terms == 1:
            found = _our_cost(one, Ring(work.ring).key, work.operation, name)
            yield replace(found, kernel="", workload=work.workload, layers=_layers(work))
    for (name, choice), costs in stored_kems.read().items():
        if choice.kernel is not None:
            continue
        for operation in OF_A_KEM:
            label = f"{name}, {choice.variant}"
            found = _our_cost(costs[operation], subject_of(name), operation, label)
            yield replace(found, kernel=choice.variant)


def _label(value: Published, rivals: Sequence[Published]) -> str:
    """The heading that tells a value from the others of its table for the same operation."""
    if len({one.column for one in rivals}) > 1:
        name = value.column.removeprefix("Cycles, ")
    elif len(rivals) > 1:
        name = value.row.removesuffix(": polymul")
    else:
        name = value.kernel if value.own else value.work
    # In somebody else's paper, these words would be taken for that paper's own.
    name = re.sub(r"(?i)^(this|our) (work|paper)|^ours", value.paper, name)
    processor = value.conditions.processor
    if is_timed(target_of(processor)):
        name += f" on {processor}"
    if value.unit.startswith("thousand"):
        name += ", rounded"
    return name


def _published_cost(value: Published, group: Sequence[Published]) -> Cost:
    same = [one for one in group if (one.kernel, one.work) == (value.kernel, value.work)]
    sizes = {one.metric: one for one in same if one.metric in ("stack", "code")}
    stack, code = (sizes[size].number if size in sizes else None for size in ("stack", "code"))
    return Cost(
        Ring(value.scheme).key if value.operation in OF_A_RING else value.scheme,
        target_of(value.conditions.processor),
        value.operation,
        _label(value, [one for one in group if one.metric == "cycles"]),
        PUBLISHED,
        value.amount,
        stack,
        code,
        source=value.source,
        conditions=str(value.conditions),
        warning=" ".join(distinct(v.warning for v in (value, *sizes.values()))),
        kernel=value.kernel,
        workload=_OPERANDS.get(value.work),
        cite=value.paper,
    )


def _summed() -> Iterator[Cost]:
    """A product for each row of ABCG20's Table 6."""
    for name in distinct(value.row for value in published("ABCG20", 6)):
        row = published("ABCG20", 6, row=name)
        found = replace(_published_cost(row[0], row), operation="polymul", label=name)
        yield replace(found, cycles=abcg20.product(row), warning=_SUMMED)


def _records() -> Iterator[Cost]:
    """Today's counts from boards."""
    for one in standards.records():
        if one.basis == PUBLISHED:
            work = standards.WORKS[one.work]
            found = Cost(
                Ring(work.ring).key, one.target, work.operation, one.work, PUBLISHED, one.cycles
            )
            found = replace(found, source=one.source, conditions=standards.CONDITIONS)
            yield replace(found, warning=one.note, workload=work.workload, layers=_layers(work))


def _from_calibration() -> Iterator[Cost]:
    """The counts that calibrate the Cortex-A72's model and are not in CCHLY23's own tables."""
    for baseline in cchly23.marks():
        ours = baseline.ours
        if not baseline.source.startswith("CCHLY23"):
            yield Cost(
                ours.ring,
                ours.target,
                "polymul",
                ours.kernel,
                PUBLISHED,
                baseline.published,
                source=baseline.source,
                conditions="board, clock and compiler not recorded",
                warning=baseline.note,
                kernel=ours.kernel,
                workload=Workload.of(ours.small),
            )


def published_costs() -> list[Cost]:
    """Each published count for a ring of ours. One that is printed twice appears once."""
    groups = defaultdict(list)
    for value in published():
        # Table 7 of ABCG20 counts only the products within each operation.
        partial = (value.paper, value.table) == ("ABCG20", "7")
        if value.scheme and value.operation in OPERATIONS and not partial:
            place = target_of(value.conditions.processor)
            groups[value.paper, value.table, value.scheme, value.operation, place].append(value)
    pairs = [(v, group) for group in groups.values() for v in group if v.metric == "cycles"]
    found: dict[tuple[object, ...], Cost] = {}
    for value, group in sorted(pairs, key=lambda pair: (not pair[0].own, not pair[0].kernel)):
        cost = _warned_if_sparse(_published_cost(value, group))
        found.setdefault((cost.subject, cost.target, cost.operation, cost.cycles), cost)
    known = [*found.values(), *_summed(), *_records()]
    return [*known, *_from_calibration()]


def _whose(cost: Cost, costs: Sequence[Cost]) -> str:
    """Name the source of a cost, for the line that states its conditions."""
    if cost.ours:
        return f"ringlab, {cost.basis}"
    whose = f"Published in {cost.source}" if cost.basis == PUBLISHED else cost.source or "Reported"
    kin = [other for other in costs if (other.basis, other.source) == (cost.basis, cost.source)]
    alike = [other for other in kin if other.conditions == cost.conditions]
    if len(alike) == len(kin) and cost.source:
        return whose
    # One source has several sets of conditions, so each names its rows, as fully as it must.
    for fields in ["label"], ["label", "subject", "target", "operation"]:
        names = {other: " ".join(getattr(other, field) for field in fields) for other in kin}
        its = distinct(names[other] for other in alike)
        if not any(names[other] in its for other in kin if other not in alike):
            return f"{whose} ({', '.join(f'“{name}”' for name in its)})"
    return f"{whose} ({'; '.join(f'{other.cycles:,} cycles' for other in alike)})"


def conditions(costs: Iterable[Cost]) -> list[str]:
    """A line for each set of conditions, which says whose figures it holds for."""
    costs = list(costs)
    return grouped((_whose(cost, costs), cost.conditions) for cost in costs)
