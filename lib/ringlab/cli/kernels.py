"""`ringlab kernels`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from ringlab.cli.options import RING_HELP
from ringlab.cli.terminal import Result
from ringlab.kernels import Kernel, catalogue, stored
from ringlab.report import Table
from ringlab.rings import Ring
from ringlab.strategies.named.cdg19 import PRODUCT_FORM

SUMMARY = "list the kernels, for one ring or for all the named ones"
EXAMPLE = "ringlab kernels --ring sntrup761 --target cortex-m4"

_NOTE = """\
small: needs --small. tuned: has the target's own code, not only portable C.
default: when it is used without --kernel. cycles: stored, not measured now."""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--ring", metavar="R", help=RING_HELP)
    parser.add_argument("--target", metavar="T", help=" or ".join(catalogue.TARGETS))


def _rows(ring: Ring, target: str) -> Iterator[dict[str, Any]]:
    default, default_small = (catalogue.default_name(ring, target, s) for s in (False, True))
    kernels: list[tuple[str, bool, bool | None, str]] = [
        (named.name, named.small, catalogue.is_tuned(named.name, ring, target), named.source)
        for named in catalogue.serving(ring)
    ]
    if ring in PRODUCT_FORM.weights:
        sparse = Kernel.named(ring, PRODUCT_FORM.name, target)
        kernels.append((PRODUCT_FORM.name, False, sparse.tuned, PRODUCT_FORM.source))
    if catalogue.PLANNED in (default, default_small):
        kernels.append((catalogue.PLANNED, False, None, "the winner of `ringlab plan`"))
    for name, small, tuned, source in kernels:
        figures = stored.find(name, ring, target, small)
        yield {
            "name": name,
            "ring": ring.name,
            "target": target,
            "small": small,
            "tuned": tuned,
            "default": name == default,
            "default_small": name == default_small,
            "cycles": figures.cycles if figures else None,
            "basis": figures.basis if figures else None,
            "source": source,
        }


def _for_people(row: dict[str, Any]) -> dict[str, Any]:
    when = [None, "without --small", "with --small", "always"]
    shown = row | {"default": when[row["default"] + 2 * row["default_small"]]}
    return {key: value for key, value in shown.items() if key != "default_small"}


def run(options: Namespace) -> Result:
    rings = dict.fromkeys(map(Ring, Ring.names() if options.ring is None else [options.ring]))
    targets = catalogue.TARGETS if options.target is None else [options.target]
    rows = [
        row
        for ring in rings
        for target in map(catalogue.checked_target, targets)
        for row in _rows(ring, target)
    ]
    return Result(rows, Table(map(_for_people, rows), note=_NOTE))
