"""The programs that do not come with the environment, and what the set-up must know of each."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from ringlab.cli.trials import TRIALS, ToolTrial
from ringlab.targets import tools
from ringlab.targets.tools import Tool


@dataclass(frozen=True)
class Need:
    trial: ToolTrial
    programs: tuple[str, ...] = ()
    """Their paths inside Debian's packages, for unpacking those without root."""
    dependencies: tuple[str, ...] = ()
    """Packages that must be unpacked beside the tool's own, even if the system has them."""

    @property
    def tool(self) -> Tool:
        return self.trial.tool


def _compiler(prefix: str) -> tuple[str, ...]:
    # The compiler is last: once it is there, so is the rest.
    return tuple(f"usr/bin/{prefix}-{name}" for name in ("ar", "nm", "objdump", "size", "gcc"))


_TRIAL = {trial.tool: trial for trial in TRIALS}
HOST = Need(_TRIAL[tools.CC])
OTHERS = (
    Need(_TRIAL[tools.VALGRIND]),
    Need(_TRIAL[tools.ARM_CC], _compiler("arm-none-eabi"), ("binutils-arm-none-eabi",)),
    Need(_TRIAL[tools.QEMU_ARM], ("usr/bin/qemu-system-arm",)),
    Need(_TRIAL[tools.AARCH64_CC], _compiler("aarch64-linux-gnu"), ("binutils-aarch64-linux-gnu",)),
    Need(_TRIAL[tools.QEMU_AARCH64], ("usr/bin/qemu-aarch64", "usr/bin/qemu-x86_64")),
    Need(_TRIAL[tools.AVR_CC], _compiler("avr"), ("binutils-avr",)),
    Need(_TRIAL[tools.SIMAVR], ("usr/bin/simavr",), ("libsimavr2",)),
)

CHROMIUM = Tool(
    "chromium",
    "runs the browser tests",
    "RINGLAB_CHROMIUM",
    "chromium",
    "brew install --cask google-chrome",
    fedora="chromium",
    arch="chromium",
)
CHROMIUM_ALIASES = (
    "google-chrome",
    "chromium-browser",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


def _names_its_version() -> None:
    """The stub that Ubuntu has in place of Chromium does not."""
    CHROMIUM.run(["--version"], Path())


BROWSER = Need(ToolTrial(CHROMIUM, _names_its_version), ("usr/lib/chromium/chromium",))

PDFLATEX = Tool(
    "pdflatex",
    "typesets the tables in the tests",
    "RINGLAB_PDFLATEX",
    "texlive-latex-recommended",
    "brew install --cask mactex-no-gui",
    fedora="texlive-collection-latexrecommended",
    arch="texlive-latexrecommended",
)


def _sets_a_table() -> None:
    document = r"\documentclass{article}\usepackage{booktabs,graphicx}\stop"
    with tempfile.TemporaryDirectory() as folder:
        PDFLATEX.run(["-halt-on-error", "-interaction=nonstopmode", document], Path(folder))


TEX = Need(ToolTrial(PDFLATEX, _sets_a_table))
