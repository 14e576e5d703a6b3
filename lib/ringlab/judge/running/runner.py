"""What `check` needs of a target."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from ringlab.arithmetic.modular import Ints
from ringlab.judge.building.program import LinkedProgram
from ringlab.judge.building.sources import UserSources
from ringlab.judge.contract.call import FunctionCall
from ringlab.judge.inputs.cases import Case
from ringlab.judge.inputs.suite import REPEAT, Suite
from ringlab.judge.running.observations import Observations
from ringlab.targets.measurement import Measurement
from ringlab.targets.metering import Report


class Runner(ABC):
    """A program on one target, with the calls that it is to make."""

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
