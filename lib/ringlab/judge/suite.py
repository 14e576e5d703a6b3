"""The calls that a kernel is tested with, and the faults that name one of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ringlab.judge.cases import EXTREME, RANDOM, ZERO, Case
from ringlab.judge.finding import Finding
from ringlab.kernels.source import coefficient_type
from ringlab.rings.ring import Ring

REFERENCE, REPEAT = 1, 2
"""The first case is run three times: to set up any tables, as the reference for all later calls,
and to show that equal operands take an equal path."""


@dataclass(frozen=True)
class Suite:
    ring: Ring
    symbol: str
    length: int
    """POLYMUL_LEN."""
    cases: list[Case]
    fewest: int
    """How many calls are made however slow they are."""
    timeout: float
    transform: bool = False

    @cached_property
    def calls(self) -> list[Case]:
        return self.cases[:1] * REPEAT + self.cases

    @property
    def dtype(self) -> np.dtype[Any]:
        return coefficient_type(self.ring)

    def buffers(self, call: int) -> NDArray[Any]:
        """c, a and b, as rows. A transform finds its input in c too, so it may work in place."""
        rows, case = np.zeros((3, self.length), self.dtype), self.calls[call]
        rows[0] = np.frombuffer(np.random.default_rng(call).bytes(rows[0].nbytes), self.dtype)
        rows[1:, : self.ring.n] = case.a, case.b
        if self.transform:
            rows[0] = rows[1]
        return rows

    def contrasts(self) -> list[int]:
        """Each case's call, with two random ones, zeros and an extreme one in front."""
        names = [case.name.partition(",")[0] for case in self.calls]
        first = [REPEAT, names.index(RANDOM, REPEAT + 1), names.index(ZERO), names.index(EXTREME)]
        return list(dict.fromkeys([*first, *range(REPEAT, len(names))]))

    def finding(self, kind: str, message: str, call: int, **details: Any) -> Finding:
        """A fault that this call showed."""
        case = self.calls[min(call, len(self.calls) - 1)]
        operands = {"name": case.name, "a": case.a.tolist()}
        operands |= {} if self.transform else {"b": case.b.tolist()}
        return Finding(kind, message, {"input": operands, **details})

    def stray(self, buffer: str | None, offset: int, where: str, call: int) -> Finding:
        """A store that is so many bytes from the start of c, a or b, or else at this address."""
        index, at = offset // self.dtype.itemsize, f", at {where}" * bool(where)
        if buffer in ("a", "b") and 0 <= index < self.length:
            message = f"a changed input: it writes to {buffer}[{index}]{at}"
            return self.finding("input", message, call, buffer=buffer, index=index)
        place = f"{buffer}[{index}]" if buffer else f"the address {offset:#x}"
        return self.finding("write", f"a write outside the output, to {place}{at}", call)

    def registers(self, names: list[str], call: int) -> Finding:
        message = f"a callee-saved register is not restored: {', '.join(names)}"
        return self.finding("register", message, call, registers=names)

    def dependence(self, kind: str, what: str, where: str, call: int) -> Finding:
        """Something that differed between this call and the reference."""
        if call == REPEAT:
            message = f"{what} differs between two calls on the same operands, at {where}"
            message += "; it depends on static data, or on memory that was never set"
            return self.finding("state", message, call)
        return self.finding(kind, f"{what} depends on the operands, at {where}", call)
