"""Write every figure and table as SVG, PDF, PNG, CSV and LaTeX.

The folder also gets index.html, which shows them all. docs/figures.md
describes the figures, and the files of your own measurements.
"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from ringlab.cli.terminal import CommandOutput, reporting_overlooked

EXAMPLE = "ringlab figures figures --csv mine.csv"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        metavar="DIR",
        help="Write the files into this folder, which must be new or empty.",
    )
    parser.add_argument(
        "--csv",
        metavar="FILE",
        nargs="+",
        action="extend",
        default=[],
        help="Add your own measurements from these files. They need the columns ring, target and "
        "cycles, and may have others, such as label, source, operation, workload, stack and "
        "code.",
    )
    parser.add_argument(
        "--only",
        metavar="WORD",
        nargs="+",
        action="extend",
        default=[],
        help="Write only the figures whose names hold one of these words, such as yours or acc21.",
    )
    parser.add_argument(
        "--force",
        action="store_true",
        help="Write into a folder that has files. Those of the same names are replaced, and the "
        "rest are kept.",
    )
    group = parser.add_argument_group("for a paper")
    group.add_argument(
        "--bare",
        action="store_true",
        help="Leave the titles and notes out of the figures, and write them to caption files.",
    )
    group.add_argument(
        "--cite",
        action="store_true",
        help="Cite each row's source in the LaTeX tables, and write ringlab.bib.",
    )
    group.add_argument(
        "--ratio",
        metavar="LABEL",
        help="Add a column that divides each row's cycles by those of your row with this label.",
    )


def run(options: Namespace) -> CommandOutput:
    # Matplotlib takes a second to load, which the other commands need not spend.
    from tqdm import tqdm

    from ringlab.gallery import collection
    from ringlab.gallery.exhibit import Style

    with reporting_overlooked() as remarks:
        chosen = list(collection.exhibits(options.csv, options.only, options.ratio).values())
    folder = Path(options.folder)
    style = Style(options.bare, options.cite)
    # The figures are drawn on several cores only if no other thread runs, such as tqdm's monitor.
    tqdm.monitor_interval = 0
    with tqdm(desc="Drawing", total=len(chosen), unit="figure", leave=False, disable=None) as bar:
        written = collection.write(
            options.folder, chosen, style, options.force, lambda _: bar.update()
        )
    figures = [
        {"name": one.name, "section": one.section, "title": one.title}
        | {suffix: f"{one.name}.{suffix}" for suffix in style.suffixes}
        for one in chosen
    ]
    data = {
        "folder": str(folder),
        "index": collection.INDEX,
        "figures": figures,
        "files": [path.name for path in written],
        "warnings": remarks,
    }
    sections = Counter(one.section for one in chosen)
    lines = [f"{count:4}  {section}" for section, count in sections.items()]
    heading = "Figures and tables, each as SVG, PDF, PNG, CSV and LaTeX:"
    return CommandOutput(data, "\n".join([heading, *lines, f"Open {folder / collection.INDEX}"]))
