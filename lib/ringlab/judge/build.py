"""Compiling the user's code, and linking it with a driver."""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path

from ringlab.errors import BuildError, InputError
from ringlab.judge.sources import Sources
from ringlab.targets import process
from ringlab.targets.elf import Elf
from ringlab.targets.tools import Tool

_LONGEST_MESSAGE = 6000


class Build:
    """It lives in the folder `work`. The compiler runs in the user's, where their -I points."""

    def __init__(
        self,
        compiler: Tool,
        flags: Sequence[str],
        link: Sequence[str],
        sources: Sources,
        symbol: str,
        work: Path,
    ) -> None:
        self.compiler, self.flags, self.work, self.sources = compiler, list(flags), work, sources
        options = [f"-I{sources.header.parent}"]
        for folder in map(str, sources.folders):
            options += ["-iquote", folder, "-Xassembler", f"-I{folder}"]
        # Line numbers change no instruction, and fat objects keep their sizes readable.
        options += ["-gdwarf-2", *["-ffat-lto-objects"] * any("-flto" in flag for flag in flags)]
        self.objects = [work / f"{i}-{unit.stem}.o" for i, unit in enumerate(sources.units)]
        self.warnings = "\n".join(
            self._compile("-c", _operand(unit), *options, "-o", str(built))
            for unit, built in zip(sources.units, self.objects, strict=True)
        ).strip()
        # The driver comes first, so that the kernel's static data has nothing of ours behind it.
        link = [word for word in link if not (word.startswith("--specs") and word in flags)]
        link += [*map(str, self.objects), "-lm", f"-Wl,--require-defined={symbol}"]
        try:
            self._compile(*link, "-o", str(work / "program"))
        except BuildError as error:
            if "required symbol" not in str(error):
                raise
            raise InputError(self._missing(symbol)) from None
        self.elf = Elf(work / "program")

    def shortened(self, text: str) -> str:
        """Without the folders that mean nothing to the user."""
        text = re.sub(rf"{re.escape(str(self.work))}/(\d+[/-]|include/)?", "", text).strip()
        return re.sub(r"^/\S*/(ld): ", r"\1: ", text, flags=re.M)

    def _compile(self, *arguments: str) -> str:
        done = process.run([self.compiler.path(), *arguments, *self.flags])
        said = self.shortened(done.stderr)
        said = said[:_LONGEST_MESSAGE] + " …" * (len(said) > _LONGEST_MESSAGE)
        if done.returncode:
            raise BuildError(f"{self.compiler.command} failed:\n{said}")
        return said

    def _missing(self, symbol: str) -> str:
        names = {one.name for path in self.objects for one in Elf(path).symbols}
        hint = f"It must not be `static`, and assembly needs `.global {symbol}`."
        if symbol not in names and (close := difflib.get_close_matches(symbol, names, n=1)):
            hint = f"They have {close[0]}."
        return f"the sources define no global function named {symbol}. {hint}"


def _operand(path: Path) -> str:
    """So that no file's name reads as an option."""
    return f"./{path}" if str(path)[0] in "-@" else str(path)
