"""Butterflies: the values of a short polynomial at the powers of a root of unity."""

from collections.abc import Callable, Sequence

from ringlab.arithmetic.modular import centre
from ringlab.operators.values import Value, dot

type Butterfly = Callable[[Sequence[Value], int, int], list[Value]]
"""(u, ω, modulus) ↦ [Σ ω^(st)·u_s for each t], where ω has order len(u)."""


def butterfly(u: Sequence[Value], omega: int, modulus: int) -> list[Value]:
    """The butterfly by its definition, but radix 3 takes one product, since there ω² = −1 − ω."""
    radix = len(u)
    if radix == 3:
        t = int(centre(omega, modulus)) * (u[1] - u[2])
        return [u[0] + u[1] + u[2], u[0] - u[2] + t, u[0] - u[1] - t]
    return [
        dot((centre(pow(omega, s * t, modulus), modulus), x) for s, x in enumerate(u))
        for t in range(radix)
    ]
