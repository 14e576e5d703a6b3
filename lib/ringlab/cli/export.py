"""`ringlab export`."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ringlab.cli.options import add_kernel, kernel, workload
from ringlab.cli.terminal import Result
from ringlab.errors import InputError

SUMMARY = "write a kernel's sources, test vectors and a Makefile that builds libpolymul.a"
EXAMPLE = "ringlab export polymul --ring sntrup761 --target cortex-m4 --small"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a new or empty folder")
    add_kernel(parser)
    parser.add_argument(
        "--force", action="store_true", help="overwrite files of the same names, and keep others"
    )


def run(options: Namespace) -> Result:
    # An unset shell variable must not come to mean the current folder.
    if not options.folder:
        raise InputError("the folder's name is empty; write . for the current one")
    chosen, folder = kernel(options), Path(options.folder)
    files = [path.relative_to(folder).as_posix() for path in chosen.export(folder, options.force)]
    data = {
        "folder": str(folder),
        "kernel": chosen.name,
        "ring": chosen.ring.name,
        "target": chosen.target,
        "small": chosen.small,
        "workload": workload(options).text,
        "files": files,
    }
    lines = [repr(chosen), *(f"  {folder / name}" for name in files)]
    return Result(data, "\n".join([*lines, f"Build it with: make -C {shlex.quote(str(folder))}"]))
