"""Try each compiler and emulator, and show how to install any that fails.

It also looks for SageMath, JupyterLab, the Sage kernel and the cache folder.
It warns if the first jupyter on PATH comes from elsewhere and cannot start
this environment's Sage kernel. The exit status is 2 if a program is missing or
fails its trial.
"""

import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass
from importlib import metadata
from typing import Literal

from ringlab.cli import jupyter
from ringlab.cli.terminal import CommandOutput
from ringlab.cli.trials import TRIALS, ToolTrial
from ringlab.report import Table
from ringlab.targets import cache, tools
from ringlab.targets.tools import Tool

EXAMPLE = "ringlab doctor"


@dataclass(frozen=True)
class _Row:
    name: str
    status: Literal["ok", "warning", "missing"]
    detail: str
    """The version or the place, or what is wrong."""
    fix: str | None = None


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--register-kernel",
        action="store_true",
        help="Let every Jupyter of yours start this environment's Sage kernel. This writes "
        "kernels/sagemath/kernel.json in your Jupyter data folder, and keeps an earlier one "
        "as kernel.json.old. Delete the file to undo it.",
    )


def _tried(trial: ToolTrial, failed: Collection[Tool]) -> _Row:
    tool = trial.tool
    name = "libsimavr" if tool is tools.SIMAVR else tool.command
    lacking = [compiler.command for compiler in trial.compilers if compiler in failed]
    if lacking and tool.find():
        return _Row(name, "warning", f"it cannot be tried without {' and '.join(lacking)}")
    if failure := trial.failure():
        fix = f"unset {tool.variable}" if os.environ.get(tool.variable) else tool.install
        return _Row(name, "missing", " ".join(failure.split()), fix)
    # simavr has no option that names its version.
    return _Row(name, "ok", tool.path() if tool is tools.SIMAVR else tool.version())


def _tools() -> Iterator[_Row]:
    failed = set[Tool]()
    for trial in TRIALS:
        row = _tried(trial, failed)
        if row.status != "ok":
            failed.add(trial.tool)
        yield row


def _from_conda(name: str, found: str | None, package: str) -> _Row:
    if found:
        return _Row(name, "ok", found)
    fix = f"conda install -c conda-forge {package}  # or `make` in ringlab's folder"
    return _Row(name, "missing", "not in this environment; the notebooks need it", fix)


def _version(*distributions: str) -> str | None:
    """The version of the first that is installed. Importing Sage to ask it would take seconds."""
    found = (d.version for name in distributions for d in metadata.distributions(name=name))
    return next(found, None)


def _cache() -> _Row:
    folder = cache.folder()
    if folder != cache.wanted().absolute():
        detail = "cannot be written, so every run compiles afresh"
        return _Row("cache folder", "warning", detail, "export RINGLAB_CACHE=/a/writable/folder")
    return _Row("cache folder", "ok", str(folder))


def _rows() -> Iterator[_Row]:
    yield from _tools()
    yield _from_conda("SageMath", _version("sagemath", "sagemath-standard"), "sagelib")
    yield _from_conda("JupyterLab", _version("jupyterlab"), "jupyterlab")
    kernel = jupyter.description()
    yield _from_conda("Sage kernel", str(kernel.parent) if kernel else None, "sagelib")
    trouble = jupyter.trouble() if kernel else None
    if trouble:
        fix = shlex.join([sys.executable, "-m", "ringlab", "doctor", "--register-kernel"])
        yield _Row("jupyter on PATH", "warning", trouble, fix)
    yield _cache()


def run(options: Namespace) -> CommandOutput:
    title = f"Wrote {jupyter.register()}" if options.register_kernel else ""
    rows = list(_rows())
    table = Table(
        ({"part": row.name, "status": row.status, "detail": row.detail} for row in rows),
        title,
        "".join(f"\nTo mend {row.name}: {row.fix}" for row in rows if row.fix),
    )
    missing = any(row.status == "missing" for row in rows)
    return CommandOutput([asdict(row) for row in rows], table, 2 if missing else 0)
