"""Schönhage's radix-3 form: where it leads, and what it costs."""

from dataclasses import replace

import numpy as np
import pytest
from sage.all import Zmod

from ringlab import Refuted, Strategy
from ringlab.operators.values import Read
from ringlab.strategies import tree
from ringlab.transforms.symbolic import symbolic_fft


@pytest.mark.parametrize(
    ("modulus", "sign", "exponents"),
    [
        ("x^27-1", 1, [0, 3, 6, 1, 4, 7, 2, 5, 8]),
        ("x^27+1", -1, [0, 3, 6, 1, 4, 7, 2, 5, 8]),
        ("x^18+x^9+1", 1, [1, 4, 7, 2, 5, 8]),
    ],
)
def test_the_leaves_hold_the_values_at_powers_of_x(modulus, sign, exponents):
    strategy = Strategy(f"2048, {modulus}").schoenhage(3, radix=3).symbolic_fft()
    a, x = np.random.default_rng(0).integers(2048, size=strategy.ring.n), Zmod(2048)["x"].gen()
    blocks = list(map(x.parent(), a.reshape(-1, 3).tolist()))
    values = [sum(b * (sign * x**e) ** i for i, b in enumerate(blocks)) for e in exponents]
    [image] = tree.forward(strategy.tree, "a", a)
    assert list(map(x.parent(), image.reshape(-1, 6).tolist())) == [
        value % (x**6 + x**3 + 1) for value in values
    ]


@pytest.mark.parametrize(("modulus", "count"), [("x^243-1", 27), ("x^162+x^81+1", 18)])
def test_the_layers_multiply_nothing_lose_no_bit_and_have_short_bodies(modulus, count):
    strategy = Strategy(f"2048, {modulus}").schoenhage(9, radix=3).symbolic_fft()
    [leaf], total = strategy.leaves, strategy.cost().rows[-1]
    assert (leaf.count, leaf.b_shape, leaf.modulus) == (count, (18,), 2048)
    assert (total["products"], total["products by constants"]) == (count * 18**2, 0)
    for one in (one for step in strategy.steps[2:] for one in (*step.a, *step.inverse)):
        assert sum(isinstance(value, Read) for value in one.values) <= 8
        assert (one.loops[-1].name, one.loops[-1].extent) == ("j", 9)


@pytest.mark.parametrize(
    "damage",
    [lambda step: replace(step, inverse=step.inverse[:1]), lambda step: replace(step, scale=1)],
)
def test_a_layer_without_its_last_rotation_or_its_scale_is_refuted(damage):
    start = Strategy("2048, x^27-1").schoenhage(3, radix=3).symbolic_fft(1)
    with pytest.raises(Refuted) as caught:
        start.then(lambda product: damage(*symbolic_fft(product, 1)))
    assert caught.value.counterexample
