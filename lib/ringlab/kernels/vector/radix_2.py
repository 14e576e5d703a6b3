"""A Neon kernel for x^n − c modulo a prime below 2¹⁴: radix-2 layers on whole vectors, and then
Toeplitz products of one to five vectors. Nothing is transposed.
"""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from ringlab.arithmetic.modular import Ints, centre, inverses
from ringlab.compiler.ir.values import Buffer, Vector, Wide
from ringlab.compiler.machines.neon import Neon
from ringlab.errors import NotApplicable
from ringlab.kernels.glue import Use, accumulation, assemble
from ringlab.kernels.source import Source
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.layers import binomial_constants

LANES = Neon.lanes()
DEGREES = tuple(LANES * vectors for vectors in range(1, 6))
_MERGED = 3
_LAYER = "Cooley–Tukey, radix 2"


def _sweep(f: Neon, zetas: list[Ints], target: Buffer, source: Buffer, back: bool) -> None:
    """Neighbouring layers, each with a root for every ring that it splits."""
    count, rings = 1 << len(zetas), len(zetas[0])
    stride = source.size // rings // count
    for k, j in f.loop(rings, stride // LANES):
        places = [(count * k + s) * stride + LANES * j for s in range(count)]
        x = [f.load(source, at) for at in places]
        for depth in reversed(range(len(zetas))) if back else range(len(zetas)):
            half = count >> depth + 1
            for s in (s for s in range(count) if not s & half):
                zeta, u, v = zetas[depth][(k << depth) + s // (2 * half)], x[s], x[s + half]
                v = v if back else f.times(v, zeta)
                x[s], x[s + half] = u + v, f.times(u - v, zeta) if back else u - v
        for at, one in zip(places, x, strict=True):
            f.store(target, at, f.freeze(one) if target.name == "c" else one)


def _leaves(f: Neon, zetas: Ints, degree: int, scale: int) -> None:
    """Write ζ·a before a, as one row. Then c_i = Σ row[d + i − j]·b_j."""
    (c, a, b), q, count = f.buffers, f.modulus, degree // LANES
    for k in f.loop(len(zetas)):
        places = [degree * k + LANES * i for i in range(count)]
        x = [f.load(a, at) for at in places]
        row: list[Vector] = [f.times(one, z) for z in (zetas[k] * scale, scale) for one in x]
        y = [f.load(b, at) for at in places]
        # The result must leave room for a second one to be added.
        for limit in q, q // 2:
            if degree * max(v.worst for v in row) * max(v.worst for v in y) > 2**30 - (q << 15):
                y = [f.within(one, limit) for one in y]
        if degree * max(v.worst for v in row) * (q // 2) > 2**31 - 2 * (q << 15):
            row = list(map(f.freeze, row))
        sums: dict[int, Wide] = {}
        for start in range(1, 2 * degree - LANES + 1):
            whole, part = divmod(start, LANES)
            window = f.window(row[whole], row[whole + 1], part) if part else row[whole]
            for i in range(count):
                if 0 <= (j := degree + LANES * i - start) < degree:
                    sums[i] = f.products([(window, y[j // LANES].lane(j % LANES))], sums.get(i))
        for i, at in enumerate(places):
            f.store(c, at, f.narrow(sums[i]))


def lowered(strategy: Strategy) -> Source:
    """`NotApplicable` says why a chain has no such kernel."""
    root, q, n = strategy.tree, strategy.ring.q, strategy.ring.n
    layers = len(strategy.steps)
    if (
        q >= 2**14
        or {step.name for step in strategy.steps} != {_LAYER}
        or n >> layers not in DEGREES
    ):
        raise NotApplicable(f"this code takes radix-2 layers down to a degree among {DEGREES}")
    constants = [binomial_constants(step.children[0], "a layer") for step in strategy.steps]
    sweeps = -(-layers // _MERGED)
    spans = [slice(*ends) for ends in pairwise(layers * np.arange(sweeps + 1) // sweeps)]
    a, c = Buffer("a", n, bound=q // 2), Buffer("c", n)
    a_hat, b_hat, c_hat = (Buffer(f"{side}_hat", n) for side in "abc")

    forward, zetas = Neon("polymul_transform", q, a_hat, a), [one[::2] for one in constants]
    for span in spans:
        _sweep(forward, zetas[span], a_hat, a_hat if span.start else a, False)
    b_hat.bound = a_hat.bound

    leaves, [scale] = Neon("polymul_leaves", q, c_hat, a_hat, b_hat), tree.debts(root).values()
    _leaves(leaves, constants[-1], n >> layers, int(centre(scale << 16, q)))

    def products(held: Mapping[str, list[Ints]]) -> list[Ints]:
        return tree.base_products(root, held["a_hat"], held["b_hat"])

    multiply = [Use(leaves, ("c_hat", "a_hat", "b_hat"), products)]
    accumulate = accumulation(Neon, q, c_hat, multiply)
    inverse, zetas = Neon("polymul_transform_back", q, c, c_hat), [inverses(z, q) for z in zetas]
    for span in reversed(spans):
        _sweep(inverse, zetas[span], c_hat if span.start else c, c_hat, True)

    def transformed(x: str) -> list[Use]:
        return [Use(forward, (f"{x}_hat", x), lambda held: tree.forward(root, x, held[x][0]))]

    return assemble(
        strategy,
        [a_hat, b_hat, c_hat],
        forward_a=transformed("a"),
        forward_b=transformed("b"),
        multiply=multiply,
        accumulate=accumulate,
        inverse=[Use(inverse, ("c", "c_hat"), lambda held: [tree.backward(root, held["c_hat"])])],
    )
