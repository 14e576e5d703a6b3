"""Run a few real Cortex-M4 instructions in the emulator, and watch their registers.

    barrett = "smmulr t, a, v; mls a, t, q, a"
    steps = step(barrett, a=10**9, v=935519, q=4591, t=0)   # a Table, with a row for each line
    steps.final["a"], steps.cycles
    batch(barrett, a=range(10**4), v=935519, q=4591, t=0)["a"]          # a list of 10,000 results
    step("sadd16 c, a, b", halves="a b c", a=pack(1, 2), b=pack(3, -4), c=0)
    cycles("1: ldr x, [p], #4; subs n, #1; bne 1b", p=[5, 6, 7], n=3, x=0)

Lines end at a newline or `;`, and comments start with `@`. Each keyword is a register with its
starting value: r0 to r12, lr, or any other name, which takes the lowest free register. Results are
signed words. Except in `batch`, a list makes its register point at those words in RAM, and a
`Flash` at those words in flash. The first line is word-aligned and finds the flags clear.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from ringlab.arithmetic.words import wrap
from ringlab.errors import BuildError, InputError
from ringlab.report import Table
from ringlab.targets.cortex_m4 import CortexM4
from ringlab.targets.cortex_m4.board import assembled
from ringlab.targets.library import Call

_REGISTERS = [*(f"r{n}" for n in range(13)), "lr"]
_TIMEOUT = 20

# f(output, input). The input is a count and then rows of registers, and `record` appends all the
# registers to the output. No register is free, so the three cursors live in memory.
_FRAME = """
.data
.p2align 2
.Lcursors: .space 12
.text
.macro record
  push {{r0-r12, lr}}
  mov r0, sp
  bl .Lrecord
  pop {{r0-r12, lr}}
.endm
  push {{r4-r11, lr}}
  ldr r2, [r1], #4
  b .Lrow
.Lrecord:
  ldr r1, =.Lcursors
  ldr r2, [r1]
  .rept 2
  ldm r0!, {{r3-r9}}
  stm r2!, {{r3-r9}}
  .endr
  str r2, [r1]
  bx lr
.Lnext:
  ldr r3, =.Lcursors
  ldm r3, {{r0-r2}}
.Lrow:
  subs r2, #1
  it mi
  popmi {{r4-r11, pc}}
  mov r4, r1
  adds r1, #56
  ldr r3, =.Lcursors
  stm r3, {{r0-r2}}
  movs r0, #0
  msr APSR_nzcvqg, r0
  ldm r4, {{r0-r12, lr}}
  b .Lstart
.ltorg
.Lstart:
{pointers}
.p2align 2
  nop.w
{body}
  b .Lnext
