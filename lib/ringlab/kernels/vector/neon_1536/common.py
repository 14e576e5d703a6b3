"""What both kernels need: constants from the steps, and the radix-3 butterfly."""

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


def there(steps: Sequence[Step], x: Ints) -> Ints:
    """An operand after these steps."""
    return maps.apply([one for step in steps for one in step.a], x, steps[0].modulus)


def back(steps: Sequence[Step], x: Ints) -> Ints:
    """A product before these steps, times their scales."""
    return maps.apply([one for step in steps[::-1] for one in step.inverse], x, steps[0].modulus)


def use(routine: Neon, names: str, expected: Map, modulus: int | None = None) -> Use:
    """A call on the buffers with these names, which applies a map to the last."""
    buffers = tuple(names.split())
    return Use(routine, buffers, lambda held: [expected(held[buffers[-1]][0])], modulus)


def base_products(strategy: Strategy, routine: Neon, in_lanes: Map, in_order: Map) -> Use:
    """A call that multiplies the leaves, and divides by Montgomery's factor."""
    leaf, factor = tree.Node(strategy.leaves[0]), pow(2, -routine.buffers[0].bits, routine.modulus)

    def expected(held: Mapping[str, list[Ints]]) -> list[Ints]:
        [y] = tree.base_products(leaf, *([in_order(held[x][0])] for x in ("a_hat", "b_hat")))
        return [in_lanes(y) * factor]

    return Use(routine, ("c_hat", "a_hat", "b_hat"), expected)


def inverse_scale(steps: Sequence[Step]) -> int:
    return pow(prod(step.scale for step in steps), -1, steps[0].modulus)


def column(step: Step, parts: int, which: int) -> Ints:
    """What a butterfly on so many parts multiplies one of them by: by sibling and output."""
    probe = np.zeros((step.parent.count, parts, step.parent.a_size // step.parent.count // parts))
    probe[:, which, 0] = 1
    return there([step], probe.astype(np.int64).ravel()).reshape(probe.shape)[:, :, 0]


def radix_3(f: Neon, xs: Sequence[Vector], omega: int) -> list[Vector]:
    """The values at 1, ω and ω². As ω² = −1 − ω, one product serves."""
    x0, x1, x2 = xs
    t = f.times(x1 - x2, omega)
    return [x0 + (x1 + x2), (x0 - x2) + t, (x0 - x1) - t]
