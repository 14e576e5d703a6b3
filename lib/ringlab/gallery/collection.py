"""Which exhibits there are, and writing them to a folder."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from ringlab import folders
from ringlab.errors import InputError
from ringlab.figures import typeface
from ringlab.files.sheet import plain
from ringlab.files.text import File
from ringlab.gallery import latex, overview, papers, rings, shares, yours
from ringlab.gallery.exhibit import Exhibit, Style
from ringlab.gallery.index import IndexEntry, entries_of, entry, index
from ringlab.papers.costs import Cost, our_costs, published_costs
from ringlab.papers.records import references
from ringlab.papers.yours import read_measurements
from ringlab.report import excerpt
from ringlab.targets import process

INDEX, DOCUMENT, BIBLIOGRAPHY = "index.html", "all.tex", "ringlab.bib"

type Files = File | Iterable[File]


def all_costs(csv: Files = ()) -> list[Cost]:
    """The costs in the user's files, the papers' and our stored ones."""
    paths = [csv] if isinstance(csv, str | os.PathLike) else dict.fromkeys(csv)
    yours = [cost for path in paths for cost in read_measurements(path)]
    # RISC-V and risc v are one processor, under its first spelling.
    spelt: dict[str, str] = {}
    yours = [replace(c, target=spelt.setdefault(plain(c.target), c.target)) for c in yours]
    return [*yours, *published_costs(), *our_costs()]


def exhibits(
    csv: Files = (), only: str | Iterable[str] = (), ratio: str | None = None
) -> dict[str, Exhibit]:
    """The figures and tables by name: all, or those whose names hold a word of `only`.

    `csv` names files of your own measurements. With `ratio`, the label of one of your rows, your
    figures gain a column of each row's cycles over that row's.

        one = exhibits(only="overview")["overview"]
        one.picture()
        one.table
    """
    costs = all_costs(csv)
    found = [*yours.exhibits(costs, ratio), *overview.exhibits(costs), *rings.products(costs)]
    found += rings.memory(costs)
    for paper in references():
        found += [*papers.exhibits(paper), *shares.exhibits(paper)]
    words = [word.lower() for word in ([only] if isinstance(only, str) else only)]
    for word in words:
        if not any(word in one.name for one in found):
            starts = ", ".join(dict.fromkeys(one.name.partition("-")[0] for one in found))
            raise InputError(f"no figure has {excerpt(word)} in its name; they start with {starts}")
    return {one.name: one for one in found if any(word in one.name for word in words or [""])}


def _become_worker() -> None:
    """Set up a worker process, which leaves Ctrl-C to its parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    process.become_worker()


def _drawn(chosen: Sequence[Exhibit], style: Style) -> Iterator[dict[str, bytes]]:
    """Yield each exhibit's files, drawn on several cores where forking is safe.

    The other ways to start a process would run the user's script again.
    """
    alone = sys.platform == "linux" and threading.active_count() == 1
    workers = min(len(os.sched_getaffinity(0)), len(chosen) // 4, 8) if alone else 1
    files = partial(Exhibit.files, style=style)
    if workers < 2:
        yield from map(files, chosen)
        return
    typeface.basic()
    with ProcessPoolExecutor(workers, get_context("fork"), _become_worker) as pool:
        yield from pool.map(files, chosen)


def _listed(folder: Path) -> list[IndexEntry]:
    """The entries of the folder's existing index whose files are still there."""
    page = folder / INDEX
    found = entries_of(page.read_bytes()) if page.is_file() else []
    return [one for one in found if (folder / f"{one.name}.tex").is_file()]


def write(
    folder: File,
    chosen: Sequence[Exhibit],
    style: Style,
    force: bool = False,
    progress: Callable[[int], object] = int,
) -> list[Path]:
    """Draw all the exhibits, and only then write their files, so that a failure changes nothing.

    `progress` is called with the number drawn so far. The index and the LaTeX document keep the
    exhibits of an earlier run.
    """
    # An unset variable must not come to mean the current folder.
    if folder == "":
        raise InputError("the folder's name is empty; write . for the current one")
    names = [f"{one.name}.{suffix}" for one in chosen for suffix in style.suffixes]
    folders.prepare(Path(folder), [*names, DOCUMENT, INDEX, BIBLIOGRAPHY], force)
    files: dict[str, str | bytes] = {}
    for done, drawn in enumerate(_drawn(chosen, style), 1):
        files |= drawn
        progress(done)
    entries = {x.name: x for x in [*_listed(Path(folder)), *(entry(one, style) for one in chosen)]}
    if style.cite:
        files[BIBLIOGRAPHY] = latex.bibliography(references().values())
    cites = style.cite or Path(folder, BIBLIOGRAPHY).is_file()
    files |= {DOCUMENT: latex.document(entries, cites), INDEX: index(list(entries.values()))}
    return folders.write(Path(folder), files, force)


def write_figures(
    folder: File,
    csv: Files = (),
    force: bool = False,
    only: str | Iterable[str] = (),
    *,
    bare: bool = False,
    cite: bool = False,
    ratio: str | None = None,
) -> list[Path]:
    """Write every figure and table as SVG, PDF, PNG, CSV and LaTeX, and return the paths.

    The arguments are the options of `ringlab figures`. A folder that has files is refused, unless
    `force` is set. Then files of the same names are replaced, and all others stay.

    A long figure comes in parts, whose names end in -1, -2 and so on. If the name of your ring or
    processor has other signs than letters, digits, spaces and hyphens, its files get six
    hexadecimal digits that keep them apart.

    Labels are never read as markup. In CSV, text that starts like a formula gets an apostrophe in
    front. A letter that pdflatex cannot set is spelt like [U+4E2D] in LaTeX, and also in PDF and
    PNG if no installed font has it.
    """
    return write(folder, list(exhibits(csv, only, ratio).values()), Style(bare, cite), force)
