"""Which exhibits there are, and writing them to a folder."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

from ringlab import folders
from ringlab.errors import InputError
from ringlab.figures import typeface
from ringlab.files.sheet import plain
from ringlab.files.text import File
from ringlab.gallery import latex, overview, papers, rings, shares
from ringlab.gallery.exhibit import FORMATS, Exhibit
from ringlab.gallery.index import index
from ringlab.papers.costs import Cost, our_costs, published_costs
from ringlab.papers.records import references
from ringlab.papers.yours import read_measurements
from ringlab.report import excerpt
from ringlab.targets import process

INDEX, DOCUMENT = "index.html", "all.tex"

type Files = File | Iterable[File]


def all_costs(csv: Files = ()) -> list[Cost]:
    """The costs in the user's files, the papers' and our stored ones."""
    paths = [csv] if isinstance(csv, str | os.PathLike) else dict.fromkeys(csv)
    yours = [cost for path in paths for cost in read_measurements(path)]
    # RISC-V and risc v are one processor, under its first spelling.
    spelt: dict[str, str] = {}
    yours = [replace(c, target=spelt.setdefault(plain(c.target), c.target)) for c in yours]
    return [*yours, *published_costs(), *our_costs()]


def exhibits(csv: Files = (), only: str | Iterable[str] = ()) -> dict[str, Exhibit]:
    """By name, in the order of the index: all, or those whose names hold a word of `only`."""
    costs = all_costs(csv)
    found = [*rings.yours(costs), *overview.exhibits(costs), *rings.products(costs)]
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
    """Ctrl-C is the parent's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    process.become_worker()


def _drawn(chosen: Sequence[Exhibit]) -> Iterator[dict[str, bytes]]:
    """On several cores where forking is safe. Other ways to start would rerun a user's script."""
    alone = sys.platform == "linux" and threading.active_count() == 1
    workers = min(len(os.sched_getaffinity(0)), len(chosen) // 4, 8) if alone else 1
    if workers < 2:
        yield from map(Exhibit.files, chosen)
        return
    typeface.basic()
    with ProcessPoolExecutor(workers, get_context("fork"), _become_worker) as pool:
        yield from pool.map(Exhibit.files, chosen)


def write(
    folder: File,
    chosen: Sequence[Exhibit],
    force: bool = False,
    progress: Callable[[int], object] = int,
) -> list[Path]:
    """Draw them all, and only then write. `progress` hears how many are drawn."""
    # An unset variable must not come to mean the current folder.
    if folder == "":
        raise InputError("the folder's name is empty; write . for the current one")
    names = [f"{one.name}.{suffix}" for one in chosen for suffix in FORMATS]
    folders.prepare(Path(folder), [*names, DOCUMENT, INDEX], force)
    files: dict[str, str | bytes] = {}
    for done, drawn in enumerate(_drawn(chosen), 1):
        files |= drawn
        progress(done)
    files |= {DOCUMENT: latex.document(one.name for one in chosen), INDEX: index(chosen)}
    return folders.write(Path(folder), files, force)


def write_figures(
    folder: File, csv: Files = (), force: bool = False, only: str | Iterable[str] = ()
) -> list[Path]:
    """Write every figure and table as SVG, PDF, PNG, CSV and LaTeX, with index.html.

    `csv` names files of your own measurements. A folder that has files is refused, unless `force`.
    """
    return write(folder, list(exhibits(csv, only).values()), force)
