"""`ringlab init`."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ringlab.cli.terminal import Result
from ringlab.errors import InputError

SUMMARY = "copy the notebooks and the manual into a folder of your own, overwriting nothing"
EXAMPLE = "ringlab init course"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a folder; the files that it has are kept")


def run(options: Namespace) -> Result:
    # The other commands need not load the course.
    from ringlab.course import handout

    # An unset shell variable must not come to mean the current folder.
    if not options.folder:
        raise InputError("the folder's name is empty; write . for the current one")
    folder = Path(options.folder)
    is_new = handout.copy_to(folder)
    written = [name for name, new in is_new.items() if new]
    kept = [name for name, new in is_new.items() if not new]
    notebooks, quoted = sum(name.endswith(".ipynb") for name in written), shlex.quote(str(folder))
    lines = [f"Copied to {folder}: notebooks {notebooks}, other files {len(written) - notebooks}."]
    if kept:
        lines.append(f"Already there, and kept: {len(kept)}. Delete a file to get a fresh copy.")
    lines += [
        f"Let JupyterLab show the stored pictures:  jupyter trust {quoted}/*.ipynb",
        f"Open the notebooks:                       jupyter lab {quoted}",
    ]
    return Result({"folder": str(folder), "files": written, "kept": kept}, "\n".join(lines))
