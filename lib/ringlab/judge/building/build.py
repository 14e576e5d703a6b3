"""Compiling the user's code, and linking it with a driver."""

import difflib
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from ringlab.errors import BuildError, InputError
from ringlab.judge.building.sources import UserSources
from ringlab.judge.contract.call import FunctionCall
from ringlab.targets import process
from ringlab.targets.elf import Elf
from ringlab.targets.tools import Tool

_LONGEST_MESSAGE = 6000
_MOST_NAMES = 20


class _Symbol(NamedTuple):
    name: str
    code: bool
    public: bool
    assembly: bool


def _defined(built: Path, assembly: bool) -> Iterator[_Symbol]:
    """The functions, labels and data that an object file defines."""
    with built.open("rb") as stream:
        file = ELFFile(stream)
        sections = list(file.iter_sections())
        for table in file.iter_sections("SHT_SYMTAB"):
            for one in table.iter_symbols():
                info, at = one["st_info"], one["st_shndx"]
                flags = sections[at]["sh_flags"] if isinstance(at, int) else 0
                if flags & SH_FLAGS.SHF_ALLOC and re.match(r"[A-Za-z_]", one.name):
                    code = bool(flags & SH_FLAGS.SHF_EXECINSTR) and info["type"] != "STT_OBJECT"
                    yield _Symbol(one.name, code, info["bind"] != "STB_LOCAL", assembly)


class Build:
    """The user's sources, compiled and linked into the program `elf` in the folder `work`.

    `link` holds the driver's object file and the linker's options. The compiler runs in the current
    folder, so that the user's relative -I paths work. It raises `BuildError` if the compiler fails.
    """

    def __init__(
        self,
        compiler: Tool,
        flags: Sequence[str],
        link: Sequence[str],
        sources: UserSources,
        call: FunctionCall,
        work: Path,
    ) -> None:
        self.compiler, self.flags, self.work, self.sources = compiler, list(flags), work, sources
        self.call = call
        options = self._options = [f"-I{sources.include}"]
        for folder in map(str, sources.folders):
            options += ["-iquote", folder, "-Xassembler", f"-I{folder}"]
        # Debugging information gives line numbers and prototypes, and changes no instruction.
        options.append("-gdwarf-2")
        if any("-flto" in flag for flag in flags):
            # Otherwise the object files hold no machine code, whose size we report.
            options.append("-ffat-lto-objects")
        self.objects = [work / f"{i}-{unit.stem}.o" for i, unit in enumerate(sources.units)]
        self.warnings = "\n".join(
            self._compile("-c", _as_argument(unit), *options, "-o", str(built))
            for unit, built in zip(sources.units, self.objects, strict=True)
        ).strip()
        # The driver comes first, so that the kernel's static data has nothing of ours behind it.
        link = [word for word in link if not (word.startswith("--specs") and word in flags)]
        link += [*map(str, self.objects), "-lm", f"-Wl,--require-defined={call.symbol}"]
        # The linker must keep the tables, even if the flags ask it to drop what is unused.
        link += [f"-Wl,--undefined={table}" for table in call.tables]
        try:
            self._compile(*link, "-o", str(work / "program"))
        except BuildError as error:
            if "required symbol" not in str(error):
                raise
            raise InputError(self._missing(call.symbol)) from None
        self.elf = Elf(work / "program")

    def with_headers(self, text: str) -> Path | None:
        """Compile this C after the user's headers. Give the object file, or None if that fails."""
        source, built = self.work / "probe.c", self.work / "probe.o"
        source.write_text(text)
        headers = [
            word for path in self.sources.headers for word in ("-include", _as_argument(path))
        ]
        try:
            self._compile("-c", str(source), *headers, *self._options, "-o", str(built))
        except BuildError:
            return None
        return built

    def functions(self) -> list[str]:
        """The names of the global functions that the user's files define."""
        return sorted({one.name for one in self._symbols if one.code and one.public})

    def tables(self) -> list[str]:
        """The names of the data that the user's files define."""
        return sorted({one.name for one in self._symbols if not one.code and "." not in one.name})

    def assembly(self) -> set[str]:
        """The labels in the user's files of assembly."""
        return {one.name for one in self._symbols if one.assembly}

    @cached_property
    def _symbols(self) -> list[_Symbol]:
        pairs = zip(self.sources.units, self.objects, strict=True)
        return [one for unit, built in pairs for one in _defined(built, unit.suffix != ".c")]

    def shortened(self, text: str) -> str:
        """A tool's message without our temporary folders, which mean nothing to the user."""
        text = re.sub(rf"{re.escape(str(self.work))}/(\d+[/-]|include/)?", "", text).strip()
        return re.sub(r"^/\S*/(ld): ", r"\1: ", text, flags=re.M)

    def _compile(self, *arguments: str) -> str:
        """Run the compiler with the user's flags, and return its warnings."""
        done = process.run([self.compiler.path(), *arguments, *self.flags])
        said = self.shortened(done.stderr)
        if len(said) > _LONGEST_MESSAGE:
            said = said[:_LONGEST_MESSAGE] + " …"
        if done.returncode:
            raise BuildError(f"{self.compiler.command} failed:\n{said}")
        return said

    def _missing(self, symbol: str) -> str:
        message = f"the sources define no global function named {symbol}. "
        if names := self.functions():
            message += f"They have {listed(names, symbol)}. "
        if not names or symbol in {one.name for one in self._symbols}:
            message += f"It must not be `static`, and assembly needs `.global {symbol}`."
        return message.strip()


def listed(names: list[str], wanted: str) -> str:
    """Some of the names, those most like the wanted one first."""
    shown = difflib.get_close_matches(wanted, names, _MOST_NAMES, cutoff=0)
    text = ", ".join(shown)
    if len(names) > len(shown):
        text += f" and {len(names) - len(shown)} more"
    return text


def _as_argument(path: Path) -> str:
    """A path as the compiler's argument, written so that it cannot be taken for an option."""
    return f"./{path}" if str(path)[0] in "-@" else str(path)
