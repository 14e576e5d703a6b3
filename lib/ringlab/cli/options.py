"""The options that choose a kernel, which most commands share."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from ringlab.errors import InputError
from ringlab.kernels import Kernel, catalogue
from ringlab.prover.proving import TIME_LIMIT
from ringlab.report import excerpt
from ringlab.rings import Ring, Workload
from ringlab.strategies import Strategy, chains

RING_HELP = (
    'Name the ring, as in sntrup761, or give q and the polynomial modulus, as in "4591, x^761-x-1".'
)
_USES = {
    "transformed": "These operands arrive already transformed: a, b or ab.",
    "reused": "This operand, a or b, is used many times, so its transform is not counted.",
}


def add_target(parser: ArgumentParser) -> None:
    choices = ", ".join(catalogue.TARGETS)
    parser.add_argument(
        "--target",
        metavar="T",
        default="host",
        help=f"Build and run the code for this processor: {choices}. The default is host, which "
        "is this machine. The others are emulated.",
    )


def add_proof_time(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--proof-time",
        metavar="SECONDS",
        type=float,
        default=TIME_LIMIT,
        help=f"Give up the proof after this much processor time. The default is {TIME_LIMIT}, and "
        "0 skips the proof.",
    )


def add_workload(parser: ArgumentParser, shape: bool = True, uses: Iterable[str] = ()) -> None:
    """Add the options that describe the operands. `uses` may name "transformed" and "reused"."""
    group = parser.add_argument_group("the operands")
    group.add_argument(
        "--small",
        action="store_true",
        help="Promise that every coefficient of the second operand is -1, 0 or 1 modulo q. Some "
        "kernels need this.",
    )
    for side, which in ("a", "first"), ("b", "second"):
        group.add_argument(
            f"--{side}-range",
            metavar="LOW..HIGH",
            help=f"Promise that the {which} operand's coefficients lie in this range modulo q. A "
            "single number such as 2 stands for -2..2.",
        )
        group.add_argument(
            f"--{side}-weight",
            metavar="W",
            help=f"Promise that at most W of the {which} operand's coefficients are not zero.",
        )
    parser.set_defaults(shape=None, transformed=None, reused=None)
    if shape:
        group.add_argument(
            "--shape",
            metavar="RxC",
            help="Multiply a matrix of polynomials, with R rows and C columns, by a vector.",
        )
    for use in uses:
        group.add_argument(f"--{use}", metavar="X", help=_USES[use])


def workload(options: Namespace) -> Workload:
    weights = {"a_weight": options.a_weight, "b_weight": options.b_weight}
    uses = {"shape": options.shape, "transformed": options.transformed, "reused": options.reused}
    given = Workload(options.a_range, options.b_range, **weights, **uses)
    return Workload.of(given, options.small)


def add_kernel(parser: ArgumentParser, ring_required: bool = True, shape: bool = True) -> None:
    parser.add_argument("--ring", metavar="R", required=ring_required, help=RING_HELP)
    parser.add_argument(
        "--kernel",
        metavar="K",
        help="Use this kernel, which is a name that `ringlab kernels` lists or a strategy file. "
        "The default is the fastest that suits the operands, or else a planned one.",
    )
    add_target(parser)
    add_workload(parser, shape, _USES if shape else ())


def _is_file(name: str, ring: Ring) -> bool:
    """Whether --kernel names a file. A kernel's name has no dot or slash, and takes precedence."""
    names = {catalogue.PLANNED, *(named.name for named in catalogue.serving(ring))}
    return name not in names and (any(sign in name for sign in "./") or os.path.isfile(name))


def _from_file(file: str, wanted: Strategy, target: str) -> Kernel:
    """The kernel of a saved chain, which is built and proved again for the wanted operands."""
    saved = Strategy.load(file)
    if saved.ring != wanted.ring:
        raise InputError(
            f"{file} is for {excerpt(saved.ring.name)}, not {excerpt(wanted.ring.name)}"
        )
    if saved.small and not wanted.small:
        raise InputError(
            f"{file} is exact only for a ternary second operand; promise one with --small"
        )
    try:
        strategy = chains.follow(wanted, saved.chain)
    except InputError as error:
        if saved.workload == wanted.workload:
            raise
        raise InputError(
            f"{file} was made for the workload “{saved.workload.text}”, and the options ask for "
            f"“{wanted.workload.text}”: {error}"
        ) from None
    strategy.verify()
    return Kernel(strategy, target)


def kernel(options: Namespace) -> Kernel:
    """The chosen kernel. Nothing is compiled yet."""
    if options.kernel and _is_file(options.kernel, Ring(options.ring)):
        return _from_file(options.kernel, Strategy(options.ring, workload(options)), options.target)
    return Kernel.named(options.ring, options.kernel, options.target, workload(options))
