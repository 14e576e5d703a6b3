"""The system's own packages, where we are allowed to install them."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress

from setup.common import SetupError, run, say, succeeds


def may_use_apt() -> bool:
    """As root, or by a sudo that the user asked for and that wants no password."""
    if not shutil.which("apt-get"):
        return False
    asked = os.environ.get("RINGLAB_SUDO") == "1"
    return os.geteuid() == 0 or (asked and succeeds("sudo", "-n", "true"))


def apt_install(packages: Sequence[str]) -> None:
    say(f"installing {' '.join(packages)} with apt-get")
    root = ["sudo", "-n"] * (os.geteuid() != 0) + ["env", "DEBIAN_FRONTEND=noninteractive"]
    apt = [*root, "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300", "-o", "Acquire::Retries=3"]
    # apt-get refuses to work after an interrupted installation until this has run.
    succeeds(*root, "dpkg", "--configure", "--pending")
    # One dead source among several makes this fail, and need not matter.
    with suppress(SetupError):
        run(*apt, "update")
    run(*apt, "install", "--fix-broken", "--no-remove", "--no-install-recommends", *packages)
