"""List the kernels, for one ring or for all the named ones.

Equal rings have the same kernels however they are spelt. Without --ring, each
named ring is listed once, under its first name, so sntrup761 stands for
ntrulpr761 too. The cycles are stored figures. In the JSON, default and
default_small mark the kernel that is chosen without and with --small.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from ringlab.cli.options import RING_HELP
from ringlab.cli.terminal import CommandOutput
from ringlab.kernels import Kernel, catalogue, stored
from ringlab.report import Table
from ringlab.rings import Ring
from ringlab.strategies.named.cdg19 import PRODUCT_FORM

EXAMPLE = "ringlab kernels --ring sntrup761 --target cortex-m4"

_NOTE = """\
small: needs --small. tuned: has the target's own code, not only portable C.
default: when it is used without --kernel. cycles: stored, not measured now."""


def configure(parser: ArgumentParser) -> None:
    choices = ", ".join(catalogue.TARGETS)
    parser.add_argument("--ring", metavar="R", help=RING_HELP)
    parser.add_argument(
        "--target", metavar="T", help=f"List only the kernels for this target: {choices}."
    )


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
    """The row with its two columns on the default merged into one."""
    when = {(True, True): "always", (True, False): "without --small", (False, True): "with --small"}
    shown = row | {"default": when.get((row["default"], row["default_small"]))}
    return {key: value for key, value in shown.items() if key != "default_small"}


def run(options: Namespace) -> CommandOutput:
    rings = dict.fromkeys(map(Ring, Ring.names() if options.ring is None else [options.ring]))
    targets = catalogue.TARGETS if options.target is None else [options.target]
    rows = [
        row
        for ring in rings
        for target in map(catalogue.checked_target, targets)
        for row in _rows(ring, target)
    ]
    return CommandOutput(rows, Table(map(_for_people, rows), note=_NOTE))
