"""`ringlab compare`."""

from argparse import ArgumentParser, Namespace

from ringlab.cli.terminal import Result

SUMMARY = "set each cost that the papers publish beside our stored figure for it"
EXAMPLE = "ringlab compare --paper ACC21"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--paper", metavar="KEY", help="ABCG20, ACC21, CCHLY23, CDG19 or KPC22 (default: all)"
    )


def run(options: Namespace) -> Result:
    from ringlab.papers.survey import by_table, compare  # Slow to import.

    rows = compare(options.paper)
    return Result([row.as_dict() for row in rows], "\n\n".join(map(repr, by_table(rows))))
