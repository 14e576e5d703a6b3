"""Read the compiler's assembly: its functions, their loops, and the registers that a loop uses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ringlab.errors import InputError
from ringlab.kernels import Kernel
from ringlab.report import excerpt

_CORE = r"\b(?:r\d+|lr)\b"
_PLACE = rf"{_CORE}|\bs\d+\b|\[sp[^\]]*\]"
"""Where a value can be: a core register, a floating-point register or a word of the stack."""


@dataclass(frozen=True, repr=False)
class Assembly:
    """Lines of assembly. A slice is assembly too."""

    lines: Sequence[str]

    def __iter__(self) -> Iterator[str]:
        return iter(self.lines)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, part: slice) -> "Assembly":
        return Assembly(self.lines[part])

    def __repr__(self) -> str:
        return "\n".join(self.lines)

    def _repr_markdown_(self) -> str:
        return f"```text\n{self!r}\n```"

    def starting(self, *starts: str) -> "Assembly":
        """The instructions whose names start in one of these ways."""
        return Assembly([line for line in self if line.startswith(starts)])


def _parts(kernel: Kernel, name: str) -> tuple[str, list[str]]:
    """The comment above a function, and its instructions and labels."""
    pattern = rf"^(/\* {re.escape(name)}\(.*?\*/)\n(.*?)^(?: *\.size |END\()"
    found = re.search(pattern, kernel.files.get("stages.S", ""), re.M | re.S)
    if not found:
        raise InputError(f"the compiler has written no assembly function {excerpt(name)} here")
    lines = (line.strip() for line in found[2].splitlines())
    return found[1], [x for x in lines if not x.startswith((".", "FUNCTION(", f"{name}:"))]


def comments(kernel: Kernel, *names: str) -> Assembly:
    """What the compiler says of these functions: their layers and their ranges."""
    return Assembly([line for name in names for line in _parts(kernel, name)[0].splitlines()])


def function(kernel: Kernel, name: str) -> Assembly:
    """The instructions and labels of the function with this name."""
    return Assembly(_parts(kernel, name)[1])


def loop(kernel: Kernel, name: str) -> Assembly:
    """The body of the function's first inner loop, with the branch that closes it."""
    lines = _parts(kernel, name)[1]
    if "1:" not in lines:
        raise InputError(f"{name} has no loop, since its code is unrolled completely")
    start = lines.index("1:") + 1
    stop = next(i for i in range(start, len(lines)) if lines[i].endswith(" 1b"))
    return Assembly(lines[start : stop + 1])


class Pressure(NamedTuple):
    """The registers of a Cortex-M4 loop. The first two fields have an entry for each line."""

    live: list[int]
    """How many core registers hold a value that is still needed, just before the line."""
    waiting: list[int]
    """How many spilled values are still needed then."""
    spills: list[int]
    """The numbers of the lines that spill a value, counted from 0."""


def _effects(line: str) -> tuple[set[str], set[str]]:
    """The places that a Thumb instruction of the compiler's writes, and those that it reads."""
    name, _, operands = line.partition(" ")
    places = re.findall(_PLACE, operands)
    if name.startswith("str"):
        slots = {place for place in places if place.startswith("[")}
        return slots, set(places) - slots
    if name.startswith("cmp"):
        return set(), set(places)
    results = 2 if name in ("smull", "smlal") else 1
    return set(places[:results]), set(places if name in ("smlal", "movt") else places[results:])


def pressure(body: Assembly) -> Pressure:
    """Find the live values of a Cortex-M4 loop, by going through its body backwards."""
    effects = [_effects(line) for line in body]
    if not any(re.fullmatch(_CORE, place) for _, read in effects for place in read):
        raise InputError("these lines read no register of the Cortex-M4")
    outside = [{x for x in written if not re.fullmatch(_CORE, x)} for written, _ in effects]
    slots, needed, before = set[str]().union(*outside), set[str](), []
    # The first round finds what the next iteration of the loop needs, and the second one counts.
    for written, read in effects[::-1] * 2:
        needed = needed - written | read
        before.append(needed)
    before = before[len(effects) :][::-1]
    return Pressure(
        [sum(bool(re.fullmatch(_CORE, place)) for place in places) for places in before],
        [len(places & slots) for places in before],
        [i for i, places in enumerate(outside) if places],
    )
