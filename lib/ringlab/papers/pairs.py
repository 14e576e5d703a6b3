"""A published count of cycles on the Cortex-M4, beside our modelled one."""

from dataclasses import dataclass

from ringlab.papers.comparison import Comparison
from ringlab.papers.records import Published
from ringlab.targets.measurement import Measurement

MODEL_ERROR = 0.015
"""The relative error of the Cortex-M4 model on assembly. A smaller gap is a tie."""

TIMER_CYCLES = 46
"""About what reading the timer adds to a published count. A modelled count has none of it."""

RULE = (
    f"A published count includes about {TIMER_CYCLES} cycles of timer overhead, which each gap "
    f"allows for. A gap within {MODEL_ERROR:.1%} is a tie."
)


@dataclass(frozen=True)
class CyclePair:
    """A published count and ours. The verdict allows for the timer and for the model's error."""

    theirs: Published
    ours: float

    @property
    def verdict(self) -> str:
        return self.compared().verdict

    def compared(self, cost: Measurement | None = None) -> Comparison:
        return Comparison(self.theirs, self.ours, cost, tie=MODEL_ERROR, timer=TIMER_CYCLES)
