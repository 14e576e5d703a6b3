"""A strategy for any ring at all: a plain product over the integers, by transforms, then a fold."""

from itertools import count
from math import prod

from ringlab.arithmetic.modular import is_prime
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload
from ringlab.strategies.schedule import PORTABLE
from ringlab.strategies.strategy import Strategy

_SCHOOLBOOK_DEGREE = 64
_LEAF_LAYERS = 2
"""The transforms stop two layers short, at products of degree 4."""


def auxiliary_primes(largest: int, order: int) -> list[int]:
    """The fewest primes below 2³⁰ with roots of this order that tell ±largest apart."""
    how_many = next(k for k in count(1) if 2 * largest < 2 ** (29 * k))
    # Small primes leave room for lazy reduction, so take the first ones that are large enough.
    start = 1 << -(-(2 * largest).bit_length() // how_many)
    candidates = filter(is_prime, count(-(-start // order) * order + 1, order))
    primes = [next(candidates) for _ in range(how_many)]
    assert prod(primes) > 2 * largest
    return primes


def general(ring: Ring, workload: Workload | bool) -> Strategy:
    """A strategy in portable C that asks nothing of q, of f or of the machine."""
    strategy = Strategy(ring, workload)
    if ring.n <= _SCHOOLBOOK_DEGREE:
        return strategy.schedule(design=PORTABLE)
    log_length = (2 * ring.n - 2).bit_length()
    layers = log_length - _LEAF_LAYERS
    primes = auxiliary_primes(strategy.workload.largest(ring), 1 << layers)
    lifted = strategy.embed().lift(*primes).embed(f"x^{1 << log_length}-1")
    return lifted.cooley_tukey(2, layers).schedule(design=PORTABLE)
