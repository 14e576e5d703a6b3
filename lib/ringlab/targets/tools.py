"""The programs that ringlab calls: where they are, and how to get those that are missing."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ringlab.errors import BuildError, MissingTool
from ringlab.targets import process


@dataclass(frozen=True)
class Tool:
    """A program that we call. The environment variable `variable` can name another in its place."""

    command: str
    purpose: str
    variable: str
    debian: str
    """Its packages on Debian. `a|b` means the first of the two that this release has."""
    macos: str
    """The whole command that installs it on macOS."""
    fedora: str = ""
    arch: str = ""
    conda: str = ""
    """Its package on conda-forge, for a Linux whose own packages do not serve."""
    preferred: str = ""
    """Another name of the program, which is looked for first."""

    @property
    def install(self) -> str:
        """The command that installs it on this system."""
        if sys.platform == "darwin":
            return self.macos
        if shutil.which("apt-get") and "|" in self.debian:
            return f"sudo apt-get satisfy {shlex.join(self.debian.split())}"
        managers = {
            "apt-get install": self.debian,
            "dnf install": self.fedora,
            "pacman -S": self.arch,
        }
        for manager, packages in managers.items():
            if packages and shutil.which(manager.split()[0]):
                return f"sudo {manager} {packages}"
        if self.conda:
            return f"conda install -c conda-forge {self.conda}  # or `make setup` in the checkout"
        return f"your system's package manager (on Debian, the packages are {self.debian})"

    @property
    def linux_only(self) -> bool:
        return self.macos == _LINUX_ONLY

    def find(self) -> str | None:
        """The program's path, or None. We also look beside Python, so nothing needs activating."""
        own = (str(Path(prefix, "bin")) for prefix in (sys.prefix, sys.base_prefix))
        folders = [os.environ.get("PATH", os.defpath), *own]
        chosen = os.environ.get(self.variable)
        for name in filter(None, [chosen] if chosen else [self.preferred, self.command]):
            if found := shutil.which(name, path=os.pathsep.join(folders)):
                return os.path.abspath(found)
        return None

    def path(self) -> str:
        """The program's path. If it is not found, `MissingTool` says how to install it."""
        found = self.find()
        if found is None:
            other = os.environ.get(self.variable)
            name = f"{other} (from {self.variable})" if other else self.command
            raise self.missing(f"{name}, which {self.purpose}, was not found")
        return found

    def missing(self, cause: str) -> MissingTool:
        return MissingTool(f"{cause}. Install it with: {self.install}")

    def version(self) -> str:
        """The first line that `--version` prints."""
        return _version(self.path())

    def run(self, arguments: Sequence[str], folder: Path) -> None:
        done = process.run([self.path(), *arguments], folder)
        if done.returncode:
            raise BuildError(f"{self.command} failed:\n{(done.stderr or done.stdout).strip()}")


@cache
def _version(path: str) -> str:
    try:
        done = process.run([path, "--version"])
    except OSError as error:
        raise MissingTool(f"{path} is there, but does not run: {error}") from None
    if done.returncode or not done.stdout:
        said = done.stderr.strip() or f"it ends with status {done.returncode}, and names no version"
        raise MissingTool(f"{path} is there, but does not run: {said}")
    return done.stdout.splitlines()[0]


def qemu_user_is_static(release: Path = Path("/etc/debian_version")) -> bool:
    """Whether this is Debian 13 or later, or based on it. Its qemu-user cannot load plugins."""
    return release.exists() and not release.read_text().startswith(("12", "bookworm"))


_LINUX_ONLY = "a Linux container, since it runs on Linux only"

CC = Tool(
    "cc",
    "compiles for this machine",
    "RINGLAB_CC",
    "gcc libc6-dev",
    "xcode-select --install",
    fedora="gcc glibc-static",
    arch="gcc",
)
VALGRIND = Tool(
    "valgrind",
    "traces a kernel for this machine",
    "RINGLAB_VALGRIND",
    "valgrind",
    _LINUX_ONLY,
    # Only Debian's package is known to hold the libraries with which a tool is built.
    conda="valgrind",
)
ARM_CC = Tool(
    "arm-none-eabi-gcc",
    "compiles for the Cortex-M4",
    "RINGLAB_ARM_CC",
    "gcc-arm-none-eabi libnewlib-arm-none-eabi|picolibc-arm-none-eabi",
    # Homebrew's formula arm-none-eabi-gcc has no C library.
    "brew install --cask gcc-arm-embedded",
    fedora="arm-none-eabi-gcc-cs arm-none-eabi-newlib",
    arch="arm-none-eabi-gcc arm-none-eabi-newlib",
)
QEMU_ARM = Tool(
    "qemu-system-arm",
    "emulates the Cortex-M4",
    "RINGLAB_QEMU_ARM",
    "qemu-system-arm",
    "brew install qemu",
    fedora="qemu-system-arm",
    arch="qemu-system-arm",
)
AARCH64_CC = Tool(
    "aarch64-linux-gnu-gcc",
    "compiles for the Cortex-A72",
    "RINGLAB_AARCH64_CC",
    "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
    _LINUX_ONLY,
    arch="aarch64-linux-gnu-gcc",
)
QEMU_AARCH64 = Tool(
    "qemu-aarch64",
    "emulates the Cortex-A72",
    "RINGLAB_QEMU_AARCH64",
    "" if qemu_user_is_static() else "qemu-user",
    _LINUX_ONLY,
    fedora="qemu-user",
    arch="qemu-user",
    conda="qemu-execve-aarch64",
    preferred="qemu-execve-aarch64",
)
AVR_CC = Tool(
    "avr-gcc",
    "compiles for the AVR",
    "RINGLAB_AVR_CC",
    "gcc-avr avr-libc",
    "brew install osx-cross/avr/avr-gcc",
    fedora="avr-gcc avr-libc",
    arch="avr-gcc avr-libc",
)
SIMAVR = Tool(
    "simavr",
    "simulates the AVR",
    "RINGLAB_SIMAVR_PROGRAM",
    "simavr libsimavr-dev",
    "brew install osx-cross/avr/simavr",
)
