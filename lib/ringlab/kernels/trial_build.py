"""Try an export in a temporary folder, before any of it reaches the user's."""

import os
import subprocess
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path

from ringlab import folders
from ringlab.errors import BuildError, Fault, MissingTool
from ringlab.kernels.catalogue import TARGETS
from ringlab.targets import process
from ringlab.targets.tools import Tool

MAKE = Tool("make", "builds an exported folder", "RINGLAB_MAKE", "make", "xcode-select --install")

_SECONDS = 1200
_REFUSED = "Nothing was exported"


class Unchecked(UserWarning):
    """An export was written without one of its checks, because a tool is missing."""


def _warn(what: str, missing: MissingTool) -> None:
    warnings.warn(f"Not checked: {what}. {missing}", Unchecked, stacklevel=2)


def _make(goal: str, folder: Path) -> str | None:
    """Run `make` for this goal, and give what it says if it fails, or None if it succeeds."""
    # The options of a `make` that runs ringlab, such as -i or -n, could hide a failure.
    environment = {**os.environ, "MAKEFLAGS": "", "GNUMAKEFLAGS": ""}
    with process.started([MAKE.path(), goal], folder, environment) as running:
        try:
            return process.errors(folder) if running.wait(_SECONDS) else None
        except subprocess.TimeoutExpired:
            return f"`make {goal}` did not end in {_SECONDS} seconds."


def library(target: str, files: Mapping[str, str], archive: str) -> None:
    """Build these files with their own Makefile, and run them on their test vectors."""
    compiler, emulator = TARGETS[target].compiler, TARGETS[target].standalone.emulator
    try:
        compiler.path()
        MAKE.path()
    except MissingTool as missing:
        _warn("that the sources build, and that they pass their test vectors", missing)
        return
    with tempfile.TemporaryDirectory(prefix="ringlab-export-") as name:
        folder = Path(name)
        folders.write(folder, files, force=False)
        said = _make(archive, folder)
        if said is not None:
            raise BuildError(f"{_REFUSED}, since the sources do not build:\n{said}")
        try:
            if emulator:
                emulator.path()
        except MissingTool as missing:
            _warn("that the sources, which build, pass their test vectors", missing)
            return
        said = _make("check", folder)
        if said is not None:
            raise Fault(f"{_REFUSED}, since the sources fail their test vectors:\n{said}")


def header(target: str, name: str, text: str) -> None:
    """Compile a header that stands alone."""
    compiler, flags = TARGETS[target].compiler, TARGETS[target].flags
    with tempfile.TemporaryDirectory(prefix="ringlab-export-") as folder:
        Path(folder, name).write_text(text, encoding="utf-8")
        try:
            compiler.run([*flags, "-fsyntax-only", name], Path(folder))
        except MissingTool as missing:
            _warn(f"that {name} compiles", missing)
        except BuildError as error:
            raise BuildError(f"{_REFUSED}, since {error}") from None
