"""Set each cost that the papers publish beside our stored figure for it.

Nothing is measured afresh. docs/published-data.md says where the figures come
from.
"""

from argparse import ArgumentParser, Namespace

from ringlab.cli.terminal import CommandOutput

EXAMPLE = "ringlab compare --paper ACC21"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--paper",
        metavar="KEY",
        help="Show only this paper: ABCG20, ACC21, CCHLY23, CDG19 or KPC22.",
    )


def run(options: Namespace) -> CommandOutput:
    from ringlab.papers.survey import by_table, compare  # Slow to import.

    rows = compare(options.paper)
    return CommandOutput([row.as_dict() for row in rows], "\n\n".join(map(repr, by_table(rows))))
