"""The options that choose a kernel, which most commands share."""

from argparse import ArgumentParser, Namespace

from ringlab.kernels import Kernel, catalogue

RING_HELP = 'a name such as sntrup761, or text such as "4591, x^761-x-1"'


def add_target(parser: ArgumentParser) -> None:
    choices = ", ".join(catalogue.TARGETS)
    parser.add_argument("--target", metavar="T", default="host", help=f"{choices} (default: host)")


def add_kernel(parser: ArgumentParser, ring_required: bool = True) -> None:
    parser.add_argument("--ring", metavar="R", required=ring_required, help=RING_HELP)
    parser.add_argument(
        "--kernel", metavar="K", help="one that `ringlab kernels` lists (default: the fastest)"
    )
    add_target(parser)
    parser.add_argument(
        "--small", action="store_true", help="promise that the second operand is -1, 0 or 1 mod q"
    )


def kernel(options: Namespace) -> Kernel:
    """The chosen kernel. Nothing is compiled yet."""
    return Kernel.named(options.ring, options.kernel, options.target, options.small)
