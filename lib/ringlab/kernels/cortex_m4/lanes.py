"""The kernel `tmvp-lanes`: our Toeplitz product for a ternary b, modulo xⁿ − 1 and 2¹¹.

`tuned(strategy)` takes the chain of `families.lanes_chain`, and gives a `Source`. Its leaf,
native/cortex-m4/wrapping/lanes.S, makes four products of coefficients in one `smlal`, by keeping
two coefficients 21 bits apart in a word. The compiler has no such words. Above the leaf are two-way
Toeplitz formulas.

The formulas act on whole words, x0 + x1·x. A word of a or c keeps x0 in its low half and 32·x1 in
its high half, each modulo 2¹⁶. A word of b is the integer b0 + 2²¹·b1.
"""

from collections.abc import Mapping

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.kernels.cortex_m4.wrapping.block import PackedWord
from ringlab.kernels.cortex_m4.wrapping.function import ARGUMENTS, FramedFunction, assembly
from ringlab.kernels.cortex_m4.wrapping.layers import differences
from ringlab.kernels.source import Source, Stage, layout
from ringlab.kernels.tuning import Tuning
from ringlab.operators import maps
from ringlab.rings.ring import Ring
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.targets.cache import native
from ringlab.transforms.step import Step

LANE, LEAF = 21, 64
_Q = 1 << (32 - LANE)
_UP = LANE - 16
OUT, IN, _ = ARGUMENTS


