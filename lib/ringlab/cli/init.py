"""Copy the notebooks and the manual into a folder of your own.

The sources that they link to come along, and the homework does not. Nothing is
overwritten, so a second run only fills the gaps.
"""

import shlex
from argparse import ArgumentParser, Namespace

from ringlab import folders
from ringlab.cli.terminal import CommandOutput

EXAMPLE = "ringlab init course"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        metavar="DIR",
        help="Copy the course into this folder. Any files that it has are kept.",
    )


def run(options: Namespace) -> CommandOutput:
    # The other commands need not load the course.
    from ringlab.course import handout

    folder = folders.named(options.folder)
    is_new = handout.copy_to(folder)
    written = [name for name, new in is_new.items() if new]
    kept = [name for name, new in is_new.items() if not new]
    notebooks = sum(name.endswith(".ipynb") for name in written)
    quoted = shlex.quote(str(folder))
    lines = [f"Copied to {folder}: notebooks {notebooks}, other files {len(written) - notebooks}."]
    if kept:
        lines.append(f"Already there, and kept: {len(kept)}. Delete a file to get a fresh copy.")
    lines += [
        f"Let JupyterLab show the stored pictures:  jupyter trust {quoted}/*.ipynb",
        f"Open the notebooks:                       jupyter lab {quoted}",
    ]
    return CommandOutput({"folder": str(folder), "files": written, "kept": kept}, "\n".join(lines))
