"""The interface by which `check` builds, runs and measures a function on any target."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.judge.building.program import LinkedProgram
from ringlab.judge.building.sources import UserSources
from ringlab.judge.contract.call import FunctionCall
from ringlab.judge.inputs.cases import Case
from ringlab.judge.inputs.suite import REPEAT, Suite
from ringlab.judge.running.observations import Observations
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report


class NoReturn(Exception):
    """The function crashed or hung on an input that was not among the sampled ones."""

    def __init__(self, case: Case) -> None:
        self.case = case


class Runner(ABC):
    """Makes a suite's calls to a program. Each target has a subclass."""

    def __init__(self, program: LinkedProgram, suite: Suite) -> None:
        self.program, self.suite = program, suite

    @classmethod
    @abstractmethod
    def built(
        cls, sources: UserSources, flags: Sequence[str], call: FunctionCall, work: Path
    ) -> LinkedProgram:
        """Compile the user's code, and link it with whatever makes the calls."""

    @abstractmethod
    def observe(self) -> Observations:
        """Make the calls under the watcher, and gather their results and faults."""

    @abstractmethod
    def outputs(self) -> list[Ints]:
        """Make the calls with no watcher, and give their results until one does not return."""

    @abstractmethod
    def measure(self, observed: Observations) -> tuple[Measurement, Report | None]:
        """The cycles and memory of the reference call, and the meter's report if there is one."""

    def on(self, cases: Sequence[Case]) -> Self:
        """A runner of the same program, with these cases after the reference case."""
        return type(self)(self.program, self.suite.only(cases))

    def results(self, cases: Sequence[Case]) -> list[Ints]:
        """The function's results on these cases, up to the first on which it does not return."""
        return self.on(cases).outputs()[REPEAT + 1 :]

    def all_results(self, cases: Sequence[Case]) -> Ints:
        """The function's results, with a row for each case. It may raise `NoReturn`."""
        got = self.results(cases)
        if len(got) < len(cases):
            raise NoReturn(cases[len(got)])
        return np.array(got)