def largest_lane(size: int) -> int:
    """The largest absolute value in a lane of the leaf, for a matrix with this many rows.

    Each layer above the leaf doubles the bound on b. The middle lane sums 32 products by an a0,
    which is below q, and 32 by an a1, which is at most q/2 in absolute value.
    """
    return (_Q - 1 + _Q // 2) * (size // LEAF) * (LEAF // 2)


def suits(ring: Ring) -> bool:
    """Whether the ring is cyclic, of odd degree and modulo 2¹¹, and no lane can overflow."""
    cyclic = ring.modulus == (-1, *[0] * (ring.n - 1), 1)
    size = 1 << (ring.n + 1).bit_length()
    return cyclic and ring.n % 2 == 1 and ring.q == _Q and largest_lane(size) < 2 ** (LANE - 1)


def _op(text: str, *x: PackedWord) -> PackedWord:
    return x[0].block.op(text, *x)


def _reduced(x: PackedWord) -> PackedWord:
    """Reduce the low half modulo q. The high half holds 32·x1, and so wraps at q by itself."""
    return _op(f"bic.w {{d}}, {{0}}, #{2**16 - _Q}", x)


def _two_way(f: FramedFunction, h: int) -> None:
    """KPC22's equation (1). Every result has one word more, which overlaps the next result."""
    c, a, b = ARGUMENTS

    def matrices(x: list[PackedWord]) -> list[PackedWord]:
        if h == LEAF:
            # The leaf needs reduced words, so the middle matrix is copied too.
            return [_reduced(word) for word in differences(x) + x[1:3]]
        return differences(x)

    count = 5 if h == LEAF else 3
    with f.scratch(count * h, h + 2, h + 2) as (d, s, p):
        f.each(h, d.blocks(count, h), a.blocks(4, h), matrices)
        f.each(h, [s], b.blocks(2, h), lambda x: [_op("add.w {d}, {0}, {1}", *x)])
        f.call(f"lanes_{h}", p, d + 3 * h if h == LEAF else a + h, s)
        f.call(f"lanes_{h}", c, d, b + h)
        f.call(f"lanes_{h}", s, d + h, b)
        with f.code() as code:
            top = code.read(p + h)
            code.write(s, code.read(s) - top - code.read(c + h))
            code.write(c + 2 * h, top - code.read(s + h))
        f.each(h, c.blocks(2, h), [p, c, s], lambda x: [x[0] + x[1], x[0] - x[2]])


def _functions(n: int, size: int) -> list[FramedFunction]:
    """The four parts of the kernel, and a function for each length of product.

    The matrix starts one row of words early, since that row's top lane belongs to c[0].
    """
    names = "forward_a", "forward_b", "multiply", "inverse"
    lay_out, spread, multiply, gather = stages = [
        FramedFunction(f"polymul_{name}", 96, public=True) for name in names
    ]

    def raised(x: list[PackedWord]) -> list[PackedWord]:
        return [_op(f"pkhbt {{d}}, {{0}}, {{0}}, lsl #{_UP}", *x)]

    def apart(x: list[PackedWord]) -> list[PackedWord]:
        high = _op(f"and.w {{d}}, {{1}}, {{0}}, lsl #{_UP}", *x, x[0].block.constant(-(2**LANE)))
        return [_op("sxtah {d}, {0}, {1}", high, *x)]

    def lowered(x: list[PackedWord]) -> list[PackedWord]:
        return [_op("pkhbt {d}, {0}, {1}", _reduced(*x), _op(f"lsr.w {{d}}, {{0}}, #{_UP}", *x))]

    with lay_out.code() as code:
        for at in range(0, size - n + 1, 2):
            code.write(OUT + at, code.zero)
    lay_out.each(n - 1, [OUT + (size - n + 1)], [IN + 1], raised)
    lay_out.each(size, [OUT + size], [IN], raised)
    spread.each(size, [OUT], [IN], apart)
    gather.each(n + 1, [OUT], [IN + 2], lowered)
    multiply.emit("vpush {s16-s31}", f"bl lanes_{size}", "vpop {s16-s31}")
    while size > LEAF:
        stages.append(FramedFunction(f"lanes_{size}", None))
        size //= 2
        _two_way(stages[-1], size)
    return stages


def _stages(strategy: Strategy, size: int) -> list[Stage]:
    pad, below = strategy.steps[0], strategy.tree.children[0]
    assert isinstance(pad, Step)
    weights = np.tile([1, 1 << _UP], size)
    # Of c_hat, the first and the last word are parts of rows that nobody needs.
    moduli = np.r_[1, 1, _Q * weights[: size - 2], 1, 1]

    def lay_out(held: Mapping[str, list[Ints]]) -> list[Ints]:
        return [np.r_[0, maps.apply(pad.a, held["a"][0], _Q) % _Q] * weights]

    def spread(held: Mapping[str, list[Ints]]) -> list[Ints]:
        return [maps.apply(pad.b, held["b"][0], _Q).reshape(-1, 2) @ [1, 2**LANE]]

    def multiply(held: Mapping[str, list[Ints]]) -> list[Ints]:
        high = (held["b_hat"][0] + 2 ** (LANE - 1)) >> LANE
        b = np.c_[held["b_hat"][0] - (high << LANE), high].ravel()
        c = tree.multiply(below, (held["a_hat"][0] // weights)[1:], b)
        return [np.r_[0, 0, c * weights[:size]]]

    def gather(held: Mapping[str, list[Ints]]) -> list[Ints]:
        return [maps.apply(pad.inverse, held["c_hat"][0][2:] // weights[:size], _Q)]

    return [
        Stage("polymul_forward_a", ("a_hat", "a"), [2**16], [None], lay_out),
        Stage("polymul_forward_b", ("b_hat", "b"), [2**32], [2**LANE + 1], spread),
        Stage("polymul_multiply", ("c_hat", "a_hat", "b_hat"), [moduli], [None], multiply),
        Stage("polymul_inverse", ("c", "c_hat"), [_Q], [_Q - 1], gather),
    ]


def tuned(strategy: Strategy) -> Source:
    n, size = strategy.ring.n, strategy.steps[0].children[0].b_size
    layouts = {
        "a_hat": layout([("uint16", 2 * size)]),
        "b_hat": layout([("int32", size // 2)]),
        "c_hat": layout([("uint16", size + 2)]),
    }
    written = (f"cortex-m4/wrapping/{name}" for name in ("frames.inc", "lanes.S", "accumulate.c"))
    files = native("portable/polymul.c", "cortex-m4/arithmetic.inc", *written)
    files["stages.S"] = assembly(_functions(n, size))
    stack = sum(one.itemsize for one in layouts.values())
    source = Source(files, layouts, _stages(strategy, size), stack, tuned=True, tail=size - n)
    return source.declared(strategy)


TUNINGS = [Tuning("tmvp-lanes", suits, True, tuned)]
