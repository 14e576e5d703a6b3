"""Chains of tricks, and what follows from one: its proof, its bounds and its cost.

A `Strategy` (`strategy`, `tricks`) holds a `tree` of products. `proof` and `identity` prove that
tree, `cost` counts its operations, and `display` draws it. `program` turns it into the actions of
the portable C, whose `bounds` lead to the search for an `overflow`. `recording`, `chains` and
`saved` write a strategy down and read it back, and `named` has the strategies of the named kernels.
"""

from ringlab.strategies.proof import Refuted
from ringlab.strategies.strategy import Strategy

__all__ = ["Refuted", "Strategy"]
