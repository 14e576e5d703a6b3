"""The programs that do not come with the environment: their packages, and a trial of each."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ringlab.errors import RinglabError
from ringlab.targets.avr import simulator
from ringlab.targets.cortex_m4.board import MACHINE
from ringlab.targets.tools import (
    AARCH64_CC,
    ARM_CC,
    AVR_CC,
    CC,
    QEMU_AARCH64,
    QEMU_ARM,
    SIMAVR,
    Tool,
)
from setup.common import succeeds

_MANAGERS = {
    "apt-get": "sudo apt-get install",
    "dnf": "sudo dnf install",
    "pacman": "sudo pacman -S",
    "brew": "brew install",
}


@dataclass(frozen=True)
class Need:
    """`packages` goes by package manager; `programs` are paths inside Debian's packages."""

    tool: Tool
    trial: Callable[[str], bool]
    packages: dict[str, str]
    programs: tuple[str, ...] = ()

    def met(self) -> bool:
        path = self.tool.find()
        return path is not None and self.trial(path)

    def advice(self) -> str:
        """The command that installs it here."""
        for manager, packages in self.packages.items():
            if shutil.which(manager):
                return f"{_MANAGERS[manager]} {packages}"
        if sys.platform == "darwin":
            return self.tool.macos
        return f"your system's package manager (on Debian: {self.packages['apt-get']})"


def _links(compiler: str, *flags: str) -> bool:
    """A compiler is often there without its C library."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "trial.c")
        source.write_text("#include <string.h>\nint main(int n, char **v) { return strlen(v[n]); }")
        return succeeds(compiler, *flags, source, "-o", source.with_suffix(""))


def _links_for_cortex_m4(compiler: str) -> bool:
    return _links(compiler, *MACHINE, "-nostartfiles", "-Wl,--entry=main")


def _says(word: bytes, *command: str) -> bool:
    try:
        return word in subprocess.run(command, capture_output=True).stdout
    except OSError:
        return False


def _simulates(simavr: str) -> bool:
    """The program is there, and so is its library with the headers."""
    try:
        return _says(b"atmega1284", simavr, "--list-cores") and simulator.runner().exists()
    except RinglabError:
        return False


def _binutils(prefix: str) -> tuple[str, ...]:
    # The compiler is last: once it is there, so is the rest.
    return tuple(f"usr/bin/{prefix}-{name}" for name in ("ar", "nm", "objdump", "size", "gcc"))


HOST = Need(CC, _links, {"apt-get": "gcc libc6-dev", "dnf": "gcc", "pacman": "gcc"})
CROSS = (
    Need(
        ARM_CC,
        _links_for_cortex_m4,
        {
            "apt-get": "gcc-arm-none-eabi binutils-arm-none-eabi "
            "libnewlib-arm-none-eabi libnewlib-dev",
            "dnf": "arm-none-eabi-gcc-cs arm-none-eabi-newlib",
            "pacman": "arm-none-eabi-gcc arm-none-eabi-newlib",
            # Homebrew's formula arm-none-eabi-gcc has no C library.
            "brew": "--cask gcc-arm-embedded",
        },
        _binutils("arm-none-eabi"),
    ),
    Need(
        QEMU_ARM,
        lambda qemu: _says(b"mps2-an386", qemu, "-M", "help"),
        {
            "apt-get": "qemu-system-arm",
            "dnf": "qemu-system-arm",
            "pacman": "qemu-system-arm",
            "brew": "qemu",
        },
        ("usr/bin/qemu-system-arm",),
    ),
    Need(
        AARCH64_CC,
        lambda compiler: _links(compiler, "-static"),
        {
            "apt-get": "gcc-aarch64-linux-gnu binutils-aarch64-linux-gnu libc6-dev-arm64-cross",
            "pacman": "aarch64-linux-gnu-gcc",
        },
        _binutils("aarch64-linux-gnu"),
    ),
    Need(
        QEMU_AARCH64,
        # The static build of the same program cannot load the meter.
        lambda qemu: _says(b"-plugin", qemu, "-h"),
        {"apt-get": "qemu-user", "dnf": "qemu-user", "pacman": "qemu-user"},
        ("usr/bin/qemu-aarch64", "usr/bin/qemu-x86_64"),
    ),
    Need(
        AVR_CC,
        lambda compiler: _links(compiler, "-mmcu=atmega1284"),
        {
            "apt-get": "gcc-avr binutils-avr avr-libc",
            "dnf": "avr-gcc avr-libc",
            "pacman": "avr-gcc avr-libc",
            "brew": "osx-cross/avr/avr-gcc",
        },
        _binutils("avr"),
    ),
    Need(
        SIMAVR,
        _simulates,
        {"apt-get": "simavr libsimavr-dev libsimavr2", "brew": "osx-cross/avr/simavr"},
        ("usr/bin/simavr",),
    ),
)

CHROMIUM = Tool(
    "chromium",
    "runs the browser tests",
    "RINGLAB_CHROMIUM",
    "chromium",
    "brew install --cask google-chrome",
)
CHROMIUM_ALIASES = (
    "google-chrome",
    "chromium-browser",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
BROWSER = Need(
    CHROMIUM,
    lambda path: succeeds(path, "--version"),
    {
        "apt-get": "chromium",
        "dnf": "chromium",
        "pacman": "chromium",
        "brew": "--cask google-chrome",
    },
    ("usr/lib/chromium/chromium",),
)
