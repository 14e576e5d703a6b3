"""Test your own kernel, in C or assembly, and try to prove it for all inputs.

The report names each fault, with an input that shows it. A kernel with no
fault is measured, and compared with our best. The exit status is 1 if a fault
was found. It is 0 otherwise, even if the proof did not finish, so a script
that needs a proof should read proof.status in the JSON.

docs/checking.md describes what the function must do, and the faults.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ringlab.cli.options import RING_HELP, add_proof_time, add_target, add_workload, workload
from ringlab.cli.terminal import CommandOutput
from ringlab.judge import check
from ringlab.judge.checking import FLAGS, TIMEOUT

EXAMPLE = """ringlab check mul.c base.S --ring kyber768 --target cortex-m4 --flags "-Os -DLAZY"
  ringlab check ntt.S zetas.c --ring kyber768 --transform "ntt(x, zetas)" --input-range 0..3328"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        type=Path,
        help='These are your .c, .s, .S and .h files. They may include "polymul.h" and any '
        "header beside them. Write ./-a.c for a name that starts with a dash.",
    )
    parser.add_argument("--ring", metavar="R", required=True, help=RING_HELP)
    add_target(parser)
    parser.add_argument(
        "--flags",
        action="append",
        help=f"Compile with these flags in place of {FLAGS}. They follow the target's own flags, "
        "and the option may be repeated.",
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=float,
        default=TIMEOUT,
        help=f"Report a hang if one call takes longer than this. The default is {TIMEOUT}.",
    )
    add_proof_time(parser)
    parser.add_argument(
        "--save-input",
        metavar="FILE",
        help="If a fault is found, write an input that shows it to this file, as JSON.",
    )
    parser.add_argument(
        "--replay",
        metavar="FILE",
        help="Also try the input that --save-input wrote to this file, and report it first.",
    )
    _add_function(parser)
    add_workload(parser)


def _add_function(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "the function",
        'A CALL is a name, or a call such as "ntt(x, zetas)" or "mul(c, a, b, 3329)".',
    )
    group.add_argument(
        "--function", metavar="CALL", help="Check this whole product. The default is polymul."
    )
    group.add_argument(
        "--transform",
        metavar="CALL",
        help="Check this forward or inverse transform, which may have any order and scale.",
    )
    group.add_argument(
        "--base-product", metavar="CALL", help="Check this product of two transformed values."
    )
    group.add_argument(
        "--input-range",
        metavar="LOW..HIGH",
        help="The operands' words may be any integers in this range, such as 0..3328. By default "
        "they are centred, or in 0..q-1 for even q or an unsigned type.",
    )
    group.add_argument(
        "--output-range",
        metavar="LOW..HIGH",
        help="The results must lie in this range. Give it if they are not fully reduced.",
    )


def run(options: Namespace) -> CommandOutput:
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
    return CommandOutput(verdict.as_dict(), verdict, 0 if verdict.sound else 1)
