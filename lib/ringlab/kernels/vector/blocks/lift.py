"""Converting residues modulo several 16-bit auxiliary primes back to modulo q."""

from collections.abc import Sequence
from math import prod

from ringlab.compiler.ir.values import Vector
from ringlab.compiler.machines.avx2 import Avx2
from ringlab.kernels.vector.blocks.place import LANES, Place, guarded_scratch


def _combination(f: Avx2, vectors: Sequence[Vector], factors: Sequence[int]) -> Vector:
    """Σ factor·vector. More than two products share one Montgomery reduction, if q is odd."""
    if f.modulus % 2 and sum(c % f.modulus != 1 for c in factors) > 2:
        return f.dot(list(zip(vectors, factors, strict=True)))
    first, *rest = (
        x if c % f.modulus == 1 else f.times(x, c % f.modulus)
        for x, c in zip(vectors, factors, strict=True)
    )
    return sum(rest, first)


def recombine(f: Avx2, residues: dict[int, Place], size: int, q: int, scale: int) -> Place:
    """From the residues modulo each prime to `scale` times the centred integer, modulo q.

    Garner's algorithm writes the integer as d₀ + d₁·p₀ + d₂·p₀p₁ + …, with every digit centred.
    Each digit takes a loop of its own, as one long chain of products would leave the units idle.
    """
    primes, digits = list(residues), list[Place]()
    weights = [prod(primes[:i]) for i in range(len(primes))]
    for p, weight in zip(primes, weights, strict=True):
        f.q = p
        digit = guarded_scratch(f, size)
        inverse = pow(weight, -1, p)
        for i in f.loop(-(-size // LANES)):
            x, *known = (place.load(f, LANES * i) for place in [residues[p], *digits])
            vectors = [x - known[0], *known[1:]] if known else [x]
            factors = [inverse, *(-w * inverse % p for w in weights[1 : len(known)])]
            digit.store(f, LANES * i, f.freeze(_combination(f, vectors, factors)))
        digits.append(digit)
    f.q = q
    whole = guarded_scratch(f, size)
    for i in f.loop(-(-size // LANES)):
        vectors = [digit.load(f, LANES * i) for digit in digits]
        whole.store(f, LANES * i, _combination(f, vectors, [w * scale % q for w in weights]))
    return whole
