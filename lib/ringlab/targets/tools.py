"""The programs that ringlab calls: where they are, and how to get those that are missing."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ringlab.errors import BuildError, MissingTool
from ringlab.targets import process


@dataclass(frozen=True)
class Tool:
    """A program. The environment variable `variable` can name another one in its place."""

    command: str
    purpose: str
    variable: str
    debian: str
    macos: str

    @property
    def install(self) -> str:
        """The command that installs it on this system."""
        return self.macos if sys.platform == "darwin" else f"sudo apt-get install {self.debian}"

    @property
    def linux_only(self) -> bool:
        return self.macos == _LINUX_ONLY

    def find(self) -> str | None:
        """Its path. The environment's own folder is searched too, so nothing needs activating."""
        own = (str(Path(prefix, "bin")) for prefix in (sys.prefix, sys.base_prefix))
        folders = [os.environ.get("PATH", os.defpath), *own]
        name = os.environ.get(self.variable) or self.command
        found = shutil.which(name, path=os.pathsep.join(folders))
        return found and os.path.abspath(found)

    def path(self) -> str:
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
        done = subprocess.run([path, "--version"], capture_output=True, text=True, check=True)
        return done.stdout.splitlines()[0]
    except (OSError, subprocess.CalledProcessError, IndexError) as error:
        raise MissingTool(f"{path} is there, but does not run: {error}") from None


_LINUX_ONLY = "a Linux container, since QEMU runs Linux programs on Linux only"

CC = Tool(
    "cc", "compiles for this machine", "RINGLAB_CC", "gcc libc6-dev", "xcode-select --install"
)
ARM_CC = Tool(
    "arm-none-eabi-gcc",
    "compiles for the Cortex-M4",
    "RINGLAB_ARM_CC",
    "gcc-arm-none-eabi libnewlib-arm-none-eabi",
    "brew install --cask gcc-arm-embedded",
)
QEMU_ARM = Tool(
    "qemu-system-arm",
    "emulates the Cortex-M4",
    "RINGLAB_QEMU_ARM",
    "qemu-system-arm",
    "brew install qemu",
)
AARCH64_CC = Tool(
    "aarch64-linux-gnu-gcc",
    "compiles for the Cortex-A72",
    "RINGLAB_AARCH64_CC",
    "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
    _LINUX_ONLY,
)
QEMU_AARCH64 = Tool(
    "qemu-aarch64", "emulates the Cortex-A72", "RINGLAB_QEMU_AARCH64", "qemu-user", _LINUX_ONLY
)
VALGRIND = Tool(
    "valgrind", "traces a kernel for this machine", "RINGLAB_VALGRIND", "valgrind", _LINUX_ONLY
)
AVR_CC = Tool(
    "avr-gcc",
    "compiles for the AVR",
    "RINGLAB_AVR_CC",
    "gcc-avr avr-libc",
    "brew install osx-cross/avr/avr-gcc",
)
SIMAVR = Tool(
    "simavr",
    "comes with the library that simulates the AVR",
    "RINGLAB_SIMAVR_PROGRAM",
    "simavr libsimavr-dev",
    "brew install osx-cross/avr/simavr",
)
# `check` traces a host kernel on Linux only.
_TRACER = [VALGRIND] if sys.platform == "linux" else []
TOOLS = CC, *_TRACER, ARM_CC, QEMU_ARM, AARCH64_CC, QEMU_AARCH64, AVR_CC
"""Those that `ringlab doctor` looks for."""
