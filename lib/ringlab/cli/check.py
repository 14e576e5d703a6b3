"""`ringlab check`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ringlab.cli.options import RING_HELP, add_proof_time, add_target, add_workload, workload
from ringlab.cli.terminal import Result
from ringlab.judge import check
from ringlab.judge.checking import FLAGS, TIMEOUT

SUMMARY = "prove your own kernel, in C or assembly, or name its faults"
EXAMPLE = """ringlab check mul.c base.S --ring kyber768 --target cortex-m4 --flags "-Os -DLAZY"
  ringlab check ntt.S zetas.c --ring kyber768 --transform "ntt(x, zetas)" --input-range 0..3328"""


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
        "--flags", action="append", help=f"for the compiler, in place of {FLAGS}; may be repeated"
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=float,
        default=TIMEOUT,
        help=f"how long one call may take (default: {TIMEOUT})",
    )
    add_proof_time(parser)
    parser.add_argument("--save-input", metavar="FILE", help="write a failing input to this file")
    parser.add_argument("--replay", metavar="FILE", help="also try the input that is saved there")
    _add_function(parser)
    add_workload(parser)


def _add_function(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "the function",
        'A CALL is a name, or a call such as "ntt(x, zetas)" or "mul(c, a, int8_t *b, 3329)".',
    )
    group.add_argument("--function", metavar="CALL", help="a whole product (default: polymul)")
    group.add_argument("--transform", metavar="CALL", help="a transform, up to order and scale")
    group.add_argument("--base-product", metavar="CALL", help="a product of transformed values")
    group.add_argument(
        "--input-range", metavar="LOW..HIGH", help="of words that arrive unreduced or unsigned"
    )
    group.add_argument("--output-range", metavar="LOW..HIGH", help="where lazy results must lie")


def run(options: Namespace) -> Result:
    verdict = check(
        options.files,
        options.ring,
        options.target,
        workload(options),
        flags=" ".join(options.flags or [FLAGS]),
        timeout=options.timeout,
        function=options.function,
        transform=options.transform,
        base_product=options.base_product,
        input_range=options.input_range,
        output_range=options.output_range,
        replay=options.replay,
        proof_time=options.proof_time,
    )
    if options.save_input is not None and not verdict.sound:
        verdict.save_input(options.save_input)
    return Result(verdict.as_dict(), verdict, 0 if verdict.sound else 1)
