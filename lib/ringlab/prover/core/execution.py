"""A function run once under its contract, on operands of which only the ranges are known."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ringlab.instructions import MACHINES
from ringlab.instructions.lanes import number
from ringlab.instructions.memory import Region
from ringlab.instructions.stops import Stop
from ringlab.prover.core.contract import Buffer, Contract, Global
from ringlab.prover.core.image import Image
from ringlab.prover.core.process import CallStopped, Process
from ringlab.symbolic.division import remainder
from ringlab.symbolic.logic import less
from ringlab.symbolic.values import Value, span, unknown, within
from ringlab.symbolic.words import Word

_MARGIN = 1024
"""The bytes on each side of a buffer that may be read, and may hold anything."""
_CALLS, _STACK_ALIGNMENT = 3, 16


@dataclass(frozen=True)
class SymbolicExecution:
    """One call that has been followed to its end, with the values that it left in its output."""

    contract: Contract
    process: Process
    stored: dict[str, list[Value]]
    """The operands as their buffers held them."""
    outputs: list[Value]
    steps: list[int]
    """For each output, the step that last stored it, or else the last step."""

    @property
    def operands(self) -> dict[str, list[Value]]:
        return self.process.operands


def executions(image: Image, contract: Contract, deadline: float) -> Iterator[SymbolicExecution]:
    """Follow the first call, and more for as long as static data could make the next one differ.

    The program's constructors run first.
    """
    for constructor in image.constructors(MACHINES[image.elf.machine]):
        process = Process(image)
        process.call(constructor, [], deadline)
        image = image.after(process.memory)
    for _ in range(_CALLS):
        execution = _executed(image, contract, deadline, image.stack.stop)
        if any(at in image.stack for at in execution.process.machine.strictly_aligned):
            # A caller may leave the stack pointer either way. No address depends on the operands.
            zeros = {name: one._replace(values=(0, 0)) for name, one in contract.operands.items()}
            other = image.stack.stop - _STACK_ALIGNMENT
            _executed(image, replace(contract, operands=zeros), deadline, other)
        yield execution
        memory = execution.process.memory
        read = {at for start, size in memory.initial_reads for at in range(start, start + size)}
        if read.isdisjoint(memory.cells):
            return
        before, image = Process(image).memory, image.after(memory)
        if all(memory.load(at, 8).known == before.load(at, 8).known for at in read):
            return
    reason = Stop(f"returns with static data that is still changing after {_CALLS} calls")
    raise CallStopped(reason, execution.process)


def _executed(image: Image, contract: Contract, deadline: float, sp: int) -> SymbolicExecution:
    """Lay out unknown operands in memory, follow one call, and read its output."""
    places, regions = _layout(contract, image.stack.stop)
    # Arguments for which there are no registers lie on the stack, where they may be overwritten.
    machine = MACHINES[image.elf.machine]
    in_registers, slot = len(machine.arguments), machine.widths[machine.stack_pointer] // 8
    slots = range(sp, sp + slot * len(contract.arguments[in_registers:]))
    process = Process(image, [Region("its arguments", slots, writable=True), *regions])
    n = contract.n
    operands = process.operands = {
        name: [unknown(process.circuit, *one.values) for _ in range(one.polynomials * n)]
        for name, one in contract.operands.items()
    }
    stored = {}
    for name, buffer in contract.buffers.items():
        if buffer.holds:
            values = stored[buffer.holds] = [_stored(x, buffer) for x in operands[buffer.holds]]
            for row, start in enumerate(places[name]):
                entries = values[row * n : row * n + n] + [0] * (contract.length - n)
                for i, value in enumerate(entries):
                    process.memory.put(start + i * buffer.bits // 8, Word.of(value, buffer.bits))

    def argument(one: str | int | Global) -> int:
        if isinstance(one, Global):
            return image.address(one.symbol)
        return places[one][0] if isinstance(one, str) else one

    arguments = list(map(argument, contract.arguments))
    for address, value in zip(slots[::slot], arguments[in_registers:], strict=True):
        process.memory.put(address, Word.of(value, 8 * slot))
    process.call(image.address(contract.symbol), arguments[:in_registers], deadline, sp)
    buffer, rows = contract.buffers[contract.output], contract.specification.rows
    starts = places[contract.output][:rows]
    addresses = [start + i * buffer.bits // 8 for start in starts for i in range(n)]
    stores = (one for one in process.stores if one[1] >= starts[0])
    steps = {
        at: step for step, start, word in stores for at in range(start, start + word.bits // 8)
    }
    last = [steps.get(at, len(process.trace) - 1) for at in addresses]
    outputs = []
    for address, step in zip(addresses, last, strict=True):
        process.circuit.step = step
        outputs.append(number(process.memory.load(address, buffer.bits), buffer.signed))
    return SymbolicExecution(contract, process, stored, outputs, last)


def _layout(contract: Contract, first: int) -> tuple[dict[str, list[int]], list[Region]]:
    """The address of each polynomial of each buffer, and the regions of memory that hold them.

    A buffer is aligned to 32 bytes and not to 64, so that code which needs more is not proved.
    """
    places, regions, end = {}, [], first
    for name, buffer in contract.buffers.items():
        if buffer.holds:
            count = contract.operands[buffer.holds].polynomials
        else:
            count = contract.specification.rows
        start, size = (end + _MARGIN) // 64 * 64 + 32, buffer.bits // 8
        places[name] = [start + row * contract.stride * size for row in range(count)]
        end = places[name][-1] + contract.length * size
        regions.append(Region(name, range(start, end), writable=name == contract.output))
    around = Region("the memory around its buffers", range(first, end + _MARGIN))
    return places, [*regions, around]


def _stored(x: Value, buffer: Buffer) -> Value:
    """The value that the buffer holds for the coefficient x."""
    if buffer.residues:
        low, high = buffer.residues
        q = high - low + 1
        if not low - q <= span(x)[0] <= span(x)[1] <= high + q:
            raise ValueError("an operand that is stored as residues must lie within q of them")
        if q.bit_count() == 1:
            x = remainder(x - low, q.bit_length() - 1) + low
        else:
            x = within(x + (less(x, low) - less(high, x)) * q, low, high)
    least = -(1 << buffer.bits - 1) if buffer.signed else 0
    if not least <= span(x)[0] <= span(x)[1] < least + (1 << buffer.bits):
        raise ValueError(f"an operand in {span(x)} does not fit its buffer")
    return x
