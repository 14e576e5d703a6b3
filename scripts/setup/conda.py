"""Packages from conda-forge, by whichever installer is there."""

from __future__ import annotations

import os
import re
import shutil
import sys
from pathlib import Path

from setup import system
from setup.common import SCRATCH, SetupError, Stamp, remove, run, say, succeeds

_RINGLAB = '- pip: ["--editable ."]'


def requirements(text: str) -> list[str]:
    """The conda packages in an environment.yml. No YAML parser is installed yet."""
    lines = [line.split("#")[0].rstrip() for line in text.splitlines()]
    found = []
    for line in filter(None, lines[lines.index("dependencies:") + 1 :]):
        if line[0].isalpha():
            break
        if line.strip() == _RINGLAB:
            continue
        item = re.fullmatch(r"""\s*- +(["']?)([^:"']+)\1""", line)
        if item is None:
            raise SetupError(f"environment.yml: expected a conda-forge package: {line.strip()}")
        found.append(item[2])
    return sorted(found)


def installer() -> str:
    """The path of micromamba, mamba or conda, or else "rattler"."""
    chosen = os.environ.get("RINGLAB_INSTALLER")
    if chosen == "rattler":
        return chosen
    # Where these tools are shell functions, only the variables say where they are.
    usual = "micromamba", "mamba", os.environ.get("MAMBA_EXE"), "conda", os.environ.get("CONDA_EXE")
    for name in filter(None, [chosen] if chosen else usual):
        found = shutil.which(name)
        # A version manager's shim can be there without its program.
        if found and succeeds(found, "--version"):
            return found
    if chosen:
        raise SetupError(f"{chosen} (from RINGLAB_INSTALLER) was not found, or does not run")
    return "rattler"


def _pip() -> str:
    """A Python that has pip."""
    pythons = [sys.executable, shutil.which("python3") or sys.executable]
    for python in pythons:
        if succeeds(python, "-m", "pip", "--version"):
            return python
    if not succeeds(sys.executable, "-c", "import ensurepip"):
        if not system.may_use_apt():
            raise SetupError(
                "there is no micromamba, mamba or conda, and python3 has neither pip nor venv to "
                "fetch py-rattler with. Install micromamba, or pip (on Debian and Ubuntu: "
                "sudo apt-get install python3-pip)."
            )
        system.apt_install(["python3-venv"])
    run(sys.executable, "-m", "venv", "--clear", SCRATCH / "venv")
    return str(SCRATCH / "venv" / "bin" / "python")


def _install(prefix: Path, packages: list[str]) -> None:
    tool = installer()
    say(f"installing {prefix} from conda-forge with {Path(tool).name}")
    if tool == "rattler":
        python, library = _pip(), SCRATCH / "rattler"
        remove(library)
        options = "-q", "--only-binary=:all:", "-t", library
        run(python, "-m", "pip", "install", *options, "py-rattler", PIP_ROOT_USER_ACTION="ignore")
        script = Path(__file__).with_name("with_rattler.py")
        run(python, script, prefix, *packages, PYTHONPATH=str(library))
    else:
        verb = "install" if (prefix / "conda-meta").exists() else "create"
        run(tool, verb, "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", *packages)


def contents(prefix: Path) -> list[str]:
    """The installed packages, with their versions."""
    return sorted(record.stem for record in prefix.glob("conda-meta/*.json"))


def provide(prefix: Path, packages: list[str]) -> None:
    """Create, update or mend an environment."""
    whole, current = Stamp(prefix, "whole", str(prefix)), Stamp(prefix, "packages", *packages)
    # Half-installed files cannot be told from good ones, and a moved environment has its old path
    # built in. Both are made anew, which the installer's cache makes quick.
    if not (whole.holds() and (prefix / "bin").is_dir()):
        if prefix.is_symlink():
            raise SetupError(f"{prefix} must be made anew, but is a link. Remove the link.")
        whole.clear()
        remove(prefix)
    elif current.holds():
        return
    before = contents(prefix)
    whole.clear()
    try:
        _install(prefix, packages)
    except SetupError as error:
        # An update that could not begin, for want of a network say, must not cost a good one.
        if before and before == contents(prefix) and not error.killed:
            whole.write()
        raise
    current.write()
    whole.write()
