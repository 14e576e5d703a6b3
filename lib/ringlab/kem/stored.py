"""The stored costs of whole KEMs, which `make bench` rewrites."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from ringlab.errors import InputError
from ringlab.kem.scheme import Choice
from ringlab.kernels import stored
from ringlab.resources import DATA
from ringlab.targets.measurement import Measurement

FILE = DATA / "measured" / "kems.csv"
DEFAULT = "default"
"""Stands for the kernel where none was named."""

type Costs = dict[str, Measurement]
"""The cost of each operation, as in `Exchange.costs`."""


@cache
def read(path: Path = FILE) -> dict[tuple[str, Choice], Costs]:
    found: dict[tuple[str, Choice], Costs] = defaultdict(dict)
    for labels, cost in stored.read_lines(path):
        choice = Choice(
            cost.target, None if cost.kernel == DEFAULT else cost.kernel, labels["variant"]
        )
        found[labels["scheme"], choice][labels["operation"]] = cost
    return dict(found)


def write(rows: Mapping[tuple[str, Choice], Costs], path: Path = FILE) -> None:
    lines = (
        ({"scheme": name, "variant": choice.variant, "operation": operation}, cost)
        for (name, choice), costs in rows.items()
        for operation, cost in costs.items()
    )
    stored.write_lines(lines, path, ["scheme", "variant", "operation"])
    read.cache_clear()


def find(name: str, choice: Choice) -> Costs:
    """The stored costs of a build, on the first of NIST's records."""
    if (name, choice) not in read():
        raise InputError(f"no costs are stored for {name} with {choice}; `Kem` can measure them")
    return {key: replace(cost, stored=stored.LABEL) for key, cost in read()[name, choice].items()}
