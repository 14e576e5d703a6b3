"""Transforms that stop at degree 16, modulo primes of 16 bits: the shape that suits AVX2."""

from math import prod

from ringlab.arithmetic.modular import factors, is_prime
from ringlab.errors import NotApplicable
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload
from ringlab.strategies.strategy import Strategy

BLOCK = 16
MODULUS_LIMIT = 2**14
"""Below it, two reduced values can be added in a 16-bit lane."""
_ODD_PARTS = 1, 3, 5, 9, 27
_MOST_PRIMES = 4


def _primes(largest: int, order: int) -> list[int]:
    """The fewest primes with roots of this order that tell ±largest apart."""
    candidates = [p for p in range(order + 1, MODULUS_LIMIT, order) if p > 2 and is_prime(p)]
    for how_many in range(1, _MOST_PRIMES + 1):
        # The smallest that will do leave room for the most layers between reductions.
        for end in range(how_many, len(candidates) + 1):
            if prod(primes := candidates[end - how_many : end]) > 2 * largest:
                return primes
    raise NotApplicable(
        f"the primes below {MODULUS_LIMIT} with roots of order {order} cannot hold ±{largest}"
    )


def _at_least(count: int) -> int:
    """The next number of blocks that splits cheaply."""
    return min(odd << (-(-count // odd) - 1).bit_length() for odd in _ODD_PARTS)


def _layers(s: Strategy, blocks: int) -> Strategy:
    """Odd radices first, where the first layer has zeros to skip and no twiddle factors."""
    for radix, layers in sorted(factors(blocks).items(), reverse=True):
        s = s.cooley_tukey(radix, layers)
    return s


def lifted(ring: Ring, workload: Workload | bool) -> Strategy:
    """A strategy for any ring, which lifts to about three primes. Only x^n ± 1 is not padded."""
    s = Strategy(ring, workload)
    largest, blocks = s.workload.largest(ring), ring.n // BLOCK
    constant, *others = ring.modulus[:-1]
    if abs(constant) == 1 and not any(others) and blocks and ring.n == BLOCK * _at_least(blocks):
        cyclic = ring.product.relations[0].coefficients.item() == 1
        return _layers(s.lift(*_primes(largest, blocks if cyclic else 2 * blocks)), blocks)
    blocks = _at_least(-(-(2 * ring.n - 1) // BLOCK))
    primes = _primes(largest, blocks)
    return _layers(s.embed().lift(*primes).embed(f"x^{BLOCK * blocks}-1"), blocks)
