"""The base products, modulo x^d − ζ. Their sums stay in 32 bits and are reduced once.

Write ζ·a before a, as one row. Then c_i = Σ row[d + i − j]·b_j.
"""

from math import gcd

from ringlab.arithmetic.modular import Ints
from ringlab.arithmetic.words import largest
from ringlab.compiler.ir.values import Vector
from ringlab.compiler.machines.avx2 import Avx2
from ringlab.errors import NotApplicable
from ringlab.kernels.vector.blocks.place import LANES
from ringlab.operators.notation import typeset
from ringlab.operators.products import Product

_MOST_DEGREE = 64
_SWAP_PAIRS = [i ^ 1 for i in range(8)]


def constants(product: Product) -> Ints:
    """The ζ of each ring x^d − ζ. Leaves of any other shape are refused."""
    x, *others = product.variables
    zeta = x.relation.constants() if x.relation and not others else None
    if zeta is None or x.length > _MOST_DEGREE or x.length % LANES:
        raise NotApplicable(
            f"leaves must be x^d − ζ for d = 16, 32, 48 or 64, not {typeset(product)}"
        )
    return zeta


def _small_enough(f: Avx2, row: list[Vector], b: Vector, degree: int) -> list[Vector]:
    """The row and then b, reduced as far as a result needs to fit 16 bits.

    Reducing b is cheap, so that is done already if the sum of two results would not fit.
    """

    def result() -> int:
        return (degree * max(x.worst for x in row) * b.worst >> 16) + f.modulus // 2

    if 2 * result() > largest(16) and b.worst > f.modulus:
        b = f.reduce(b)
    if result() > largest(16):
        b = f.freeze(b)
    if result() > largest(16):
        row = list(map(f.freeze, row))
    return [*row, b]


def _put(f: Avx2, at: Ints, product: Vector, adds: bool) -> None:
    c = f.buffers[0]
    f.store(c, at, f.within(product + f.load(c, at), f.modulus) if adds else product)


def products(f: Avx2, product: Product, scale: int, start: int, adds: bool) -> None:
    """c_hat = scale·a_hat·b_hat, or with `adds` +=, for leaves of whole vectors from `start` on.

    Nothing is transposed: an unaligned load of the row and a broadcast pair of b give two terms
    of eight outputs. The routine's two scratches hold the rows and the pairs.
    """
    (_, a, b), (rows, pairs) = f.buffers, f.scratches
    q, degree, zeta = product.modulus, product.b_shape[0], constants(product)
    f.q = q
    grid = product.count, degree // LANES
    # The factor 2¹⁶ cancels that of Montgomery's reduction.
    scale = (scale << 16) % q
    for k, i in f.loop(*grid, unroll=gcd(product.count, 2)):
        at = degree * k + LANES * i
        x = f.load(a, start + at)
        row = [f.times(x, zeta[k] * scale), f.times(x, scale)]
        wrapped, straight, y = _small_enough(f, row, f.load(b, start + at), degree)
        f.store(rows, at + degree * k, wrapped)
        f.store(rows, at + degree * (k + 1), straight)
        f.store(pairs, at, f.permute(y, _SWAP_PAIRS))
    for k, i in f.loop(*grid):
        sums: dict[int, Vector] = {}
        for j in range(0, degree, 2):
            pair = f.broadcast(pairs, degree * k + j, 32)
            for odd in 0, 1:
                window = f.load(rows, degree * (2 * k + 1) + LANES * i + odd - j - 1)
                term = f.pair_products(window, pair)
                sums[odd] = sums[odd] + term if j else term
        _put(f, start + degree * k + LANES * i, f.narrow_alternating(sums[0], sums[1]), adds)