"""


@dataclass(frozen=True)
class Flash:
    """Constant words, for a register to point at."""

    words: Sequence[SupportsIndex]


class _Observed(NamedTuple):
    records: dict[str, list[int]]
    """For each register, its value at every `record`."""
    cycles: list[int]
    """The modelled cycles of each line."""
    instructions: int


class Steps(Table):
    """A row for each line. `final` has the registers at the end, and `cycles` is the total."""

    final: dict[str, int]
    cycles: int


def pack(bottom: SupportsIndex, top: SupportsIndex) -> int:
    """The signed word that holds two halves, each signed or unsigned."""
    return int(wrap(_unsigned(top, 16) << 16 | _unsigned(bottom, 16), 32))


def unpack(word: SupportsIndex) -> tuple[int, int]:
    """The signed bottom and top halves of a word."""
    high, low = divmod(_unsigned(word, 32), 2**16)
    return int(wrap(low, 16)), int(wrap(high, 16))


def step(code: str, /, halves: str | Collection[str] = (), **registers: Any) -> Steps:
    """What each line of straight-line code changes. Registers in `halves` show as (bottom, top)."""
    lines = _lines(code)
    packed = set(halves.replace(",", " ").split() if isinstance(halves, str) else halves)
    if unknown := packed - set(registers):
        raise InputError(f"`halves` names {', '.join(sorted(unknown))}, which is no register here")
    if any(re.match(r"\w+:", line) for line in lines):
        raise InputError("step takes straight-line code; batch and cycles take labels too")
    # Recording between the lines would change their cycles, so they are timed apart.
    timed = _run(lines, registers)
    seen = _run(lines, registers, each_line=True).records

    def shown(name: str, at: int) -> str:
        value = seen[name][at]
        if isinstance(registers.get(name), Flash | Iterable):
            return f"{name} = {value:#x}"
        return f"{name} = {unpack(value) if name in packed else value}"

    def changes(at: int) -> str:
        changed = [name for name, values in seen.items() if values[at] != values[at + 1]]
        return ", ".join(shown(name, at + 1) for name in changed)

    start = ", ".join(shown(name, 0) for name in registers)
    steps = Steps(
        (
            {"instruction": line, "changes": changes(i), "modelled cycles": timed.cycles[i]}
            for i, line in enumerate(lines)
        ),
        title=f"From {start}" if start else "",
        note="Pairs are (bottom half, top half)." if packed else "",
    )
    steps.final = {name: v[-1] for name, v in seen.items()}
    steps.cycles = sum(timed.cycles)
    return steps


def batch(code: str, /, **registers: Any) -> dict[str, list[int]]:
    """The final registers of many runs. Each is given one value for all runs, or one for each."""
    columns = {name: list(v) for name, v in registers.items() if isinstance(v, Iterable)}
    lengths = {len(column) for column in columns.values()}
    if len(lengths) > 1:
        raise InputError(f"the lists of values differ in length: {sorted(lengths)}")
    runs = lengths.pop() if lengths else 1
    results: dict[str, list[int]] = {name: [] for name in registers}
    at_once = 2**16  # The emulated board's memory holds no more.
    for start in range(0, runs, at_once):
        some = {name: column[start : start + at_once] for name, column in columns.items()}
        records = _run(_lines(code), registers | dict.fromkeys(some, 0), some).records
        for name, values in records.items():
            results.setdefault(name, []).extend(values)
    return results


def cycles(code: str, /, **registers: Any) -> int:
    """The modelled cycles of these lines alone, which may loop and use memory."""
    return sum(_run(_lines(code), registers).cycles)


def compare(snippets: Mapping[str, str], /, **registers: Any) -> Table:
    """The executed instructions and the modelled cycles of each snippet, from the same start."""
    runs = {name: _run(_lines(code), registers) for name, code in snippets.items()}
    return Table(
        {"code": name, "instructions": run.instructions, "modelled cycles": sum(run.cycles)}
        for name, run in runs.items()
    )


def _unsigned(value: SupportsIndex, bits: int) -> int:
    """A signed or unsigned integer of this many bits, as an unsigned one."""
    number = int(value)
    if number != value or not -(2 ** (bits - 1)) <= number < 2**bits:
        raise InputError(f"{value} is not an integer that fits in {bits} bits")
    return number % (1 << bits)


def _lines(code: str) -> list[str]:
    """Split the code into lines. An `it` block is one, since nothing can be recorded inside it."""
    parts = re.split(r"[;\n]", re.sub(r"@.*", "", code))
    instructions = (" ".join(part.split()) for part in parts if part.strip())
    lines = []
    for instruction in instructions:
        block = re.match(r"i(t[te]*) ", instruction)
        conditional = islice(instructions, len(block[1]) if block else 0)
        lines.append("; ".join([instruction, *conditional]))
    return lines


def _allocate(names: Collection[str], lines: Sequence[str]) -> dict[str, str]:
    """The real register behind each name, and behind each that the lines spell out."""
    words = {*names, *re.findall(r"\w+", " ".join(lines))}
    real = {name: name for name in _REGISTERS if name in words}
    free = [name for name in _REGISTERS if name not in real]
    others = [name for name in names if name not in real]
    if len(others) > len(free):
        raise InputError(f"{len(others) + len(real)} registers are needed, and there are only 14")
    return dict(zip(others, free, strict=False)) | real


def _renamed(line: str, real: Mapping[str, str]) -> str:
    """Only operands are renamed, so that a register called b leaves the branch alone."""

    def rename(match: re.Match[str]) -> str:
        return match[1] + "".join(real.get(part, part) for part in re.split(r"(\w+)", match[2]))

    return re.sub(r"(\s*(?:\w+:\s*)?[\w.]+)([^;]*)", rename, line)


def _pointing(register: str, name: str, value: Flash | Iterable[SupportsIndex]) -> list[str]:
    """Assembly that puts these words into flash or RAM, and their address into the register."""
    if isinstance(value, Flash):
        section = ".rodata"
        words = list(value.words)
    else:
        section = ".data"
        words = list(value)
    data = ", ".join(str(_unsigned(word, 32)) for word in words)
    return [
        f".section {section}; .p2align 2; .Lat_{name}: .word {data}; .text",
        f"movw {register}, #:lower16:.Lat_{name}",
        f"movt {register}, #:upper16:.Lat_{name}",
    ]


def _build(
    lines: Sequence[str], real: Mapping[str, str], pointers: Sequence[str], each_line: bool
) -> CortexM4:
    """Assemble the lines inside the frame. Line i gets the label `line_i`, to find its cycles."""
    body = []
    for i, line in enumerate(lines):
        if each_line:
            body.append("record")
        body.append(f"line_{i}: {_renamed(line, real)}")
    body += [f"line_{len(lines)}: nop", "record"]
    source = _FRAME.format(pointers="\n".join(pointers), body="\n".join(body))
    try:
        return assembled(_TIMEOUT, f=source)
    except BuildError as error:
        reasons = re.findall(r"Error: (.*)", str(error)) or [str(error)]
        names = ", ".join(f"{name} is {r}" for name, r in real.items() if name != r)
        hint = f"Every named register needs a starting value. Here {names or 'none has one'}."
        raise InputError("\n".join(["the assembler refused a line:", *reasons, hint])) from None


def _run(
    lines: Sequence[str],
    registers: Mapping[str, Any],
    columns: Mapping[str, Sequence[SupportsIndex]] | None = None,
    each_line: bool = False,
) -> _Observed:
    """Run the lines, and record the registers at their end, or also before `each_line`.

    `columns` gives some registers a value for each of many runs. Without it, there is one run.
    """
    columns = columns or {}
    real = _allocate(registers, lines)
    place = {name: _REGISTERS.index(register) for name, register in real.items()}
    runs = max(map(len, columns.values()), default=1)
    rows = np.zeros((runs, len(_REGISTERS)), np.uint32)
    pointers = []
    for name, value in registers.items():
        if isinstance(value, Flash | Iterable):
            pointers += _pointing(real[name], name, value)
        else:
            rows[:, place[name]] = [_unsigned(v, 32) for v in columns.get(name, [value])]
    board = _build(lines, real, pointers, each_line)

    records_per_run = len(lines) + 1 if each_line else 1
    output: NDArray[Any] = np.zeros(rows.size * records_per_run, np.int32)
    buffers = {"output": output, "input": np.insert(rows.ravel(), 0, runs)}
    after, report = board.metered([Call("f", list(buffers))], buffers)
    records = after["output"].reshape(-1, len(_REGISTERS))
    labels = {symbol.name: symbol.start for symbol in board.elf.symbols}
    line_cycles = []
    instructions = 0
    for i in range(len(lines)):
        addresses = range(labels[f"line_{i}"], labels[f"line_{i + 1}"])
        sites = [site for site in report.sites if site.address in addresses]
        line_cycles.append(sum(site.cycles for site in sites))
        instructions += sum(site.executions for site in sites)
    values = {name: records[:, i].tolist() for name, i in place.items()}
    return _Observed(values, line_cycles, instructions)
