"""The planner, which finds a fast kernel for any ring and proves its strategy.

A *sketch* is a chain that has been written down as text, but not built. `transforms`, `bilinear`
and `special` make up to a thousand sketches, and `model` estimates their cycles. `search` picks the
best few, which `trials` compiles, checks and measures. `refusals` says why the other tricks do not
apply, and `remembered` keeps the winner for the next use.
"""

from ringlab.planner.planning import plan, winner
from ringlab.planner.result import Plan

__all__ = ["Plan", "plan", "winner"]
