"""The schoolbook products at the leaves: c, a and b are the body's three pointers."""

from itertools import product

from ringlab.arithmetic.modular import Ints
from ringlab.kernels.cortex_m4.modulo_4591.body import Bounded, HalfPair, LoopBody


def binomial(
    body: LoopBody, at: int, n: int, zetas: Ints, bounds: tuple[int, int], montgomery: bool
) -> None:
    """a·b modulo xⁿ − ζ (§4.2), divided by 2¹⁶ if `montgomery`. The result may overwrite a.

    An odd coefficient is a sum of double multiplications on whole registers. An even coefficient of
    a·b is an odd one of (x·a)·b, so it is made in the same way.
    """
    reduce = body.montgomery if montgomery else body.reduce
    if montgomery:
        zetas = zetas << 16
    words = n // 2
    a, b = ([body.load_pair(1 + k, at + i, bounds[k]) for i in range(0, n, 2)] for k in (0, 1))

    def odd_coefficients(x: list[HalfPair], crossed: bool, first: int) -> None:
        for k in range(words):
            total = None
            for i in [*range(k + 1, words), *range(k + 1)]:
                if i == 0 and total:
                    total = body.times(reduce(total), zetas)
                total = body.products(x[i], b[k - i], total, crossed)
            assert total is not None
            body.store(first + 2 * k, reduce(total))

    odd_coefficients(a, True, at + 1)
    tops = [reduce(body.times(a[-1].high, zetas)), *(pair.high for pair in a[:-1])]
    # One instruction packs the shifted pairs only with their halves swapped.
    odd_coefficients([body.pack(x.low, top) for x, top in zip(a, tops, strict=True)], False, at)


def _block(
    body: LoopBody, a: list[HalfPair], b: list[HalfPair], sums: dict[int, Bounded], at: int
) -> None:
    """Add a 4 × 4 product to the sums, in six double and four single multiplications (Fig. 5a)."""
    for i, j in product((0, 1), repeat=2):
        k = at + 2 * (i + j) + 1
        sums[k] = body.products(a[i], b[j], sums.get(k), True)
    for i in 0, 1:
        k = at + 2 * i
        sums[k] = body.product(a[i].low, b[0].low, sums.get(k))
        sums[k + 4] = body.product(a[i].high, b[1].high, sums.get(k + 4))
    middle = body.pack(b[1].low, b[0].high)
    for i in 0, 1:
        k = at + 2 * i + 2
        sums[k] = body.products(a[i], middle, sums.get(k), False)


def snake(body: LoopBody, n: int, bounds: tuple[int, int]) -> None:
    """The 2n − 1 coefficients of a·b, and a zero (Appendix C).

    Blocks of 4 × 4 are visited up one diagonal and down the next, so that the step to a new
    diagonal keeps one operand's words in registers.
    """
    blocks, sums = n // 4, dict[int, Bounded]()
    held: dict[tuple[int, int], list[HalfPair]] = {}
    for diagonal in range(2 * blocks - 1):
        rows = [i for i in range(blocks) if 0 <= diagonal - i < blocks]
        for i in rows[:: -1 if diagonal % 2 else 1]:
            held = {
                (k, at): held.get((k, at))
                or [body.load_pair(1 + k, 4 * at + half, bounds[k]) for half in (0, 2)]
                for k, at in enumerate([i, diagonal - i])
            }
            a, b = held.values()
            _block(body, a, b, sums, 4 * diagonal)
        for k in sorted(sums)[: 4 if diagonal < 2 * blocks - 2 else 7]:
            body.store(k, body.reduce(sums.pop(k)))
    body.store(2 * n - 1, Bounded(body.constant(0), {}))
