"""Running a function on the AVR, under simavr.

The simulator checks each store and the callee-saved registers. The AVR has no cache, so the cycle
count is the only thing that is compared from one input to the next.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import ceil
from pathlib import Path

from ringlab.arithmetic.modular import Ints
from ringlab.errors import InputError, TooLarge
from ringlab.judge.building.build import Build
from ringlab.judge.building.flags import merged
from ringlab.judge.building.program import LinkedProgram
from ringlab.judge.building.sources import UserSources
from ringlab.judge.contract.call import FunctionCall
from ringlab.judge.finding import Finding
from ringlab.judge.inputs.suite import REFERENCE, REPEAT, Suite
from ringlab.judge.running import crashes
from ringlab.judge.running.observations import Observations
from ringlab.judge.running.runner import Runner
from ringlab.targets import cache
from ringlab.targets.avr import costs, simulator
from ringlab.targets.avr.simulator import RAM, Argument, DirectCall, Job, Stopped
from ringlab.targets.library import ALIGNMENT
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report
from ringlab.targets.tools import AVR_CC

BUDGET = 250_000_000
"""The cycles after which a slow kernel is given no more inputs."""
_DEVICE = f"-mmcu={simulator.DEVICE}"
_RET = b"\x08\x95"
_ARGUMENTS = 4
_EXITS = "exit", "_exit", "__stop_program"
_MAIN = "__attribute__((weak)) int main(void) { return 0; }\n"


class AvrRunner(Runner):
    def __init__(self, program: LinkedProgram, suite: Suite) -> None:
        super().__init__(program, suite)
        contract = suite.contract
        if contract.arguments[0] != contract.output:
            raise InputError("on the AVR, the result must be the function's first argument")
        # The buffers follow the static data, each after a gap that shows an overrun.
        self.starts: dict[str, int] = {}
        end = max(simulator.static_end(program.elf), RAM.start)
        for name in contract.buffers:
            self.starts[name] = ceil(end / ALIGNMENT) * ALIGNMENT + ALIGNMENT
            end = self.starts[name] + suite.byte_count(name)
        if end + ALIGNMENT > RAM.stop:
            raise TooLarge(
                f"the polynomials and the static data take {end - RAM.start:,} bytes, "
                "and the ATmega1284 has 16 kB of RAM"
            )
        self.words = program.arguments(contract, self.starts, _ARGUMENTS, 16)
        sizes = list(map(suite.byte_count, contract.buffers))
        self.offsets = dict(zip(contract.buffers, accumulate([0, *sizes]), strict=False))
        self.record = sum(sizes)
        """The bytes of one call's buffers in a job."""

    @classmethod
    def built(
        cls, sources: UserSources, flags: Sequence[str], call: FunctionCall, work: Path
    ) -> LinkedProgram:
        main = cache.build(AVR_CC, [_DEVICE, "-c"], {"main.c": _MAIN}, ".o")
        return LinkedProgram(
            Build(AVR_CC, merged([_DEVICE], flags), [str(main)], sources, call, work)
        )

    def _run(self, calls: Sequence[int], apart: bool = False) -> Report:
        """Simulate these calls. With `apart`, the report also has one of its own for each."""
        suite = self.suite

        def direct(i: int) -> DirectCall:
            arguments = [
                Argument(i * self.record + self.offsets[one], suite.byte_count(one), word)
                if isinstance(one, str)
                else Argument(address=word)
                for one, word in zip(suite.contract.arguments, self.words, strict=True)
            ]
            return DirectCall(self.program.entry, 1, arguments)

        data = b"".join(suite.contents(name, call) for call in calls for name in self.starts)
        job = Job(
            list(map(direct, range(len(calls)))), data, None, apart, self.suite.fewest, BUDGET
        )
        return simulator.run(self.program.elf, [self.program.entry], self.suite.timeout, job)

    def _crash_or_hang(self, stop: Stopped, call: int) -> Finding:
        suite, where = self.suite, self.program.where(stop.address)
        if "restore sp" in stop.cause:
            return suite.unrestored(["sp"], call)
        if "did not end" in stop.cause:
            return crashes.hang(suite, where, call)
        if "halted" in stop.cause and self.program.function(stop.address) in _EXITS:
            return suite.finding("crash", "a crash: it ended the program, and did not return", call)
        if "halted" in stop.cause:
            return suite.finding(
                "hang", f"a hang: it halts or loops for ever, at {where}", call, where
            )
        if stop.cause.startswith("stopped "):
            message = f"a crash {stop.cause.removeprefix('stopped ')}, at {where}"
        else:
            message = f"a crash: it {stop.cause}, at {where}"
        if self.program.elf.bytes_at(stop.address, 2) == _RET:
            message += crashes.UNBALANCED
        return suite.finding("crash", message, call, where)

    def _broken_rules(self, report: Report) -> Iterator[Finding]:
        """The stray stores and the unrestored registers that the simulator has reported."""
        changed: dict[int, int] = {}
        for kind, (call, *numbers) in report.breaches:
            if kind == "changed":
                changed.setdefault(numbers[0], call)
                continue
            pc, address = numbers
            near = (
                name
                for name, start in self.starts.items()
                if -ALIGNMENT // 2 <= address - start < self.suite.byte_count(name) + ALIGNMENT // 2
            )
            name = next(near, None)
            offset = address - self.starts[name] if name else address
            yield self.suite.stray_store(name, offset, self.program.where(pc), call)
        if changed:
            names = ["r1 (which must be zero)" if n == 1 else f"r{n}" for n in sorted(changed)]
            yield self.suite.unrestored(names, min(changed.values()))

    def _timing_leak(self, cycles: list[int]) -> Iterator[Finding]:
        """If a call's cycles differ from the reference's, find the branch that causes it."""
        call = next((i for i in range(REPEAT, len(cycles)) if cycles[i] != cycles[REFERENCE]), None)
        if call is None:
            return
        _, *two = self._run([0, REFERENCE, call], apart=True).apart
        first, second = ({site.address: site for site in report.sites} for report in two)
        # That branch runs equally often in both calls, and is taken a different number of times.
        differing = sorted(
            (first[pc].executions != second[pc].executions, pc)
            for pc in first.keys() & second.keys()
            if first[pc].cycles != second[pc].cycles
        )
        pc = differing[0][1] if differing else min(first.keys() ^ second.keys(), default=0)
        more = ", in a division" if self.program.divides(pc) else ""
        more += f": a call takes {min(cycles[REFERENCE:]):,} to {max(cycles[REFERENCE:]):,} cycles"
        yield self.suite.dependence("cycles", "its cycle count", self.program.where(pc), call, more)

    def _run_all(self) -> tuple[list[Ints], Report, Stopped | None]:
        stop = None
        try:
            report = self._run(range(len(self.suite.calls)))
        except Stopped as stopped:
            report, stop = stopped.report, stopped
        # A call that returns to the wrong place is counted, and leaves no result.
        done = len(report.calls)
        if stop and "restore sp" in stop.cause:
            done -= 1
        start = self.offsets[self.suite.contract.output]
        outputs = [self.suite.output(report.job, i * self.record + start) for i in range(done)]
        return outputs, report, stop

    def outputs(self) -> list[Ints]:
        return self._run_all()[0]

    def observe(self) -> Observations:
        outputs, report, stop = self._run_all()
        observed = Observations(outputs, list(self._broken_rules(report)), traced=len(outputs))
        if stop:
            observed.stop = self._crash_or_hang(stop, len(outputs))
            observed.findings.append(observed.stop)
        else:
            observed.findings += self._timing_leak([call.cycles for call in report.calls])
        return observed

    def measure(self, observed: Observations) -> tuple[Measurement, Report]:
        report = self._run(range(REFERENCE + 1), apart=True).apart[-1]
        flags = " ".join(self.program.build.flags)
        return costs.measurement(self.program.elf, report, AVR_CC.version(), flags), report
