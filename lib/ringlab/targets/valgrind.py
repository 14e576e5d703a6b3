"""Building our own tool for Valgrind, as a program that is linked with Valgrind's core."""

import re
from collections.abc import Mapping
from pathlib import Path

from ringlab.targets import cache
from ringlab.targets.tools import CC, VALGRIND

ENVIRONMENT = {"VALGRIND_LIB": ".", "TMPDIR": "."}
"""With it, Valgrind looks for its tool in the current folder, and leaves files nowhere else."""


def _description() -> Path:
    """valgrind.pc, in which Valgrind says how tools are built."""
    prefix = Path(VALGRIND.path()).resolve().parents[1]
    for folder in "lib*/pkgconfig", "lib/*/pkgconfig":
        for found in prefix.glob(f"{folder}/valgrind.pc"):
            return found
    raise VALGRIND.missing(f"valgrind is in {prefix}, but without the files for building a tool")


def install(name: str, files: Mapping[str, str], folder: Path) -> list[str]:
    """Build a tool into this folder, and return the command that runs a program there under it."""
    description = _description()
    settings = dict(re.findall(r"^(\w+)=(.*)$", description.read_text(), re.M))
    arch, platform = settings["arch"], settings["platform"]
    prefix, libraries = Path(VALGRIND.path()).resolve().parents[1], description.parents[1]
    flags = ["-std=gnu11", "-O2", "-fno-stack-protector", "-fno-builtin", *cache.WARNINGS]
    flags += ["-isystem", str(prefix / "include" / "valgrind")]
    flags += [f"-DVGA_{arch}", "-DVGO_linux", f"-DVGP_{arch}_linux", f"-DVGPV_{arch}_linux_vanilla"]
    flags += ["-static", "-nostdlib", "-u", "_start", "-Wl,--build-id=none"]
    flags += [f"-Wl,-Ttext-segment={settings['valt_load_address']}", f"-L{libraries / 'valgrind'}"]
    flags += [f"-lcoregrind-{platform}", f"-lvex-{platform}", "-lgcc", f"-lgcc-sup-{platform}"]
    # The tool holds a copy of the core, so the cache must tell one version from another.
    files = {**files, "version.txt": VALGRIND.version()}
    (folder / f"{name}-{platform}").symlink_to(cache.build(CC, flags, files, ".tool"))
    return [VALGRIND.path(), f"--tool={name}", "--quiet", "--command-line-only=yes", "--vgdb=no"]
