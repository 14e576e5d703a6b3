"""What both kernels need: the strategy's maps and constants, and the radix-3 butterfly."""

from collections.abc import Callable, Mapping, Sequence
from math import prod

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.values import Vector
from ringlab.compiler.machines.neon import Neon
from ringlab.kernels.glue import Use
from ringlab.operators import maps
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Step

type Map = Callable[[Ints], Ints]

LENGTH = 1536


def forward(steps: Sequence[Step], x: Ints) -> Ints:
    """What the strategy's maps make of an operand in these steps."""
    return maps.apply([one for step in steps for one in step.a], x, steps[0].modulus)


def inverse(steps: Sequence[Step], x: Ints) -> Ints:
    """What the inverse maps of these steps make of a product. Their scales are left in it."""
    return maps.apply([one for step in steps[::-1] for one in step.inverse], x, steps[0].modulus)


def use(routine: Neon, names: str, expected: Map, modulus: int | None = None) -> Use:
    """A call on the buffers with these names. It must write `expected` of the last to the first."""
    buffers = tuple(names.split())
    return Use(routine, buffers, lambda held: [expected(held[buffers[-1]][0])], modulus)


def base_products(strategy: Strategy, routine: Neon, in_lanes: Map, in_order: Map) -> Use:
    """A call that multiplies the leaves, and divides by Montgomery's factor."""
    leaf = tree.Node(strategy.leaves[0])
    factor = pow(2, -routine.buffers[0].bits, routine.modulus)

    def expected(held: Mapping[str, list[Ints]]) -> list[Ints]:
        [y] = tree.base_products(leaf, *([in_order(held[x][0])] for x in ("a_hat", "b_hat")))
        return [in_lanes(y) * factor]

    return Use(routine, ("c_hat", "a_hat", "b_hat"), expected)


def inverse_scale(steps: Sequence[Step]) -> int:
    """The factor that cancels the pending scale of these steps."""
    return pow(prod(step.scale for step in steps), -1, steps[0].modulus)


def column(step: Step, parts: int, which: int) -> Ints:
    """Column `which` of the matrix of a butterfly of radix `parts`, with a row for each sibling."""
    probe = np.zeros((step.parent.count, parts, step.parent.a_size // step.parent.count // parts))
    probe[:, which, 0] = 1
    return forward([step], probe.astype(np.int64).ravel()).reshape(probe.shape)[:, :, 0]


def radix_3(f: Neon, xs: Sequence[Vector], omega: int) -> list[Vector]:
    """The values of x₀ + x₁y + x₂y² at 1, ω and ω², for a cube root of unity ω.

    Since ω² = −1 − ω, the last two need only the one product ω·(x₁ − x₂).
    """
    x0, x1, x2 = xs
    t = f.times(x1 - x2, omega)
    return [x0 + (x1 + x2), (x0 - x2) + t, (x0 - x1) - t]
