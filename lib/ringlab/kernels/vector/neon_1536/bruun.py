"""From x³² + 1 to four trinomials x⁸ + αx⁴ + 1, their products, and the inverse (CCHLY23 §3.3).

Two polynomials of 32 coefficients become eight trinomials, one in each lane. The second layer
works on half vectors, so it sits inside the 8 × 8 transposition, after its first round.
"""

from collections.abc import Sequence

import numpy as np

from ringlab.arithmetic.modular import Ints, centre, inverses
from ringlab.arithmetic.words import largest
from ringlab.compiler.ir.values import Buffer, Lanes, Vector
from ringlab.compiler.machines.neon import Neon
from ringlab.kernels.vector.comments import described
from ringlab.transforms import trinomials
from ringlab.transforms.step import Step

_GROUP = 64


def in_lanes(x: Ints) -> Ints:
    """From (polynomial, first sign, second sign, coefficient) to the order of the lanes."""
    return x.reshape(-1, 2, 2, 2, 8).transpose(0, 4, 2, 1, 3).ravel()


def in_order(x: Ints) -> Ints:
    """The inverse of `in_lanes`."""
    return x.reshape(-1, 8, 2, 2, 2).transpose(0, 3, 2, 4, 1).ravel()


def _alphas(step: Step) -> Ints:
    """The middle coefficient α of each trinomial that the step leaves."""
    alphas, betas = trinomials.coefficients(step.children[0], "Bruun's split", 2)
    assert (betas == 1).all()
    return alphas


def _scaled(f: Neon, x: Vector, c: Ints, plus: Vector) -> Vector:
    """plus + c·x, with no product if c is ±1."""
    c = centre(c, f.modulus)
    return f.add(plus, x, int(c[0])) if set(c) in ({1}, {-1}) else f.times(x, Lanes(c), plus)


def _with_headroom(f: Neon, x: Vector) -> Vector:
    """x, reduced if need be, so that two sums of the form x + product can be added in 16 bits.

    A butterfly has two sums for its four inputs, so this is the cheapest place to reduce.
    """
    return f.within(x, largest(16) // 2 - f.modulus)


def _split(f: Neon, xs: Sequence[Vector], alpha: Ints) -> list[Vector]:
    """Σ xs[i]·yⁱ modulo y² + αy + 1, and modulo y² − αy + 1."""
    x0, x1, x2, x3 = xs
    low, high = f.times(x3, Lanes(alpha)), f.times(x2, Lanes(alpha))
    even, odd = _with_headroom(f, x0 - x2), _with_headroom(f, _scaled(f, x3, alpha * alpha - 1, x1))
    return [even + low, odd - high, even - low, odd + high]


def _join(f: Neon, xs: Sequence[Vector], alpha: Ints) -> list[Vector]:
    """The inverse of `_split`, with a pending scale of 2."""
    x0, x1, x2, x3 = xs
    y2, y3 = (f.times(x, Lanes(inverses(alpha, f.modulus))) for x in (x3 - x1, x0 - x2))
    return [x0 + x2 + y2, _scaled(f, y3, 1 - alpha * alpha, x1 + x3), y2, y3]


class Bruun:
    """Takes the strategy's two steps of Bruun's algorithm, and records their three routines."""

    def __init__(self, first: Step, second: Step) -> None:
        self.q = first.modulus
        self.leaves = _alphas(second)
        self.outer = _alphas(first)[:1]
        self.inner = np.repeat(self.leaves[[0, 2]], 4)

    def forward(self, symbol: str, hat: Buffer) -> Neon:
        f = Neon(symbol, self.q, hat)
        for k in f.loop(hat.size // _GROUP, unroll=4):
            quarters = []
            for start in _GROUP * k, _GROUP * k + 32:
                ys = _split(f, [f.load(hat, start + 8 * i) for i in range(4)], self.outer)
                halves = [*f.zip(ys[0], ys[2], 4), *f.zip(ys[1], ys[3], 4)]
                quarters += _split(f, halves, self.inner)
            for half in 0, 1:
                for i, x in enumerate(f.transpose(quarters[half::2])):
                    f.store(hat, _GROUP * k + 32 * half + 8 * i, x)
        return described(f, "Two layers of Bruun's algorithm, from x^32 + 1 to degree 8.")

    def inverse(self, hat: Buffer) -> Neon:
        f = Neon("polymul_bruun_inverse", self.q, hat)
        for k in f.loop(hat.size // _GROUP, unroll=4):
            low, high = (
                f.transpose([f.load(hat, _GROUP * k + start + 8 * i) for i in range(4)])
                for start in (0, 32)
            )
            for p in 0, 1:
                ys = _join(f, [x[2 * p + s] for s in (0, 1) for x in (low, high)], self.inner)
                x0, x2 = f.zip(_with_headroom(f, ys[0]), _with_headroom(f, ys[1]), 4)
                x1, x3 = f.zip(ys[2], ys[3], 4)
                for i, x in enumerate(_join(f, [x0, x1, x2, x3], self.outer)):
                    f.store(hat, _GROUP * k + 32 * p + 8 * i, x)
        return described(f, "The inverse of two layers of Bruun's algorithm.")

    def products(self, c: Buffer, a: Buffer, b: Buffer) -> Neon:
        """A 4 × 4 product modulo x⁴ − y, whose coefficients are pairs u + vy with y² = −αy − 1.

        Two pairs take three products. With s = u + (1 − α)v,
        (x₀ + x₁y)(u + vy) = (x₀ − x₁)v·(1 + y) + x₀(u − v) + x₁s·y.
        A term that wraps around has y(u + vy) = −v + (s − v)y in place of u + vy.
        """
        f = Neon("polymul_trinomial_8x8", self.q, c, a, b)
        rest = Lanes(1 - in_lanes(self.leaves.repeat(8))[:8])
        for k in f.loop(c.size // _GROUP, unroll=2):
            places = _GROUP * k + 8 * np.arange(8).reshape(2, 4, 1)
            u, v = ([f.load(b, at) for at in half] for half in places)
            s = [f.times(v[i], rest, u[i]) for i in range(4)]
            lower = [(u[i] - v[i], 1) for i in range(4)] + [(x, -1) for x in s[1:]]
            # At a negative index, each list has what the wrapped term needs.
            v += [s[i] - v[i] for i in range(1, 4)]
            s += [f.times(v[3 + i], rest) - v[i] for i in range(1, 4)]
            factors = lower, [(x, 1) for x in s]
            d = [f.load(a, low) - f.load(a, high) for low, high in zip(*places, strict=True)]
            shared = [f.products([(x, v[e - i]) for i, x in enumerate(d)]) for e in range(4)]
            # Loading a again leaves room in the registers for the shared sums.
            for upper, half in enumerate(places):
                xs = [f.load(a, at) for at in half]
                for e, at in enumerate(half):
                    terms = [(x, *factors[upper][e - i]) for i, x in enumerate(xs)]
                    f.store(c, at, f.narrow(f.products(terms, shared[e])))
        return described(f, "Products modulo trinomials of degree 8, divided by 2^16.")
