"""From any ring to a proved and measured kernel.

`transforms`, `schemes` and `special` sketch chains, `model` ranks them, `trials` compiles and
measures those that `search` picks, and `refusals` says why the other tricks do not apply.
"""

from ringlab.planner.planning import plan, winner
from ringlab.planner.result import Plan

__all__ = ["Plan", "plan", "winner"]
