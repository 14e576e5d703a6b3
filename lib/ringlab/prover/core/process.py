"""One call of a function, followed instruction by instruction on words that may be unknown."""

import time
from array import array
from collections.abc import Sequence
from dataclasses import dataclass

from ringlab.instructions import MACHINES
from ringlab.instructions.flags import Flags
from ringlab.instructions.memory import Memory, Region, anything
from ringlab.instructions.stops import Stop, public
from ringlab.prover.core.image import Image
from ringlab.symbolic.circuit import Circuit
from ringlab.symbolic.values import Value, same
from ringlab.symbolic.words import Word

MOST_INSTRUCTIONS, MOST_NODES = 5_000_000, 4_000_000
_RETURN_ADDRESS = 0x5F00_0000
"""The call has ended when it jumps here. No program has code at this address."""
_CHECKED_EVERY = 256


@dataclass
class CallStopped(Exception):
    """The call could not be followed to its end."""

    reason: Stop
    process: "Process"


class Process:
    """A machine with the program's memory and a stack, and with `regions` for the arguments.

    `call` runs a function on it. The circuit, the trace and the stores then say what the function
    did.
    """

    def __init__(self, image: Image, regions: Sequence[Region] = ()) -> None:
        self.image, self.circuit = image, Circuit()
        everything = [Region("the stack", image.stack, writable=True), *regions, *image.regions]
        self.memory = Memory(self.circuit, everything)
        for address in image.unknown:
            self.memory.put(address, anything(self.circuit, 8))
        self.machine = MACHINES[image.elf.machine](self.memory)
        self.operands: dict[str, list[Value]] = {}
        """The unknowns that its arguments are made of, if it has any."""
        self.trace = array("Q")
        """The address of each instruction that has run. A node's `step` is an index into this."""
        self.stores: list[tuple[int, int, Word]] = []
        """The step, the address and the word of each store."""
        self.stack_pointers = array("Q")
        """The stack pointer before each instruction."""

    def call(
        self, function: int, arguments: Sequence[int], deadline: float, sp: int | None = None
    ) -> None:
        """Follow the function at this address until it returns, and check what it must restore.

        It raises `CallStopped` if that fails, or if `time.thread_time()` passes the deadline.
        """
        machine = self.machine
        try:
            if len(arguments) > len(machine.arguments):
                raise Stop("has more arguments than registers for them")
            for register, value in zip(machine.arguments, arguments, strict=False):
                machine.set_known(register, value)
            machine.set_known(machine.stack_pointer, sp or self.image.stack.stop)
            before = dict(machine.registers)
            machine.enter(function, _RETURN_ADDRESS)
            self._run(deadline)
            self._check_restored(before)
        except Stop as reason:
            raise CallStopped(reason, self) from None

    def _run(self, deadline: float) -> None:
        machine, memory, trace, imports = self.machine, self.memory, self.trace, self.image.imports
        pointer, sp = machine.registers[machine.stack_pointer], machine.sp
        lowest, stack = sp, self.image.stack
        while machine.pc != _RETURN_ADDRESS:
            step = self.circuit.step = len(trace)
            if step % _CHECKED_EVERY == 0:
                self._check_limits(deadline)
            if machine.pc in imports:
                self._library_function(imports[machine.pc])
            else:
                trace.append(machine.pc)
                self.stack_pointers.append(sp)
                machine.step()
            if memory.stores:
                for address, word in memory.stores:
                    self.stores.append((step, address, word))
                    if stack.start <= address < lowest:
                        lowest = address
                memory.stores.clear()
            if machine.registers[machine.stack_pointer] is not pointer:
                pointer, sp = machine.registers[machine.stack_pointer], machine.sp
                if not stack.start <= sp <= stack.stop:
                    raise Stop("moves the stack pointer off the stack")
            # An interrupt or a signal may overwrite what lies below the stack pointer.
            safe = sp - machine.red_zone
            if lowest < safe:
                memory.forget(range(lowest, safe))
                lowest = safe

    def _check_limits(self, deadline: float) -> None:
        if len(self.trace) > MOST_INSTRUCTIONS:
            raise Stop(f"comes after the {MOST_INSTRUCTIONS:,} instructions that a proof follows")
        if len(self.circuit.nodes) > MOST_NODES:
            raise Stop(f"comes after the {MOST_NODES:,} values that a proof keeps")
        if time.thread_time() > deadline:
            raise Stop("was reached when the proof's time ran out")

    def _library_function(self, name: str) -> None:
        """Do what the C standard says of `memcpy`, `memmove` or `memset`, and refuse any other.

        The system chooses their code at run time, so we cannot read it. Afterwards, nothing is
        known of the registers that a callee need not restore.
        """
        machine, memory = self.machine, self.memory
        if name not in ("memcpy", "memmove", "memset"):
            raise Stop(f"calls {name}, whose code is not in the program")
        target, source, count = (machine.registers[one] for one in machine.arguments[:3])
        start, size = public(target.unsigned, "address"), public(count.unsigned, "branch")
        if size and not memory.region(start, size):
            raise Stop(f"has {name} write to the address {start:#x}, which is not its own")
        if size and name == "memset":
            byte = source.part(0, 8)
            fill = Word.of(0, 8 * size) if byte.known == 0 else Word.join([byte] * size)
            self._store_in_pieces(start, fill)
        elif size:
            origin = public(source.unsigned, "address")
            if name == "memcpy" and 0 < abs(origin - start) < size:
                raise Stop("has memcpy copy between places that overlap")
            self._store_in_pieces(start, memory.load(origin, 8 * size))
        for register, bits in machine.widths.items():
            if register not in (machine.stack_pointer, machine.link):
                kept = machine.registers[register].part(0, machine.saved.get(register, 0))
                lost = anything(self.circuit, bits - kept.bits)
                machine.registers[register] = Word.join([kept, lost])
        machine.registers[machine.result], machine.flags = target, Flags()
        memory.forget(range(machine.sp - machine.red_zone, machine.sp))
        machine.leave()

    def _store_in_pieces(self, address: int, word: Word) -> None:
        """Store a long word in pieces of 256 bits, which are quicker to load from."""
        whole = word.bits // 256 * 256
        for piece in [*word.part(0, whole).lanes(256), word.part(whole, word.bits - whole)]:
            if piece.bits:
                self.memory.store(address, piece)
            address += piece.bits // 8

    def _check_restored(self, before: dict[str, Word]) -> None:
        machine = self.machine
        if machine.sp != before[machine.stack_pointer].known:
            raise Stop("returns with a stack pointer that is not restored")
        for name, bits in machine.saved.items():
            old, new = (one[name].part(0, bits).lanes(16) for one in (before, machine.registers))
            if not all(same(x.signed, y.signed) for x, y in zip(old, new, strict=True)):
                raise Stop(f"returns, and {name} is not known to be restored")
