"""What `check` needs of a target."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from ringlab.arithmetic.modular import Ints
from ringlab.judge.call import Call
from ringlab.judge.cases import Case
from ringlab.judge.observations import Observations
from ringlab.judge.program import Program
from ringlab.judge.sources import Sources
from ringlab.judge.suite import REPEAT, Suite
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report


class Machine(ABC):
    """A program on one target, with the calls that it is to make."""

    def __init__(self, program: Program, suite: Suite) -> None:
        self.program, self.suite = program, suite

    @classmethod
    @abstractmethod
    def built(cls, sources: Sources, flags: Sequence[str], call: Call, work: Path) -> Program:
        """Compile the user's code, and link it with whatever makes the calls."""

    @abstractmethod
    def observe(self) -> Observations:
        """Make the calls under watch, and gather what they show."""

    @abstractmethod
    def outputs(self) -> list[Ints]:
        """Make the calls unwatched. The list ends at the first that does not return."""

    @abstractmethod
    def measure(self, observed: Observations) -> tuple[Measurement, Report | None]:
        """The cost of the reference call."""

    def on(self, cases: Sequence[Case]) -> Self:
        """The same program, with other cases after the reference."""
        return type(self)(self.program, self.suite.only(cases))

    def results(self, cases: Sequence[Case]) -> list[Ints]:
        """Its outputs on other cases, as far as it returns."""
        return self.on(cases).outputs()[REPEAT + 1 :]
