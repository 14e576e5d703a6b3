"""Good–Thomas for a ternary b (CCHLY23 §5.1 and Table 14), in 32-bit lanes modulo a large prime.

A vector holds a block of four coefficients, so the 128 × 3 transform works on whole vectors. Its
last pass transposes four siblings at a time, and the base products then work lane by lane.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ringlab.arithmetic.modular import Ints, centre, inverses
from ringlab.compiler.ir.values import Buffer, Lanes, Vector
from ringlab.compiler.machines.aarch64 import SHIFT
from ringlab.compiler.machines.neon import Neon
from ringlab.kernels.glue import accumulation, assemble
from ringlab.kernels.source import Source
from ringlab.kernels.vector.comments import described
from ringlab.kernels.vector.ends import fold, polynomial
from ringlab.kernels.vector.neon_1536 import common
from ringlab.kernels.vector.neon_1536.common import LENGTH, radix_3, use
from ringlab.rings.ring import Ring
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Step

_ROWS, _BLOCK = 128, 4
_STRIDE = 48
"""The first three layers mix the blocks r + 48t, of which those with t ≥ 4 are zero."""


def suits(ring: Ring) -> bool:
    return ring.key in ("sntrup761", "ntruhps2048677")


def _place(row: Ints | int, u: Ints | int) -> Ints:
    """Where the block in this row and column u of the 128 × 3 table starts."""
    return np.asarray(_BLOCK * (3 * row + u))


def _first_row(third: int, t: int) -> int:
    """Block 16·third + r + 48t lies in row r plus 16 times this."""
    return (third + 3 * t) % 8


def _in_lanes(x: Ints) -> Ints:
    """From the strategy's order to that of a transformed operand."""
    return x.reshape(-1, 4, 3, _BLOCK).transpose(0, 2, 3, 1).ravel()


def _in_order(x: Ints) -> Ints:
    """The inverse of `_in_lanes`."""
    return x.reshape(-1, 3, _BLOCK, 4).transpose(0, 3, 1, 2).ravel()


def _signed(f: Neon, x: Vector, q: int) -> Vector:
    """Centre residues modulo a power of two q, by extending the sign of their top bit."""
    spare = x.bits + 1 - q.bit_length()
    top = f.raw(f"shl {{d}}.8h, {{0}}.8h, #{spare}", x, bits=16, bound=2**15, unit=SHIFT)
    return top >> spare


