"""The calls that a kernel is tested with, and the faults that name one of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ringlab.judge.finding import Finding
from ringlab.judge.inputs.cases import EXTREME, RANDOM, ZERO, Case
from ringlab.prover.core.contract import Contract
from ringlab.rings.ring import Ring

REFERENCE, REPEAT = 1, 2
"""The first case is run three times: to set up any tables, as the reference for all later calls,
and to show that equal operands take an equal path."""


@dataclass(frozen=True)
class Suite:
    """The cases that a function is called on, and how its buffers hold them.

    A parameter `call` is an index into `calls`, and a `name` is that of a buffer: "a", "b" or "c".
    """

    ring: Ring
    contract: Contract
    cases: list[Case]
    fewest: int
    """How many calls are made however slow they are."""
    timeout: float

    @cached_property
    def calls(self) -> list[Case]:
        return self.cases[:1] * REPEAT + self.cases

    def only(self, cases: Sequence[Case]) -> Self:
        """A suite with the same reference case, and then these cases, all of which must be run."""
        return replace(self, cases=[self.cases[0], *cases], fewest=REPEAT + 1 + len(cases))

    def dtype(self, name: str) -> np.dtype[Any]:
        buffer = self.contract.buffers[name]
        return np.dtype(f"<{'i' if buffer.signed else 'u'}{buffer.bits // 8}")

    def entries(self, name: str) -> int:
        """The number of entries in a buffer."""
        contract = self.contract
        held = contract.buffers[name].holds
        count = contract.operands[held].polynomials if held else contract.specification.rows
        return (count - 1) * contract.stride + contract.length

    def byte_count(self, name: str) -> int:
        return self.entries(name) * self.dtype(name).itemsize

    def _places(self, polynomials: int) -> NDArray[Any]:
        """The indices of the coefficients in a buffer, which may have padding between them."""
        starts = self.contract.stride * np.arange(polynomials)
        return np.ravel(starts[:, None] + np.arange(self.ring.n))

    def contents(self, name: str, call: int) -> bytes:
        """What a buffer holds before a call: its operand, or random bytes if it has none."""
        if not (held := self.contract.buffers[name].holds):
            return np.random.default_rng(call).bytes(self.byte_count(name))
        words = np.zeros(self.entries(name), self.dtype(name))
        places = self._places(self.contract.operands[held].polynomials)
        words[places] = self.calls[call].operands[held]
        return words.tobytes()

    def output(self, memory: bytes, start: int) -> NDArray[Any]:
        """The result's coefficients, from a copy of memory in which its buffer is at `start`."""
        name = self.contract.output
        words = np.frombuffer(memory, self.dtype(name), self.entries(name), start)
        return np.asarray(words[self._places(self.contract.specification.rows)], np.int64)

    def most_different_first(self) -> list[int]:
        """One call for each case, starting with two random cases, zeros and an extreme case."""
        names = [case.name.partition(",")[0] for case in self.calls]
        later = names[REPEAT + 1 :]
        first = [names.index(one, REPEAT + 1) for one in (RANDOM, ZERO, EXTREME) if one in later]
        return list(dict.fromkeys([REPEAT, *first, *range(REPEAT, len(names))]))

    def finding(self, kind: str, message: str, call: int, at: str = "", **details: Any) -> Finding:
        """A fault that this call showed, perhaps at an instruction."""
        case = self.calls[min(call, len(self.calls) - 1)]
        operands = {"name": case.name} | {name: x.tolist() for name, x in case.operands.items()}
        if at:
            details["instruction"] = at
        return Finding(kind, message, {"input": operands, **details})

    def stray_store(self, buffer: str | None, offset: int, where: str, call: int) -> Finding:
        """The fault of a store outside the result, by the instruction `where`.

        `offset` counts bytes from the start of `buffer`. With no buffer, it is the address.
        """
        at = f", at {where}" if where else ""
        place = f"the address {offset:#x}"
        if buffer:
            index = offset // self.dtype(buffer).itemsize
            place = f"{buffer}[{index}]"
            if 0 <= index < self.entries(buffer):
                message = f"a changed input: it writes to {place}{at}"
                return self.finding("input", message, call, where, buffer=buffer, index=index)
        return self.finding("write", f"a write outside the output, to {place}{at}", call, where)

    def unrestored(self, names: list[str], call: int) -> Finding:
        message = f"a callee-saved register is not restored: {', '.join(names)}"
        return self.finding("register", message, call, registers=names)

    def dependence(self, kind: str, what: str, where: str, call: int, more: str = "") -> Finding:
        """The fault that `what`, such as "a branch", differed from the reference call's."""
        if call == REPEAT:
            message = f"{what} differs between two calls on the same operands, at {where}{more}"
            message += "; it depends on static data, or on memory that was never set"
            return self.finding("state", message, call, where)
        return self.finding(kind, f"{what} depends on the operands, at {where}{more}", call, where)
