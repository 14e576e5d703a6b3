"""What a run tells about its ranges: for each stage, and along the whole trace."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ringlab.prover.core.execution import SymbolicExecution
from ringlab.prover.core.process import Process
from ringlab.symbolic.circuit import Kind, Node, Span
from ringlab.symbolic.values import Form, span
from ringlab.symbolic.words import Slice, Word

_LONGEST_CALL_INSTRUCTION, _POINTS = 8, 600


class StageRange(NamedTuple):
    """A call that the proved function makes, or that function itself if it makes none."""

    name: str
    steps: range
    """The positions of its instructions in the trace."""
    bits: int | None
    """The width of the widest word that it leaves in memory, outside its own stack frame."""
    span: Span | None
    """The range of all those words, read as signed. Both are None if it leaves no such word."""

    @property
    def fills_words(self) -> bool:
        """Whether a word may hold anything, as it does where the arithmetic is meant to wrap."""
        return bool(self.span and self.bits and self.span[1] - self.span[0] == 2**self.bits - 1)


def _calls(process: Process) -> list[tuple[str, range]]:
    """The name and the steps of each call that the proved function makes.

    A function that is jumped to, and not called, takes the place of the one that jumps.
    """
    elf, trace = process.image.elf, np.array(process.trace)
    names = {one.start: one.name for one in elf.symbols if one.kind == "FUNC"}
    calls, done = [], 1
    for start in np.flatnonzero(np.isin(trace, list(names))).tolist():
        if start < done:
            continue
        call, later = int(trace[start - 1]), trace[start:]
        near = np.flatnonzero((later > call) & (later <= call + _LONGEST_CALL_INSTRUCTION))
        if len(near) and elf.nearest(int(later[near[0]])) == elf.nearest(call):
            done = start + int(near[0])
            calls.append((names[int(trace[start])], range(start, done)))
    return calls


def _lanes(word: Word) -> Iterator[Word]:
    """Cut a stored word into its lanes, as far as its slices show where one ends."""
    lane, bits = list[Slice](), 0
    for one in word.slices:
        if bits and bits % (8 if isinstance(one[0], Form) else 16) == 0:
            yield Word(tuple(lane), bits)
            lane, bits = [], 0
        lane.append(one)
        bits += one[2]
    yield Word(tuple(lane), bits)


def _is_data(lane: Word, inputs: set[Node]) -> bool:
    """Whether the lane is an input or a result, and not a constant or a caller's saved register."""
    x = lane.slices[0][0]
    return isinstance(x, Form) and (x.node.kind is not Kind.UNKNOWN or x.node in inputs)


def stages(execution: SymbolicExecution) -> list[StageRange]:
    """The range of what each stage leaves in memory. Only words that depend on an input count."""
    process = execution.process
    inputs = {x.node for one in execution.operands.values() for x in one if isinstance(x, Form)}
    steps_of_stores = np.array([step for step, _, _ in process.stores])
    found = []
    for name, steps in _calls(process) or [(execution.contract.symbol, range(len(process.trace)))]:
        frame = range(process.image.stack.start, process.stack_pointers[max(steps.start - 1, 0)])
        first, last = np.searchsorted(steps_of_stores, [steps.start, steps.stop])
        # Working space may be stored to again, in words of another size.
        left, taken = list[Word](), set[int]()
        for _, address, word in reversed(process.stores[first:last]):
            own = range(address, address + word.bits // 8)
            if address not in frame and taken.isdisjoint(own):
                left += _lanes(word)
            taken.update(own)
        left = [lane for lane in left if _is_data(lane, inputs)]
        ends = [end for lane in left for end in span(lane.signed)]
        bits = max((lane.bits for lane in left), default=None)
        found.append(StageRange(name, steps, bits, (min(ends), max(ends)) if ends else None))
    return found


def fullness(process: Process) -> list[tuple[int, float]]:
    """For short stretches of the trace: the first step, and the fullest that a word could be."""
    width, found = -(-len(process.trace) // _POINTS), dict[int, float]()
    for step, share in process.circuit.fullest.items():
        start = step - step % width
        found[start] = max(share, found.get(start, 0))
    return sorted(found.items())
