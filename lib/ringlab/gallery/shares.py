"""Where the cycles of each paper's KEMs go, in our builds of them."""

from collections.abc import Iterator, Mapping
from functools import partial

from ringlab.figures.kems import share_notes, shares_of, where_cycles_go
from ringlab.gallery.exhibit import Exhibit, fixed, pages
from ringlab.kem import stored
from ringlab.kem.scheme import Choice
from ringlab.papers.costs import OF_A_KEM, TARGET_NAMES, conditions_of, subject_of, target_of
from ringlab.papers.records import published
from ringlab.targets.measurement import Measurement

_SCHEMES_ON_A_PAGE = 5


def _exhibit(name: str, section: str, title: str, costs: Mapping[str, Measurement]) -> Exhibit:
    split = {label: shares_of(cost) for label, cost in costs.items()}
    parts = dict.fromkeys(part for found in split.values() for part in found)
    rows = [
        {"operation": label, "basis": cost.basis, "cycles": cost.cycles}
        | {f"{part}, %": fixed(100 * split[label].get(part, 0), 1) for part in parts}
        | {"conditions": conditions_of(cost)}
        for label, cost in costs.items()
    ]
    notes = share_notes(costs)
    return Exhibit(name, section, title, rows, notes, partial(where_cycles_go, name, title, costs))


def exhibits(paper: str) -> Iterator[Exhibit]:
    """The paper's own KEMs on its processor, with our default kernels."""
    own = [v for v in published(paper) if v.own and v.operation in OF_A_KEM]
    wanted = {(value.scheme, target_of(value.conditions.processor)) for value in own}
    builds = [
        (name, choice)
        for name, choice in stored.read()
        if (subject_of(name), choice.target) in wanted and choice == Choice(choice.target)
    ]
    for end, count, part in pages(builds, _SCHEMES_ON_A_PAGE):
        costs = {
            f"{name} {operation}": stored.find(name, choice)[operation]
            for name, choice in part
            for operation in OF_A_KEM
        }
        target = TARGET_NAMES[part[0][1].target]
        title = f"Where the cycles go: ringlab's builds of {paper}'s KEMs on the {target}{count}"
        yield _exhibit(f"{paper.lower()}-kem-shares{end}", paper, title, costs)
