"""A `Library` for any emulator that can make a list of calls and report on them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ringlab.targets import metering
from ringlab.targets.library import Buffers, Call, Observed
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report


class Emulated(ABC):
    """The methods that emulated targets share. A subclass builds the code, and adds three more."""

    timed: ClassVar[bool] = False

    @abstractmethod
    def metered(
        self, calls: Sequence[Call], buffers: Buffers, *, apart: bool = False
    ) -> tuple[dict[str, NDArray[Any]], Report]:
        """Make the calls, and return the buffers after them and the meter's report.

        With `apart`, the report also holds a separate one for each call.
        """

    @abstractmethod
    def _cost(self, report: Report) -> Measurement:
        """The measurement that a report amounts to."""

    @abstractmethod
    def _rows_at_once(self, row_bytes: int) -> int:
        """How many products of such operands one run of the emulator takes."""

    def run(self, calls: Sequence[Call], buffers: Buffers) -> dict[str, NDArray[Any]]:
        return self.metered(calls, buffers)[0]

    def observe(self, calls: Sequence[Call], buffers: Buffers) -> Observed:
        after, report = self.metered(calls, buffers, apart=True)
        return Observed(after, list(map(self._cost, report.apart)), [c.trace for c in report.calls])

    def multiply(self, a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
        c = np.full(a.shape, -12345, a.dtype)
        at_once = self._rows_at_once(a.shape[1] * a.itemsize)
        for start in range(0, len(a), at_once):
            rows = range(start, min(start + at_once, len(a)))
            buffers = {f"{n}{i}": x[i] for i in rows for n, x in zip("cab", (c, a, b), strict=True)}
            after = self.run([Call("polymul", [f"{n}{i}" for n in "cab"]) for i in rows], buffers)
            c[start : rows.stop] = [after[f"c{i}"] for i in rows]
        return c

    def measure(self, buffers: Buffers) -> Measurement:
        _, report = self.metered([Call("polymul", "cab")], {name: buffers[name] for name in "cab"})
        return metering.of_polymul(self._cost(report))
