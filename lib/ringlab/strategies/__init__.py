"""Chains of tricks, and what follows from one: its proof, its bounds and its cost."""

from ringlab.strategies.proof import Refuted
from ringlab.strategies.strategy import Strategy

__all__ = ["Refuted", "Strategy"]
