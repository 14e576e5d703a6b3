"""`ringlab doctor`."""

import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass
from importlib import metadata
from typing import Literal

from ringlab.cli import jupyter
from ringlab.cli.terminal import Result
from ringlab.cli.trials import TRIALS, Trial
from ringlab.report import Table
from ringlab.targets import cache, tools
from ringlab.targets.tools import Tool

SUMMARY = "try each tool, and show the command that installs any that fails"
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


def _tried(trial: Trial, failed: Collection[Tool]) -> _Finding:
    tool = trial.tool
    name = "libsimavr" if tool is tools.SIMAVR else tool.command
    lacking = [compiler.command for compiler in trial.compilers if compiler in failed]
    if lacking and tool.find():
        return _Finding(name, "warning", f"it cannot be tried without {' and '.join(lacking)}")
    if failure := trial.failure():
        fix = f"unset {tool.variable}" if os.environ.get(tool.variable) else tool.install
        return _Finding(name, "missing", " ".join(failure.split()), fix)
    # simavr has no option that names its version.
    return _Finding(name, "ok", tool.path() if tool is tools.SIMAVR else tool.version())


def _tools() -> Iterator[_Finding]:
    failed = set[Tool]()
    for trial in TRIALS:
        finding = _tried(trial, failed)
        if finding.status != "ok":
            failed.add(trial.tool)
        yield finding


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
    yield from _tools()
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
