"""Whether a Jupyter from outside this environment can start its Sage kernel, and making it so.

Sage's own kernel description says plain `python`, which each Jupyter takes to mean its own.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from ringlab.errors import MissingTool

NAME = "sagemath"


def description() -> Path | None:
    """This environment's kernel.json for Sage."""
    paths = (
        Path(prefix, "share/jupyter/kernels", NAME, "kernel.json")
        for prefix in (sys.prefix, sys.base_prefix)
    )
    return next((path for path in paths if path.is_file()), None)


def _is_ours(program: str) -> bool:
    ours = Path(sys.prefix, "bin").resolve()
    path = Path(program)
    return path.is_absolute() and ours in (path.parent.resolve(), path.resolve().parent)


def _launcher(jupyter: str) -> str | None:
    """The program with which that Jupyter would start the Sage kernel."""
    try:
        command = [jupyter, "kernelspec", "list", "--json"]
        listed = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, timeout=20)
        return str(json.loads(listed.stdout)["kernelspecs"][NAME]["spec"]["argv"][0])
    except (OSError, subprocess.TimeoutExpired, ValueError, LookupError, TypeError):
        return None


def trouble() -> str | None:
    """What keeps the first `jupyter` on PATH from running the notebooks, if anything."""
    found = shutil.which("jupyter")
    if found is None or _is_ours(os.path.abspath(found)):
        return None
    launcher = _launcher(found)
    if launcher and _is_ours(launcher) and os.path.exists(launcher):
        return None
    cause = (
        f"would start the Sage kernel with {launcher}, not with this environment's Python"
        if launcher
        else "does not find the Sage kernel"
    )
    return f"{found} is from outside this environment, and {cause}"


def register() -> Path:
    """Describe the Sage kernel, by its full path, to every Jupyter of this user."""
    source = description()
    if source is None:
        raise MissingTool("this environment has no Sage kernel; run `make` in ringlab's folder")
    from jupyter_core.paths import jupyter_data_dir

    kernel = json.loads(source.read_text(encoding="utf-8"))
    kernel["argv"][0] = sys.executable
    programs = os.pathsep.join([str(Path(sys.prefix, "bin")), "${PATH}"])
    kernel["env"] = {"PATH": programs, "CONDA_PREFIX": sys.base_prefix}
    path = Path(jupyter_data_dir(), "kernels", NAME, "kernel.json")
    text = json.dumps(kernel, indent=2) + "\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.parent.is_symlink():
        # A link leads into another Sage's own files, which are not ours to change.
        raise MissingTool(f"{path.parent} is a link to another Sage kernel; remove it first")
    if path.exists() and path.read_bytes() != text.encode():
        path.replace(path.with_suffix(".json.old"))
    path.write_text(text, encoding="utf-8")
    return path
