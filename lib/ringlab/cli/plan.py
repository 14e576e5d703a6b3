"""Search for the fastest kernel for any ring.

It proves and measures the most promising strategies, and says why the other
tricks do not apply. docs/planning.md describes the search.
"""

from argparse import ArgumentParser, Namespace

from ringlab.cli.options import RING_HELP, add_target, add_workload, workload
from ringlab.cli.terminal import CommandOutput
from ringlab.planner import plan
from ringlab.strategies.saved import check_writable

EXAMPLE = 'ringlab plan --ring "7681, x^500-x-1" --target cortex-m4 --save mine.strategy'


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--ring", metavar="R", required=True, help=RING_HELP)
    add_target(parser)
    add_workload(parser, uses=["reused"])
    parser.add_argument(
        "--ram",
        metavar="BYTES",
        type=int,
        help="Accept only kernels whose stack and static data fit in this many bytes.",
    )
    parser.add_argument(
        "--code",
        metavar="BYTES",
        type=int,
        help="Accept only kernels whose code and tables fit in this many bytes.",
    )
    parser.add_argument(
        "--save",
        metavar="FILE",
        help="Write the best strategy to this file, which other commands take as --kernel FILE.",
    )


def run(options: Namespace) -> CommandOutput:
    if options.save is not None:
        check_writable(options.save)
    found = plan(
        options.ring, options.target, workload(options), ram=options.ram, code=options.code
    )
    if options.save is not None:
        found.save(options.save)
    return CommandOutput(found.as_dict(), repr(found))
