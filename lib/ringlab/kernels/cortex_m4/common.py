"""Small things that several of the Cortex-M4's generators need."""

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Step

REGISTERS = (*(f"r{i}" for i in range(13)), "lr")
"""The core registers that can hold data."""
GENERATED = "/* Generated from the strategy of polymul.h. */\n"


def linear_steps(strategy: Strategy) -> list[Step]:
    """The strategy's steps, without its lift."""
    return [step for step in strategy.steps if isinstance(step, Step)]


def with_spare_entry(x: Ints, count: int) -> Ints:
    """So many values of odd length, each with a zero after it, so that it fills whole words."""
    return np.pad(x.reshape(count, -1), [(0, 0), (0, 1)]).ravel()


def without_spare_entry(x: Ints, count: int) -> Ints:
    """The inverse of `with_spare_entry`."""
    return x.reshape(count, -1)[:, :-1].ravel()
