"""`ringlab doctor`."""

import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from importlib import metadata
from typing import Literal

from ringlab.cli import jupyter
from ringlab.cli.terminal import Result
from ringlab.errors import MissingTool, RinglabError
from ringlab.report import Table
from ringlab.targets import cache, tools
from ringlab.targets.avr import simulator

SUMMARY = "show what is installed, and the command that installs what is not"
EXAMPLE = "ringlab doctor"


@dataclass(frozen=True)
class _Finding:
    name: str
    status: Literal["ok", "warning", "missing"]
    detail: str
    """The version or the place, or what is wrong."""
    fix: str | None = None


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--register-kernel",
        action="store_true",
        help="first let every Jupyter of this user start this environment's Sage kernel",
    )


def _tool(tool: tools.Tool) -> _Finding:
    try:
        return _Finding(tool.command, "ok", tool.version())
    except MissingTool as error:
        fix = f"unset {tool.variable}" if os.environ.get(tool.variable) else tool.install
        return _Finding(tool.command, "missing", str(error).partition(". Install")[0], fix)


def _simulator() -> _Finding:
    try:
        simulator.runner()
    except RinglabError as error:
        cause = str(error).partition(". Install")[0]
        return _Finding("libsimavr", "missing", cause, tools.SIMAVR.install)
    return _Finding("libsimavr", "ok", "the AVR runner builds with it")


def _from_conda(name: str, found: str | None, package: str) -> _Finding:
    if found:
        return _Finding(name, "ok", found)
    fix = f"conda install -c conda-forge {package}  # or `make` in ringlab's folder"
    return _Finding(name, "missing", "not in this environment; the notebooks need it", fix)


def _version(*distributions: str) -> str | None:
    """Read from the package's records, since importing Sage takes seconds."""
    found = (d.version for name in distributions for d in metadata.distributions(name=name))
    return next(found, None)


def _cache() -> _Finding:
    folder = cache.folder()
    if folder != cache.wanted().absolute():
        detail = "cannot be written, so every run compiles afresh"
        return _Finding(
            "cache folder", "warning", detail, "export RINGLAB_CACHE=/a/writable/folder"
        )
    return _Finding("cache folder", "ok", str(folder))


def _findings() -> Iterator[_Finding]:
    yield from map(_tool, tools.TOOLS)
    yield _simulator()
    yield _from_conda("SageMath", _version("sagemath", "sagemath-standard"), "sagelib")
    yield _from_conda("JupyterLab", _version("jupyterlab"), "jupyterlab")
    kernel = jupyter.description()
    yield _from_conda("Sage kernel", str(kernel.parent) if kernel else None, "sagelib")
    if kernel and (trouble := jupyter.trouble()):
        fix = shlex.join([sys.executable, "-m", "ringlab", "doctor", "--register-kernel"])
        yield _Finding("jupyter on PATH", "warning", trouble, fix)
    yield _cache()


def run(options: Namespace) -> Result:
    title = f"Wrote {jupyter.register()}" if options.register_kernel else ""
    findings = list(_findings())
    table = Table(
        ({"part": f.name, "status": f.status, "detail": f.detail} for f in findings),
        title,
        "".join(f"\nTo mend {f.name}: {f.fix}" for f in findings if f.fix),
    )
    missing = any(finding.status == "missing" for finding in findings)
    return Result([asdict(finding) for finding in findings], table, 2 if missing else 0)
