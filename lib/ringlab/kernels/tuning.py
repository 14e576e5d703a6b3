"""How a target offers tuned code for a named strategy."""

from collections.abc import Callable
from dataclasses import dataclass

from ringlab.kernels.source import Source
from ringlab.rings.ring import Ring
from ringlab.strategies.strategy import Strategy


@dataclass(frozen=True)
class Tuning:
    """A special generator for the named kernel of this name, on the rings that it suits."""

    name: str
    suits: Callable[[Ring], bool]
    small: bool
    """Whether the code needs a ternary second operand, even if the strategy does not."""
    source: Callable[[Strategy], Source | None]
    """Makes the code from the strategy. If it gives None, a family or the compiler is tried."""
