"""The user's rows: beside the others in each ring, and in one table over all their rings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from ringlab.errors import InputError
from ringlab.gallery.exhibit import Exhibit, pages
from ringlab.gallery.likeness import STAGES, layers
from ringlab.gallery.rings import exhibit, grouped, side_by_side, slug, target_name
from ringlab.papers.caveats import distinct
from ringlab.papers.costs import OF_A_RING, OPERATIONS, YOURS, Cost
from ringlab.report import excerpt

SECTION = "Yours"

type _Groups = Mapping[tuple[str, str, str], list[Cost]]


def _elsewhere(found: Sequence[Cost], costs: Sequence[Cost]) -> list[Cost]:
    """The fastest of each basis on each of the other targets."""
    wanted = {(cost.subject, cost.operation) for cost in found}
    others = [c for c in costs if (c.subject, c.operation) in wanted and c.general]
    best = {
        (c.target, c.operation, c.basis): c
        for c in sorted(others, key=lambda c: (not c.warning, -c.cycles))
        if c.basis != YOURS
    }
    return [best[key] for key in sorted(best)]


def _by_ring(groups: _Groups, costs: Sequence[Cost], ratio: str | None) -> Iterator[Exhibit]:
    for place in dict.fromkeys((c.subject, c.target) for c in costs if c.basis == YOURS):
        found = [cost for key, group in groups.items() if key[:2] == place for cost in group]
        if all(cost.basis == YOURS for cost in found):
            found += _elsewhere(found, costs)
        what = ", ".join(distinct(OPERATIONS[cost.operation] for cost in found))
        yield from side_by_side("yours", SECTION, what, found, ratio)


def _other_shape(cost: Cost, own: Cost) -> bool:
    shapes = {(one.rows, one.columns) for one in (cost.workload, own.workload) if one}
    return len(shapes) > 1


def _for_the_user(costs: Sequence[Cost]) -> list[Cost]:
    """Give the rings the user's own names, and drop matrices of shapes that the user lacks."""
    own = [cost for cost in costs if cost.basis == YOURS]
    names = {c.subject: c.given_name for c in reversed(own) if c.operation in OF_A_RING}

    def is_wanted(cost: Cost) -> bool:
        kin = [one for one in own if (one.subject, one.operation) == (cost.subject, "matvec")]
        return cost.operation != "matvec" or not all(_other_shape(cost, one) for one in kin)

    return [
        replace(c, subject=names.get(c.subject) or c.subject) if c.operation in OF_A_RING else c
        for c in filter(is_wanted, costs)
    ]


def _unlikeness(own: Cost, cost: Cost) -> tuple[bool, bool, bool, float]:
    """A key that sorts first the costs most like the user's own, and among those the fastest."""
    other_layers = cost.operation in STAGES and own.layers not in (None, layers(cost))
    narrower = cost.small and own.workload is not None and not own.small
    return other_layers or _other_shape(cost, own), narrower, bool(cost.warning), cost.cycles


def _rivals(group: Sequence[Cost]) -> list[Cost]:
    """The user's rows, and for each the fastest row of each other basis that is like it."""
    yours = [cost for cost in group if cost.basis == YOURS]
    others = [cost for cost in group if cost.basis != YOURS and cost.general]
    kept = list(yours)
    for own in yours:
        for basis in distinct(cost.basis for cost in others):
            candidates = (cost for cost in others if cost.basis == basis)
            kept.append(min(candidates, key=partial(_unlikeness, own)))
    return [cost for cost in group if cost in kept]


def _by_target(groups: _Groups, ratio: str | None) -> Iterator[Exhibit]:
    for target in distinct(key[1] for key in groups):
        found = [
            cost for key, group in groups.items() if key[1] == target for cost in _rivals(group)
        ]
        several = len({cost.subject for cost in found}) > 1
        for end, count, part in pages(found if several else []):
            title = f"Cycles and memory on {target_name(target)}{count}"
            yield exhibit(f"yours-table-{slug(target)}{end}", SECTION, title, part, None, ratio)


def exhibits(costs: Sequence[Cost], ratio: str | None = None) -> Iterator[Exhibit]:
    labels = distinct(cost.label for cost in costs if cost.basis == YOURS)
    if ratio is not None and ratio not in labels:
        known = f"there are {', '.join(map(excerpt, labels))}" if labels else "give a CSV file"
        raise InputError(f"a ratio needs a row of yours with the label {excerpt(ratio)}; {known}")
    costs = _for_the_user(costs)
    groups = {k: g for k, g in grouped(costs).items() if any(cost.basis == YOURS for cost in g)}
    yield from _by_ring(groups, costs, ratio)
    yield from _by_target(groups, ratio)
