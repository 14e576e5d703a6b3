"""The Cortex-M4's registers, and how its instructions are fetched."""

from collections.abc import Sequence
from typing import ClassVar

from ringlab.instructions.disassembler import disassembled
from ringlab.instructions.flags import Flag, undefined
from ringlab.instructions.lanes import shifted
from ringlab.instructions.machine import Instruction, InstructionTable, Machine
from ringlab.instructions.memory import Memory
from ringlab.instructions.stops import Dependence, Stop, Unknown, public
from ringlab.instructions.thumb.encodings import is_predictable
from ringlab.instructions.thumb.operands import Shifted, parsed
from ringlab.symbolic.values import Value
from ringlab.symbolic.words import Word

TABLE = InstructionTable()

type Source = int | str | Shifted

_CONDITIONS = ["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"]
_CORE, _FLOATING = [f"r{n}" for n in range(13)], [f"s{n}" for n in range(32)]


class Thumb(Machine):
    """The Cortex-M4, with its core registers and the FPU's single-precision ones."""

    widths: ClassVar = dict.fromkeys([*_CORE, "sp", "lr", *_FLOATING], 32)
    arguments, result, stack_pointer, link = _CORE[:4], "r0", "sp", "lr"
    saved: ClassVar = dict.fromkeys([*_CORE[4:12], *_FLOATING[16:]], 32)

    def __init__(self, memory: Memory) -> None:
        super().__init__(memory)
        self.greater: Sequence[Flag] = [undefined] * 4
        """The GE flags: one for each lane of the instruction that set them."""
        self.condition: Value = 1
        """The truth value under which the running instruction has any effect."""
        self.pending: Instruction | None = None
        """What is left of an `it` block, which is the next step."""

    def fetch(self) -> Instruction:
        if not self.pending:
            return super().fetch()
        instruction, self.pending, self.address = self.pending, None, self.pc
        return instruction

    def decode(self, address: int) -> Instruction:
        return self.decode_as(address, conditional=False)

    def decode_as(self, address: int, conditional: bool) -> Instruction:
        """Decode an instruction, which is `conditional` if it lies in an `it` block.

        We decode `it` ourselves, since the disassembler would carry its state over to later calls.
        """
        code = self.memory.code(address, 4)
        if code[1:2] == b"\xbf" and code[0] & 15:
            if conditional:
                raise Unknown("is an `it` inside the block of another")
            return Instruction(2, TABLE["it"], self._block(address + 2, code[0]))
        size, mnemonic, text = disassembled("ARM", code, address)
        mnemonic = mnemonic.removesuffix(".w").removesuffix(".32")
        if conditional:
            if mnemonic in ("cbz", "cbnz") or (mnemonic[0] == "b" and mnemonic[1:] in _CONDITIONS):
                raise Unknown("is a conditional branch inside an `it` block")
            # Inside an `it` block, the 16-bit encodings leave the flags alone.
            if size == 2 and mnemonic.endswith("s"):
                if mnemonic == "movs" and "#" not in text:
                    raise Unknown("is unpredictable inside an `it` block")
                mnemonic = mnemonic[:-1]
        operands = tuple(parsed(text))
        meaning = TABLE.meaning(mnemonic, operands)
        if not is_predictable(code[:size], mnemonic, operands):
            raise Unknown("has an encoding that is unpredictable")
        return Instruction(size, meaning, operands)

    def _block(self, address: int, bits: int) -> tuple[str, list[tuple[bool, Instruction]]]:
        """An `it`'s condition, and each instruction of its block with whether it is a "then"."""
        if bits >> 4 >= len(_CONDITIONS):
            raise Unknown("is an `it` with no condition")
        state, block = bits & 31, []
        while state & 15:
            instruction = self.decode_as(address, conditional=True)
            block.append((state >> 4 & 1 == bits >> 4 & 1, instruction))
            address, state = address + instruction.size, state << 1
        return _CONDITIONS[bits >> 4], block

    def enter(self, function: int, return_address: int) -> None:
        self.set_known("lr", return_address | 1)
        self.pc = function & ~1

    def leave(self) -> None:
        self.exchange(self.read("lr"))

    def read(self, source: Source) -> Word:
        if isinstance(source, int):
            return Word.of(source, 32)
        if isinstance(source, Shifted):
            return self.shifted(self.read(source.register), source.kind, source.count)
        if source == "pc":
            return Word.of(self.address + 4, 32)
        if source not in self.registers:
            raise Unknown(f"reads {source} in a way that the table does not follow")
        return self.registers[source]

    def write(self, register: str, word: Word) -> None:
        if register not in self.registers:
            raise Unknown(f"writes {register} in a way that the table does not follow")
        if register == "sp":
            self.unconditional("address")
            if public(word.unsigned, "address") % 4:
                raise Stop("gives the stack pointer a value that is no multiple of 4")
        self.registers[register] = word

    def put(self, register: str, value: Value) -> None:
        self.write(register, Word.of(value, 32))

    def signed(self, source: Source) -> Value:
        return self.read(source).signed

    def shifted(self, word: Word, kind: str, count: int) -> Word:
        if kind != "rrx":
            return shifted(word, kind, count)
        return Word.join([word.part(1, 31), Word.of(self.flags.carry(), 1)])

    def unconditional(self, kind: str) -> None:
        """Stop if the operands decide whether this "branch", "address" or "division" happens."""
        if not isinstance(self.condition, int):
            raise Dependence(kind, self.condition)

    def jump(self, address: int) -> None:
        self.unconditional("branch")
        self.pc = address

    def exchange(self, target: Word) -> None:
        """Jump to an address whose lowest bit must say that the code is Thumb."""
        address = public(target.unsigned, "branch")
        if address % 2 == 0:
            raise Stop("jumps to an even address, on which the processor faults")
        self.jump(address - 1)
