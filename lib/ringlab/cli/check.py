"""`ringlab check`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ringlab.cli.options import RING_HELP, add_target
from ringlab.cli.terminal import Result
from ringlab.judge import check
from ringlab.judge.checking import FLAGS, TIMEOUT

SUMMARY = "judge your own polymul, in C or assembly, and name its faults"
EXAMPLE = """ringlab check mul.c base.S --ring kyber768 --target cortex-m4 --flags "-Os -DLAZY"
  ringlab check ntt.S --ring kyber768 --target cortex-m4 --transform ntt"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        type=Path,
        help='.c, .s or .S files; they may include "polymul.h" and headers beside them',
    )
    parser.add_argument("--ring", metavar="R", required=True, help=RING_HELP)
    add_target(parser)
    parser.add_argument(
        "--small", action="store_true", help="try only a second operand of -1, 0, 1"
    )
    parser.add_argument(
        "--flags", action="append", help=f"for the compiler, in place of {FLAGS}; may be repeated"
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=float,
        default=TIMEOUT,
        help=f"how long one call may take (default: {TIMEOUT})",
    )
    parser.add_argument(
        "--transform",
        metavar="NAME",
        help="judge NAME(out, in), or NAME(x) in place, as a transform, up to order and scale",
    )


def run(options: Namespace) -> Result:
    verdict = check(
        options.files,
        options.ring,
        options.target,
        small=options.small,
        flags=" ".join(options.flags or [FLAGS]),
        timeout=options.timeout,
        transform=options.transform,
    )
    return Result(verdict.as_dict(), verdict, 0 if verdict.sound else 1)