class _ThomasStages:
    """Takes the strategy's constants, and records a routine for each stage."""

    def __init__(self, strategy: Strategy) -> None:
        self.ring = strategy.ring
        self.steps = [step for step in strategy.steps if isinstance(step, Step)]
        *self.layers, last = self.steps[-8:]
        self.prime = last.modulus
        self.zetas = [common.column(layer, 2, 1)[:, 0] for layer in self.layers]
        self.omega = int(common.column(last, 3, 1)[0, 1])
        # The ternary operand cancels the inverse's scale of 384, and Montgomery's 2⁻³².
        self.scale = (common.inverse_scale(self.steps) << 32) % self.prime
        self.length = self.ring.n + -self.ring.n % (16 * _BLOCK)

    def _butterflies(
        self, xs: Sequence[Vector], layer: int, block: Ints | int, inverse: bool = False
    ) -> list[Vector]:
        """All the layers that lie within these vectors, which make up one block of `layer`."""
        if len(xs) == 1:
            return list(xs)
        f, half = xs[0].routine, len(xs) // 2
        zeta = np.atleast_1d(self.zetas[layer][block])
        if inverse:
            zeta = inverses(zeta, self.prime)

        def twiddled(x: Vector) -> Vector:
            return x if (zeta == 1).all() else f.times(x, zeta)

        def deeper(*halves: Sequence[Vector]) -> list[list[Vector]]:
            return [
                self._butterflies(part, layer + 1, 2 * block + i, inverse)
                for i, part in enumerate(halves)
            ]

        if inverse:
            pairs = zip(*deeper(xs[:half], xs[half:]), strict=True)
            sums, differences = zip(*((x + y, twiddled(x - y)) for x, y in pairs), strict=True)
            return [*sums, *differences]
        pairs = zip(xs[:half], map(twiddled, xs[half:]), strict=True)
        low, high = deeper(*zip(*((x + t, x - t) for x, t in pairs), strict=True))
        return [*low, *high]

    def _first_layers(self, f: Neon, xs: dict[int, Vector], ternary: bool) -> list[Vector]:
        """Layers 0 to 2 of eight rows. Of any two that layer 0 pairs, just one is not zero."""
        if ternary:
            return self._first_layers_by_signs(f, xs)
        zero = f.constant(0, 32)
        low = [xs.get(i) or xs.get(i + 4) or zero for i in range(4)]
        high = [-xs[i + 4] if i + 4 in xs else low[i] for i in range(4)]
        return self._butterflies(low, 1, 0) + self._butterflies(high, 1, 1)

    def _first_layers_by_signs(self, f: Neon, xs: dict[int, Vector]) -> list[Vector]:
        """A constant times −1, 0 or 1 needs no reduction, so each output is a plain sum."""

        @cache
        def product(i: int, c: int) -> Vector:
            return f.mul(xs[i], c)

        def terms(parity: int, root: int) -> Vector:
            total = None
            for i in (i for i in xs if i % 2 == parity):
                c = int(centre(self.scale * pow(root, i, self.prime), self.prime))
                sign = 1 if c > 0 else -1
                total = f.add(total, product(i, abs(c)), sign) if total else product(i, c)
            return total or f.constant(0, 32)

        sums = ((terms(0, int(root)), terms(1, int(root))) for root in self.zetas[2])
        return [x for even, odd in sums for x in (even + odd, even - odd)]

    def _middle_layers(self, f: Neon, hat: Buffer, inverse: bool = False) -> None:
        """Layers 3 and 4. The first block has a loop of its own, since most of its roots are 1."""
        for first, count in (0, 1), (1, 7):
            for k, i in f.loop(count, 12, unroll=12):
                places = [_place(16 * (first + k) + 4 * t, i) for t in range(4)]
                xs = [f.load(hat, at) for at in places]
                for at, x in zip(places, self._butterflies(xs, 3, first + k, inverse), strict=True):
                    f.store(hat, at, x)

    def _blocks(self, f: Neon, operand: Buffer, at: Ints) -> tuple[Vector, Vector]:
        """Load two blocks of an operand, centre them, and widen them to 32 bits."""
        x = f.load(operand, at)
        if operand.name == "a" and self.ring.q % 2 == 0:
            x = _signed(f, x, self.ring.q)
        return f.widen(x)

    def ntt(self, hat: Buffer, operand: Buffer) -> Neon:
        f = Neon(f"polymul_ntt_{operand.name}", self.prime, hat, operand)
        for third in range(3):
            starts = [k for k in range(16 * third, LENGTH // 8, _STRIDE) if 4 * k < self.length]
            for i in f.loop(8, unroll=4):
                pairs = [self._blocks(f, operand, _BLOCK * (k + 2 * i)) for k in starts]
                for odd, r in enumerate([2 * i, 2 * i + 1]):
                    xs = {_first_row(third, t): pair[odd] for t, pair in enumerate(pairs)}
                    for t, x in enumerate(self._first_layers(f, xs, operand.name == "b")):
                        f.store(hat, _place(16 * t + r, (16 * third + r) % 3), x)
        self._middle_layers(f, hat)
        for k in f.loop(_ROWS // 4, unroll=4):
            rows = [[f.load(hat, _place(4 * k + t, u)) for t in range(4)] for u in range(3)]
            columns = zip(*(self._butterflies(xs, 5, k) for xs in rows), strict=True)
            values = zip(*(radix_3(f, xs, self.omega) for xs in columns), strict=True)
            for u, siblings in enumerate(values):
                for e, x in enumerate(f.transpose(siblings)):
                    f.store(hat, _place(4 * k, 4 * u + e), x)
        return described(f, f"Seven radix-2 layers and one of radix 3, modulo {self.prime}.")

    def basemul(self, c: Buffer, a: Buffer, b: Buffer) -> Neon:
        """Products modulo x⁴ − ζ, with ζ·b made first, so that each sum is reduced once.

        That is a 4 × 4 Toeplitz product, and a two-way split does it with 12 products for 16.
        """
        [relation] = self.steps[-1].children[0].relations
        zetas = _in_lanes(np.repeat(relation.coefficients[:, 0], _BLOCK)).reshape(-1, _BLOCK, 4)
        f = Neon("polymul_basemul", self.prime, c, a, b)
        for k in f.loop(len(zetas), unroll=4):
            xs, ys = ([f.load(x, 16 * k + 4 * e) for e in range(4)] for x in (a, b))
            # A negative index finds ζ times that coefficient.
            ys += [f.times(y, Lanes(zetas[k, 0])) for y in ys[1:]]
            sums = [xs[i] + xs[2 + i] for i in range(2)]
            shared = [f.products([(x, ys[e - i]) for i, x in enumerate(sums)]) for e in range(2)]
            for start, step in (0, -2), (2, 2):
                changes = {j: ys[j + step] - ys[j] for j in (-1, 0, 1)}
                for e in range(2):
                    terms = [(xs[2 - start + i], changes[e - i]) for i in range(2)]
                    f.store(c, 16 * k + 4 * (start + e), f.narrow(f.products(terms, shared[e])))
        return described(f, f"Products modulo x^4 - zeta and {self.prime}, divided by 2^32.")

    def intt(self, whole: Buffer, hat: Buffer) -> Neon:
        f = Neon("polymul_intt", self.prime, whole, hat)
        omega = self.omega**2
        for k in f.loop(_ROWS // 4, unroll=4):
            values = [
                f.transpose([f.load(hat, _place(4 * k, 4 * u + e)) for e in range(4)])
                for u in range(3)
            ]
            columns = (radix_3(f, xs, omega) for xs in zip(*values, strict=True))
            for u, xs in enumerate(zip(*columns, strict=True)):
                for t, x in enumerate(self._butterflies(xs, 5, k, inverse=True)):
                    f.store(hat, _place(4 * k + t, u), x)
        self._middle_layers(f, hat, inverse=True)
        for third in range(3):
            for r in f.loop(16, unroll=8):
                xs = tuple(f.load(hat, _place(16 * t + r, (16 * third + r) % 3)) for t in range(8))
                rows = self._butterflies(xs, 0, 0, inverse=True)
                for t in range(8):
                    at = _BLOCK * (16 * third + r + _STRIDE * t)
                    f.store(whole, at, rows[_first_row(third, t)])
        return described(f, f"The inverse transform modulo {self.prime}.")

    def rq_reduce(self, c: Buffer, whole: Buffer) -> Neon:
        """Fold, and convert to modulo q. Once centred modulo the prime, a sum is the integer."""
        f = Neon("polymul_rq_reduce", self.prime, c, whole)
        q = self.ring.q

        def modulo_q(x: Vector) -> Vector:
            integer = f.freeze(x)
            f.q = q
            residue = f.freeze(integer) if q % 2 else f.mask(integer, q - 1)
            f.q = self.prime
            return residue

        fold(f, self.ring, lambda sums: f.pack(*map(modulo_q, sums)))
        return described(f, f"The fold into the ring, and the conversion to modulo {q}.")


def source(strategy: Strategy) -> Source:
    """The kernel, for the strategy named `good-thomas`."""
    kernel = _ThomasStages(strategy)
    ring, prime, steps = kernel.ring, kernel.prime, kernel.steps
    embed, *permuted = steps
    a = polynomial("a", kernel.length, ring.n, ring.q // 2 if ring.q % 2 else ring.q - 1)
    b = polynomial("b", kernel.length, ring.n, 1)
    a_hat, b_hat, c_hat, whole = (
        Buffer(x, LENGTH, 32) for x in ("a_hat", "b_hat", "c_hat", "whole")
    )

    def transformed(x: Ints) -> Ints:
        return _in_lanes(common.forward(steps, centre(x, ring.q)))

    forward_a = [use(kernel.ntt(a_hat, a), "a_hat a", transformed)]
    forward_b = [use(kernel.ntt(b_hat, b), "b_hat b", lambda x: transformed(x) * kernel.scale)]
    basemul = kernel.basemul(c_hat, a_hat, b_hat)
    multiply = [common.base_products(strategy, basemul, _in_lanes, _in_order)]
    accumulate = accumulation(Neon, prime, c_hat, multiply)
    intt = kernel.intt(whole, c_hat)
    rq_reduce = kernel.rq_reduce(Buffer("c", kernel.length), whole)
    inverse = [
        use(intt, "whole c_hat", lambda x: common.inverse(permuted, _in_order(x))),
        use(rq_reduce, "c whole", lambda x: common.inverse([embed], x), ring.q),
    ]
    return assemble(
        strategy,
        [a_hat, b_hat, c_hat, whole],
        kernel.length - ring.n,
        forward_a=forward_a,
        forward_b=forward_b,
        multiply=multiply,
        accumulate=accumulate,
        inverse=inverse,
    )
