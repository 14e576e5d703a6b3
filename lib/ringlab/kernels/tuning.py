"""How a target offers tuned code for a named strategy."""

from collections.abc import Callable
from dataclasses import dataclass

from ringlab.kernels.source import Source
from ringlab.rings.ring import Ring
from ringlab.strategies.strategy import Strategy


@dataclass(frozen=True)
class Tuning:
    """Tuned stages for the strategy with this name, on the rings that they suit."""

    name: str
    suits: Callable[[Ring], bool]
    small: bool
    """Whether the code needs a ternary second operand, even if the strategy does not."""
    source: Callable[[Strategy], Source | None]
    """It takes its constants from the strategy. None falls back to portable C."""
