"""The options that choose a kernel, which most commands share."""

import os
from argparse import ArgumentParser, Namespace

from ringlab.errors import InputError
from ringlab.kernels import Kernel, catalogue
from ringlab.report import excerpt
from ringlab.rings import Ring
from ringlab.strategies import Strategy, chains

RING_HELP = 'a name such as sntrup761, or text such as "4591, x^761-x-1"'


def add_target(parser: ArgumentParser) -> None:
    choices = ", ".join(catalogue.TARGETS)
    parser.add_argument("--target", metavar="T", default="host", help=f"{choices} (default: host)")


def add_kernel(parser: ArgumentParser, ring_required: bool = True) -> None:
    parser.add_argument("--ring", metavar="R", required=ring_required, help=RING_HELP)
    parser.add_argument(
        "--kernel",
        "--strategy",
        metavar="K",
        help="one that `ringlab kernels` lists, or a strategy file (default: the fastest)",
    )
    add_target(parser)
    parser.add_argument(
        "--small", action="store_true", help="promise that the second operand is -1, 0 or 1 mod q"
    )


def _is_file(name: str, ring: Ring) -> bool:
    """A kernel's name has no dot and no slash, and comes before a file of that name."""
    names = {catalogue.PLANNED, *(named.name for named in catalogue.serving(ring))}
    return name not in names and (any(sign in name for sign in "./") or os.path.isfile(name))


def _from_file(file: str, wanted: Strategy, target: str) -> Kernel:
    saved = Strategy.load(file)
    if saved.ring != wanted.ring:
        raise InputError(
            f"{file} is for {excerpt(saved.ring.name)}, not {excerpt(wanted.ring.name)}"
        )
    if saved.small and not wanted.small:
        raise InputError(
            f"{file} is exact only for a ternary second operand; promise one with --small"
        )
    strategy = chains.follow(wanted, saved.chain)
    strategy.verify()
    return Kernel(strategy, target)


def kernel(options: Namespace) -> Kernel:
    """The chosen kernel. Nothing is compiled yet."""
    if options.kernel and _is_file(options.kernel, Ring(options.ring)):
        return _from_file(options.kernel, Strategy(options.ring, options.small), options.target)
    return Kernel.named(options.ring, options.kernel, options.target, options.small)
