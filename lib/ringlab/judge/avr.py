"""The AVR, whose simulator checks each store. With no cache, only its cycle count can leak."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ringlab.errors import TooLarge
from ringlab.judge import stops
from ringlab.judge.build import Build
from ringlab.judge.finding import Finding
from ringlab.judge.flags import merged
from ringlab.judge.observations import Observations
from ringlab.judge.program import Program
from ringlab.judge.sources import Sources
from ringlab.judge.suite import REFERENCE, REPEAT, Suite
from ringlab.targets import cache
from ringlab.targets.avr import costs, simulator
from ringlab.targets.avr.simulator import RAM, Argument, Direct, Job, Stopped
from ringlab.targets.library import ALIGNMENT
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report
from ringlab.targets.tools import AVR_CC

BUDGET = 250_000_000
"""The cycles after which a slow kernel is given no more inputs."""
_DEVICE, _RET = f"-mmcu={simulator.DEVICE}", b"\x08\x95"
_EXITS = "exit", "_exit", "__stop_program"
_MAIN = "__attribute__((weak)) int main(void) { return 0; }\n"


class Avr:
    def __init__(self, sources: Sources, flags: Sequence[str], suite: Suite, work: Path) -> None:
        main = cache.build(AVR_CC, [_DEVICE, "-c"], {"main.c": _MAIN}, ".o")
        self.suite = suite
        build = Build(AVR_CC, merged([_DEVICE], flags), [str(main)], sources, suite.symbol, work)
        self.program = Program(build, suite.symbol)
        self.size, self.starts = suite.length * suite.dtype.itemsize, {}
        end = max(simulator.static_end(self.program.elf), RAM.start)
        for name in "cab":
            self.starts[name] = -(-end // ALIGNMENT) * ALIGNMENT + ALIGNMENT
            end = self.starts[name] + self.size
        if end + ALIGNMENT > RAM.stop:
            raise TooLarge(
                f"three polynomials and the static data take {end - RAM.start:,} bytes, "
                "and the ATmega1284 has 16 kB of RAM"
            )

    def _run(self, calls: Sequence[int], apart: bool = False) -> Report:
        def direct(i: int) -> Direct:
            starts = enumerate(self.starts.values(), 3 * i)
            arguments = [Argument(row * self.size, self.size, start) for row, start in starts]
            return Direct(self.program.entry, 1, arguments)

        data = b"".join(self.suite.buffers(call).tobytes() for call in calls)
        job = Job(
            list(map(direct, range(len(calls)))), data, None, apart, self.suite.fewest, BUDGET
        )
        return simulator.run(self.program.elf, [self.program.entry], self.suite.timeout, job)

    def _stop(self, stop: Stopped, call: int) -> Finding:
        suite, where = self.suite, self.program.where(stop.address)
        if "restore sp" in stop.cause:
            return suite.registers(["sp"], call)
        if "did not end" in stop.cause:
            return stops.hang(suite, where, call)
        if "halted" in stop.cause and self.program.function(stop.address) in _EXITS:
            return suite.finding("crash", "a crash: it ended the program, and did not return", call)
        if "halted" in stop.cause:
            return suite.finding("hang", f"a hang: it halts or loops for ever, at {where}", call)
        message = re.sub(
            "^(stopped )?", lambda m: "a crash " if m[0] else "a crash: it ", stop.cause
        )
        returns = self.program.elf.bytes_at(stop.address, 2) == _RET
        return suite.finding("crash", f"{message}, at {where}" + stops.UNBALANCED * returns, call)

    def _breaches(self, report: Report) -> Iterator[Finding]:
        changed: dict[int, int] = {}
        for kind, (call, *numbers) in report.breaches:
            if kind == "changed":
                changed.setdefault(numbers[0], call)
                continue
            pc, address = numbers
            near = range(-ALIGNMENT // 2, self.size + ALIGNMENT // 2)
            name = next((name for name, at in self.starts.items() if address - at in near), None)
            offset = address - self.starts[name] if name else address
            yield self.suite.stray(name, offset, self.program.where(pc), call)
        if changed:
            names = [f"r{n}" + " (which must be zero)" * (n == 1) for n in sorted(changed)]
            yield self.suite.registers(names, min(changed.values()))

    def _timing(self, cycles: list[int]) -> Iterator[Finding]:
        call = next((i for i in range(REPEAT, len(cycles)) if cycles[i] != cycles[REFERENCE]), None)
        if call is None:
            return
        _, *two = self._run([0, REFERENCE, call], apart=True).apart
        first, second = ({site.address: site for site in report.sites} for report in two)
        # The branch at the root runs equally often, and is taken a different number of times.
        differing = sorted(
            (first[pc].executions != second[pc].executions, pc)
            for pc in first.keys() & second.keys()
            if first[pc].cycles != second[pc].cycles
        )
        pc = differing[0][1] if differing else min(first.keys() ^ second.keys(), default=0)
        where = self.program.where(pc) + ", in a division" * self.program.divides(pc)
        where += f": a call takes {min(cycles[REFERENCE:]):,} to {max(cycles[REFERENCE:]):,} cycles"
        yield self.suite.dependence("cycles", "its cycle count", where, call)

    def observe(self) -> Observations:
        observed, stop = Observations(), None
        try:
            report = self._run(range(len(self.suite.calls)))
        except Stopped as stopped:
            report, stop = stopped.report, stopped
        # A call that returns to the wrong place is counted, and leaves no result.
        done = len(report.calls) - bool(stop and "restore sp" in stop.cause)
        rows = np.frombuffer(report.job, self.suite.dtype).reshape(-1, 3, self.suite.length)
        observed.outputs, observed.traced = list(rows[:done, 0, : self.suite.ring.n]), done
        observed.findings += self._breaches(report)
        if stop:
            observed.findings.append(self._stop(stop, done))
        else:
            observed.findings += self._timing([call.cycles for call in report.calls])
        return observed

    def measure(self, observed: Observations) -> tuple[Measurement, Report]:
        """The cost of the reference call."""
        report = self._run(range(REFERENCE + 1), apart=True).apart[-1]
        flags = " ".join(self.program.build.flags)
        return costs.measurement(self.program.elf, report, AVR_CC.version(), flags), report
