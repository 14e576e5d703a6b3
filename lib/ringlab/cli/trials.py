"""A short trial of each tool at the job that ringlab has for it. `doctor` and `make` run them.

A tool can print its version and still be of no use: a compiler without its C library, say, or an
emulator that cannot load a plugin.
"""

import ctypes
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ringlab import judge
from ringlab.errors import Fault, MissingTool, RinglabError
from ringlab.targets import cache, process, tools
from ringlab.targets.avr import Avr, simulator
from ringlab.targets.cortex_a72 import board as a72
from ringlab.targets.cortex_m4 import board as m4
from ringlab.targets.emulated import Emulated
from ringlab.targets.library import Call
from ringlab.targets.tools import Tool


@dataclass(frozen=True)
class ToolTrial:
    """A tool, and a small job that shows whether it works."""

    tool: Tool
    attempt: Callable[[], None]
    """It raises a `RinglabError` if the tool fails."""
    compilers: tuple[Tool, ...] = ()
    """The compilers that must work before this trial can be made."""

    def failure(self) -> str | None:
        """What is wrong with the tool, or None if it works."""
        try:
            self.tool.path()
            self.attempt()
        except MissingTool as error:
            return str(error).partition(". Install it with")[0]
        except RinglabError as error:
            return f"{self.tool.command} fails its trial: {error}"
        return None


def _expect(what: str, found: object, right: object) -> None:
    if found != right:
        raise Fault(f"{what} is {found}, and should be {right}")


def _links(compiler: Tool, *flags: str) -> None:
    source = "#include <string.h>\nint main(int n, char **v) { return strlen(v[n]); }\n"
    with tempfile.TemporaryDirectory(prefix="ringlab-") as name:
        Path(name, "trial.c").write_text(source)
        compiler.run([*flags, "trial.c", "-o", "trial"], Path(name))


def _builds_a_library() -> None:
    _links(tools.CC)
    source = {"trial.c": "int seven(void) { return 7; }\n"}
    try:
        library = ctypes.CDLL(cache.build(tools.CC, ["-shared", "-fPIC"], source, ".so"))
    except OSError as error:
        raise Fault(f"a library that it built does not load: {error}") from None
    _expect("a function's result", library.seven(), 7)


def _meters(board: Emulated, instructions: int) -> None:
    """The function `f` is called in two runs, which must agree even in their stack addresses."""
    first, second = (
        board.metered([Call("f", "c")], {"c": np.zeros(16, np.int16)})[1].calls for _ in range(2)
    )
    _expect("the count of instructions", [call.instructions for call in first], [instructions])
    if first != second:
        raise Fault("two runs of one program differ in their cycles or addresses")


def _meters_the_cortex_m4() -> None:
    _meters(m4.assembled(f="push {r0}; pop {r0}"), 3)


def _meters_the_cortex_a72() -> None:
    _meters(a72.assembled(f="str x0, [sp, #-16]!; ldr x0, [sp], #16"), 3)


def _simulates_the_avr() -> None:
    _meters(Avr({"trial.S": ".text\n.global f\nf: push r0\npop r0\nret\n"}), 3)
    # An exported folder runs its test vectors on the program, and not on the library.
    if simulator.DEVICE not in process.run([tools.SIMAVR.path(), "--list-cores"]).stdout:
        raise Fault(f"it does not list the {simulator.DEVICE} among its processors")


def _sees_a_stray_store() -> None:
    stray = "void polymul(short *c, short *a) { c[0] = c[1] = 0; *(volatile short *)a = *a; }"
    if not any(fault.kind == "input" for fault in judge.check(stray, "3, x^2+1").faults):
        raise Fault("it misses a store to an operand")


_CC, _ARM_CC, _AARCH64_CC, _AVR_CC = tools.CC, tools.ARM_CC, tools.AARCH64_CC, tools.AVR_CC
TRIALS = [
    ToolTrial(_CC, _builds_a_library),
    ToolTrial(tools.VALGRIND, _sees_a_stray_store, (_CC,)),
    ToolTrial(_ARM_CC, partial(_links, _ARM_CC, *m4.MACHINE, "-nostartfiles", "-Wl,--entry=main")),
    ToolTrial(tools.QEMU_ARM, _meters_the_cortex_m4, (_CC, _ARM_CC)),
    ToolTrial(_AARCH64_CC, partial(_links, _AARCH64_CC, "-static")),
    ToolTrial(tools.QEMU_AARCH64, _meters_the_cortex_a72, (_CC, _AARCH64_CC)),
    ToolTrial(_AVR_CC, partial(_links, _AVR_CC, f"-mmcu={simulator.DEVICE}")),
    ToolTrial(tools.SIMAVR, _simulates_the_avr, (_CC, _AVR_CC)),
]
"""Each compiler comes before the trials that need it."""
