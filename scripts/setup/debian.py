"""Debian's or Ubuntu's packages without root: downloaded, and unpacked into a folder."""

import os
import shlex
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from setup.common import PREFIX, SCRATCH, SetupError, remove, run, say


def unpack(packages: Sequence[str], tree: Path) -> None:
    """The packages, and whichever of their dependencies apt finds missing on this system."""
    # The compiler looks for newlib's headers in its own tree, even if the system has them.
    packages = [*packages, *["libnewlib-dev"] * ("libnewlib-arm-none-eabi" in packages)]
    say(f"unpacking {' '.join(packages)} into {tree}")
    lists = SCRATCH / "apt"
    (lists / "partial").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as cache:
        Path(cache, "archives", "partial").mkdir(parents=True)
        settings = f"Dir::State::Lists={lists}", f"Dir::Cache={cache}", "Debug::NoLocking=1"
        apt = ["apt-get", "-qq", *(f"-o{setting}" for setting in settings)]
        # One dead source among several makes this fail, and need not matter.
        with suppress(SetupError):
            run(*apt, "update")
        run(*apt, "install", "--download-only", "--reinstall", "--no-install-recommends", *packages)
        remove(tree)
        tree.mkdir(parents=True)
        for archive in sorted(Path(cache, "archives").glob("*.deb")):
            run("dpkg", "-x", archive, tree)
    # newlib's installation script would have made these two links.
    target = tree / "usr" / "lib" / "arm-none-eabi"
    if (target / "newlib").is_dir():
        for name, real in ("lib", "newlib"), ("include", "../../include/newlib"):
            if not os.path.lexists(target / name):
                (target / name).symlink_to(real)


def libraries(tree: Path) -> list[Path]:
    """The folders of an unpacked tree that hold shared libraries."""
    found = [*tree.glob("lib/*-linux-*/**/*.so*"), *tree.glob("usr/lib/*-linux-*/**/*.so*")]
    return sorted({library.parent for library in found})


def as_prefix(tree: Path, prefix: Path) -> None:
    """Offer an unpacked library to a compiler, as PREFIX/include and PREFIX/lib."""
    remove(prefix)
    prefix.mkdir(parents=True)
    (prefix / "include").symlink_to(tree / "usr" / "include")
    (prefix / "lib").symlink_to(next(tree.glob("usr/lib/*-linux-*")))


def wrap(name: str, program: Path, folders: Sequence[Path] = ()) -> None:
    """Make a program callable as .conda/bin/NAME, with its libraries in these folders."""
    lines = ["#!/bin/sh"]
    if folders:
        path = shlex.quote(os.pathsep.join(map(str, folders)))
        lines.append(f'export LD_LIBRARY_PATH={path}"${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}"')
    lines.append(f'exec {shlex.quote(str(program))} "$@"\n')
    draft = PREFIX / "bin" / f".{name}.new"
    draft.write_text("\n".join(lines), encoding="utf-8")
    draft.chmod(0o755)
    draft.replace(PREFIX / "bin" / name)
