"""What goes into the environment after conda-forge's packages."""

from __future__ import annotations

import json
from pathlib import Path

from setup import conda
from setup.common import PREFIX, PYTHON, ROOT, Stamp, remove, run, say

_PIP = PYTHON, "-I", "-m", "pip", "install", "-q", "--root-user-action=ignore"


def _site() -> Path:
    return next(PREFIX.glob("lib/python3.*/site-packages/pip")).parent


def ringlab() -> None:
    """Editable, so that .conda/bin/ringlab and the notebooks run the checkout's code."""
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    stamp = Stamp(PREFIX, "ringlab", project, *conda.contents(PREFIX))
    if stamp.holds() and (PREFIX / "bin" / "ringlab").exists():
        return
    say("installing ringlab")
    stamp.clear()
    # pip cannot replace what an interrupted pip left.
    for record in _site().glob("ringlab-*.dist-info"):
        remove(record)
    run(*_PIP, "--no-deps", "--no-index", "--no-build-isolation", "--editable", ROOT)
    stamp.write()


def from_pypi(package: str, purpose: str) -> None:
    """Into a folder of its own, where it cannot overwrite a conda package."""
    stamp, folder = Stamp(PREFIX, package, str(_site().resolve())), PREFIX / package
    if stamp.holds():
        return
    say(f"installing {package}, {purpose}")
    stamp.clear()
    remove(folder)
    run(*_PIP, "--target", folder, package)
    (_site() / f"{package}.pth").write_text(f"{folder}\n", encoding="utf-8")
    stamp.write()


def lab_settings() -> None:
    """Links from a notebook open the manual rendered, and no news prompt covers the page."""
    settings = {
        "@jupyterlab/docmanager-extension:plugin": {
            "defaultViewers": {"markdown": "Markdown Preview"}
        },
        "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
    }
    folder = PREFIX / "share" / "jupyter" / "lab" / "settings" / "overrides.d"
    stamp = Stamp(PREFIX, "lab", json.dumps(settings))
    if not stamp.holds():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "ringlab.json").write_text(json.dumps(settings))
        stamp.write()
