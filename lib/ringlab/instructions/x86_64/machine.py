"""The registers of x86-64, and how its instructions are fetched.

The flags are kept as Arm has them, so `carry` is the opposite of x86's carry flag.
"""

from typing import ClassVar

from ringlab.instructions.disassembler import disassembled
from ringlab.instructions.machine import Instruction, InstructionTable, Machine
from ringlab.instructions.memory import Memory
from ringlab.instructions.stops import Stop, Unknown, public
from ringlab.instructions.x86_64.encodings import has_plain_prefixes
from ringlab.instructions.x86_64.operands import GENERAL, Address, Operand, Register, parsed
from ringlab.symbolic.values import Value, unknown
from ringlab.symbolic.words import Word

TABLE = InstructionTable()

type Place = Register | Address

CONDITIONS = {
    "e": "eq",
    "ne": "ne",
    "s": "mi",
    "ns": "pl",
    "o": "vs",
    "no": "vc",
    "b": "lo",
    "ae": "hs",
    "a": "hi",
    "be": "ls",
    "l": "lt",
    "ge": "ge",
    "g": "gt",
    "le": "le",
}
"""Arm's name for each of x86's conditions."""
_CANARY = Address(64, (), 0x28, in_thread=True)
"""Where the stack protector finds its random word."""


class X86(Machine):
    """An x86-64 processor with AVX2, under the calling convention of System V."""

    widths: ClassVar = dict.fromkeys(GENERAL, 64) | {f"ymm{n}": 256 for n in range(16)}
    arguments, result, stack_pointer = ("rdi", "rsi", "rdx", "rcx", "r8", "r9"), "rax", "rsp"
    saved: ClassVar = dict.fromkeys(["rbx", "rbp", "r12", "r13", "r14", "r15"], 64)
    red_zone = 128

    def __init__(self, memory: Memory) -> None:
        super().__init__(memory)
        self._canary = Word.of(unknown(memory.circuit, -(2**63), 2**63 - 1), 64)

    def decode(self, address: int) -> Instruction:
        code = self.memory.code(address, 15)
        size, mnemonic, text = disassembled("x64", code, address)
        mnemonic = mnemonic.removeprefix("notrack ").removeprefix("bnd ").replace("repz ret", "ret")
        if not has_plain_prefixes(code, mnemonic):
            raise Unknown("has prefixes that are not in the table of instructions")
        operands = () if mnemonic == "nop" else tuple(parsed(text, address + size))
        return Instruction(size, TABLE.meaning(mnemonic, operands), operands)

    def enter(self, function: int, return_address: int) -> None:
        self.push(Word.of(return_address, 64))
        self.pc = function

    def leave(self) -> None:
        self.pc = public(self.pop().unsigned, "branch")

    def push(self, word: Word) -> None:
        if word.bits != 64:
            raise Unknown("pushes less than a whole word")
        self.set_known("rsp", self.sp - 8)
        self.memory.store(self.sp, word)

    def pop(self) -> Word:
        word = self.memory.load(self.sp, 64)
        self.set_known("rsp", self.sp + 8)
        return word

    def sum_of(self, at: Address, bits: int) -> Value:
        """A value whose low bits are those of the address."""
        return sum((self.registers[x.name].part(0, bits).value * n for x, n in at.terms), at.offset)

    def resolve(self, at: Address, alignment: int = 1) -> int:
        if at.in_thread:
            raise Unknown("uses the thread's own data")
        address = public(Word.of(self.sum_of(at, 64), 64).unsigned, "address")
        if address % alignment:
            raise Stop("makes a misaligned access, on which the processor faults")
        if alignment > 16:
            self.strictly_aligned.add(address)
        return address

    def read(self, x: Operand, bits: int = 0, alignment: int = 1) -> Word:
        """Read an operand. A constant has no width of its own, and takes `bits`."""
        if isinstance(x, int):
            return Word.of(x, bits)
        if isinstance(x, Register):
            return self.registers[x.name].part(x.start, x.bits)
        if x == _CANARY:
            return self._canary
        return self.memory.load(self.resolve(x, alignment), x.bits)

    def write(self, d: Place, word: Word, *, keeps: bool = False, alignment: int = 1) -> None:
        """Write a word. The rest of a register is cleared, unless the word has under 32 bits.

        With `keeps`, as in SSE, the upper half of a vector register stays too.
        """
        if word.bits != d.bits:
            raise Unknown(f"gives {word.bits} bits to a place of {d.bits}")
        if isinstance(d, Address):
            self.memory.store(self.resolve(d, alignment), word)
        elif d.bits < 32 or (keeps and d.is_vector):
            self.registers[d.name] = self.registers[d.name].replaced(d.start, word)
        else:
            self.registers[d.name] = word.extended(self.widths[d.name])

    def put(self, d: Place, value: Value) -> None:
        self.write(d, Word.of(value, d.bits))
