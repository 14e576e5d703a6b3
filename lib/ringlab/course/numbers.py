"""The number theory that several exercises and the homework share.

A student's numbers are drawn by these functions. If one of them draws differently, then the
chapters' stored outputs are stale, and homework that was handed out is marked by other numbers.
"""

from collections.abc import Sequence
from math import prod
from random import Random

from ringlab.arithmetic.modular import is_prime, order


def primes(low: int, high: int, *, step: int = 2, residue: int = 1) -> list[int]:
    """The primes in low..high − 1 that are `residue` modulo `step`, in rising order."""
    first = low + (residue - low) % step
    return [q for q in range(first, high, step) if is_prime(q)]


def random_prime(
    random: Random, low: int = 1000, high: int = 16_000, *, step: int = 2, residue: int = 1
) -> int:
    """A prime in low..high − 1 that is `residue` modulo `step`."""
    return random.choice(primes(low, high, step=step, residue=residue))


def random_generator(random: Random, p: int) -> int:
    """An element of order p − 1 modulo the odd prime p."""
    return random.choice([g for g in range(2, p) if order(g, p) == p - 1])


def reversed_bits(i: int, bits: int) -> int:
    """brv(i), for an i of this many bits."""
    return int(f"{i:0{bits}b}"[::-1], 2)


def two_adic_valuation(n: int) -> int:
    """The number of times that 2 divides n, for n ≠ 0."""
    lowest_one = n & -n
    return lowest_one.bit_length() - 1


def crt(residues: Sequence[int], moduli: Sequence[int]) -> int:
    """The least non-negative integer that has these residues modulo these coprime moduli."""
    whole = prod(moduli)
    pairs = zip(residues, moduli, strict=True)
    return sum(r * (whole // m) * pow(whole // m, -1, m) for r, m in pairs) % whole
