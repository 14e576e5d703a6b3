"""AArch64's registers, and how its instructions are fetched."""

from typing import ClassVar

from ringlab.instructions.aarch64.operands import Address, Modified, Register, parsed
from ringlab.instructions.disassembler import disassembled
from ringlab.instructions.lanes import shifted
from ringlab.instructions.machine import Instruction, InstructionTable, Machine
from ringlab.instructions.stops import Stop, Unknown, public
from ringlab.symbolic.values import Value
from ringlab.symbolic.words import Word

TABLE = InstructionTable()
"""A mnemonic gets ".v", as in "add.v", if it has a vector register and is no load or store."""

type Source = int | Register | Modified

_EXTENDED = {"b": 8, "h": 16, "w": 32, "x": 64}
_GENERAL, _VECTORS = [f"x{n}" for n in range(31)], [f"v{n}" for n in range(32)]


class AArch64(Machine):
    """The Cortex-A72, with its general registers and Neon's vectors."""

    widths: ClassVar = dict.fromkeys([*_GENERAL, "sp"], 64) | dict.fromkeys(_VECTORS, 128)
    arguments, result, stack_pointer, link = _GENERAL[:8], "x0", "sp", "x30"
    saved: ClassVar = dict.fromkeys([*_GENERAL[19:30], *_VECTORS[8:16]], 64)

    def decode(self, address: int) -> Instruction:
        if address % 4:
            raise Stop("leads to a misaligned address")
        code = self.memory.code(address, 4)
        size, mnemonic, text = disassembled("AArch64", code, address)
        if mnemonic not in TABLE and f"{mnemonic}.v" not in TABLE:
            raise Unknown
        if mnemonic in ("smulh", "umulh") and code[1] >> 2 != 31:
            raise Unknown("has an encoding that is unpredictable")
        # The first operand of a prefetch, and that of a landing pad, are hints.
        if mnemonic in ("prfm", "prfum", "bti"):
            text = text.partition(", ")[2]
        operands = tuple(parsed(text))
        vector = any(isinstance(one, Register) and one.is_vector for one in operands)
        if vector and not mnemonic.startswith(("ld", "st")):
            mnemonic += ".v"
        return Instruction(size, TABLE.meaning(mnemonic, operands), operands)

    def enter(self, function: int, return_address: int) -> None:
        self.set_known("x30", return_address)
        self.pc = function

    def leave(self) -> None:
        self.pc = public(self.registers["x30"].unsigned, "branch")

    def read(self, register: Register) -> Word:
        if register.name == "zr":
            return Word.of(0, register.bits)
        return self.registers[register.name].part(
            (register.index or 0) * register.bits, register.bits
        )

    def source(self, source: Source, bits: int) -> Word:
        """An operand of so many bits, after its extension and its shift."""
        if isinstance(source, int):
            return Word.of(source, bits)
        if isinstance(source, Register):
            return self.read(source)
        word, kind, count = self.source(source.operand, bits), source.kind, source.count
        match kind:
            case "lsl" | "lsr" | "asr" | "ror":
                return shifted(word, kind, count)
            case "msl":
                return ~(~word << count)
        narrow = word.part(0, min(_EXTENDED[kind[3]], bits))
        return narrow.extended(bits, signed=kind[0] == "s") << count

    def write(self, register: Register, word: Word) -> None:
        """One lane changes alone. Any other write clears the rest of its register."""
        if word.bits != register.bits:
            raise Stop(f"gives {word.bits} bits to a register of {register.bits}")
        name = register.name
        if register.index is not None:
            self.registers[name] = self.registers[name].replaced(register.index * word.bits, word)
        elif name != "zr":
            self.registers[name] = word.extended(self.widths[name])

    def put(self, register: Register, value: Value) -> None:
        self.write(register, Word.of(value, register.bits))

    def resolve(self, at: Address, registers: list[Register]) -> int:
        """The address of an access to these registers. This also does the base's write-back."""
        base = public(self.read(at.base).unsigned, "address")
        moved = (base + public(self.source(at.offset, 64).unsigned, "address")) % 2**64
        if at.base.name == "sp" and base % 16:
            raise Stop("makes an access through a stack pointer that is not aligned to 16 bytes")
        if at.updates:
            if any(one.name == at.base.name for one in registers):
                raise Stop("moves a base register that it also transfers, which is unpredictable")
            self.put(at.base, moved)
        return base if at.after else moved
