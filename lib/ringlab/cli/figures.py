"""`ringlab figures`."""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from ringlab.cli.terminal import Result

SUMMARY = "write every figure and table as SVG, PDF, PNG, CSV and LaTeX, with an index page"
EXAMPLE = "ringlab figures figures --csv mine.csv"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a new or empty folder")
    parser.add_argument(
        "--csv",
        metavar="FILE",
        nargs="+",
        action="extend",
        default=[],
        help="your own measurements, in the columns ring, target and cycles; "
        "label, source, operation, workload, stack, code and others are optional",
    )
    parser.add_argument(
        "--only",
        metavar="WORD",
        nargs="+",
        action="extend",
        default=[],
        help="only the figures with such a word in their names, such as yours or acc21",
    )
    parser.add_argument(
        "--force", action="store_true", help="overwrite files of the same names, and keep others"
    )
    group = parser.add_argument_group("for a paper")
    group.add_argument(
        "--bare", action="store_true", help="leave titles and notes to caption files"
    )
    group.add_argument(
        "--cite", action="store_true", help="cite each row's source in LaTeX, and write ringlab.bib"
    )
    group.add_argument(
        "--ratio", metavar="LABEL", help="add a column: cycles over those of your row LABEL"
    )


def run(options: Namespace) -> Result:
    # Matplotlib takes a second to load, which the other commands need not spend.
    from ringlab.files.text import Overlooked
    from ringlab.gallery import collection
    from ringlab.gallery.exhibit import Style

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", Overlooked)
        chosen = list(collection.exhibits(options.csv, options.only, options.ratio).values())
    remarks = [str(one.message) for one in caught if one.category is Overlooked]
    for remark in remarks:
        print(f"ringlab: {remark}", file=sys.stderr)

    def progress(done: int) -> None:
        if sys.stderr.isatty():
            end = "\n" if done == len(chosen) else "\r"
            print(f"Drawn: {done} of {len(chosen)}", end=end, file=sys.stderr)

    folder, style = Path(options.folder), Style(options.bare, options.cite)
    written = collection.write(options.folder, chosen, style, options.force, progress)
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
    return Result(data, "\n".join([heading, *lines, f"Open {folder / collection.INDEX}"]))
