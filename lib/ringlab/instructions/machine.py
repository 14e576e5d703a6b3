"""What the three instruction sets share: a table of meanings, and a machine that follows it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from inspect import signature
from typing import Any, ClassVar, NamedTuple

from ringlab.instructions.flags import Flags
from ringlab.instructions.memory import Memory, anything
from ringlab.instructions.stops import Unknown, public
from ringlab.symbolic.words import Word

type Meaning = Callable[..., None]
"""It takes the machine and then the instruction's operands."""


class InstructionTable(dict[str, Meaning]):
    """The meanings of an instruction set, by mnemonic."""

    def define[M: Meaning](self, *mnemonics: str) -> Callable[[M], M]:
        """A decorator that enters a meaning under each of these mnemonics."""

        def enter(meaning: M) -> M:
            for mnemonic in mnemonics:
                if mnemonic in self:
                    raise ValueError(f"{mnemonic} has two meanings")
                self[mnemonic] = meaning
            return meaning

        return enter

    def meaning(self, mnemonic: str, operands: Sequence[Any]) -> Meaning:
        """Look up an instruction, or raise `Unknown` if its mnemonic or operands do not fit."""
        if mnemonic not in self:
            raise Unknown
        try:
            signature(self[mnemonic]).bind(None, *operands)
        except TypeError:
            raise Unknown("has a form that is not in the table of instructions") from None
        return self[mnemonic]


class Instruction(NamedTuple):
    """A decoded instruction, with its size in bytes."""

    size: int
    meaning: Meaning
    operands: tuple[Any, ...]


def split_operands(text: str) -> list[str]:
    """Split a disassembler's operands at each comma that is outside brackets and braces."""
    return [one.strip() for one in re.findall(r"(?:[^,\[{]|\[[^\]]*\]|\{[^}]*\})+", text)]


class Machine(ABC):
    """Registers, flags and memory. At first nothing is known of the registers and the flags."""

    widths: ClassVar[Mapping[str, int]]
    """The width in bits of every register. One that is a part of another is not listed."""
    arguments: ClassVar[Sequence[str]]
    result: ClassVar[str]
    stack_pointer: ClassVar[str]
    link: ClassVar[str | None] = None
    """The register that holds a return address."""
    saved: ClassVar[Mapping[str, int]]
    """The registers that a call must restore, with how many of their low bits."""
    red_zone: ClassVar[int] = 0
    """The bytes below the stack pointer that no signal or interrupt overwrites."""

    def __init__(self, memory: Memory) -> None:
        self.memory, self.flags = memory, Flags()
        self.registers = {name: anything(memory.circuit, n) for name, n in self.widths.items()}
        self.pc = 0
        """The address of the next instruction. A branch changes it."""
        self.address = 0
        """The address of the instruction that is running."""
        self.strictly_aligned: set[int] = set()
        """The addresses of accesses that needed more alignment than a caller gives the stack."""
        self._decoded: dict[int, Instruction] = {}

    @abstractmethod
    def decode(self, address: int) -> Instruction:
        """Read the instruction at this address, or raise `Unknown` if it is not understood."""

    @abstractmethod
    def enter(self, function: int, return_address: int) -> None:
        """Call a function as a caller does, once the stack pointer and the arguments are set."""

    @abstractmethod
    def leave(self) -> None:
        """Return from the function that has just been entered."""

    def fetch(self) -> Instruction:
        address = self.address = self.pc
        if (instruction := self._decoded.get(address)) is None:
            instruction = self._decoded[address] = self.decode(address)
        self.pc += instruction.size
        return instruction

    def step(self) -> None:
        _, meaning, operands = self.fetch()
        meaning(self, *operands)

    @property
    def sp(self) -> int:
        return public(self.registers[self.stack_pointer].unsigned, "address")

    def set_known(self, register: str, value: int) -> None:
        self.registers[register] = Word.of(value, self.widths[register])
