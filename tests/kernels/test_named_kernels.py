"""Every named strategy is proved on every ring that it serves, and some are compiled too.

The bench checks the product of each kernel that it stores, and test_measured.py that those are
today's sources.
"""

import numpy as np
import pytest

from ringlab import Kernel, Ring, Strategy, Transform
from ringlab.kernels import catalogue, stored
from ringlab.strategies.named import NAMED
from ringlab.targets.host import has_avx2
from ringlab.targets.library import Call
from support.oracle import assert_multiplies, operands

CASES = [
    pytest.param(named, Ring(ring), id=f"{named.name}-{ring}")
    for named in NAMED
    for ring in named.rings or ["sntrup761"]
]
FIRST = list({case.values[0].name: case for case in reversed(CASES)}.values())[::-1]
TUNED = [
    pytest.param(named, ring, small, id=f"{case.id}-{small}")
    for case in CASES
    for named, ring in [case.values]
    # Code for any operands is the same with a ternary one, so only the weaker promise is tried.
    for small in [named.small or not catalogue.tuning_of(named.name, ring, "cortex-m4", False)]
    if catalogue.tuning_of(named.name, ring, "cortex-m4", small)
]
# Each special design, with the first ring of odd and of even q that it is tuned for.
TUNED = list({(c.values[0].name, c.values[1].q % 2): c for c in reversed(TUNED)}.values())[::-1]


def assert_stages_hold(kernel, a, b):
    stages = kernel.stages(a, b)
    assert len(stages.rows) >= 4
    assert all(stages["agrees"] + stages["within"]), stages


@pytest.mark.slow
@pytest.mark.parametrize(("named", "ring"), CASES)
def test_it_is_proved(named, ring):
    strategy = named.chain(Strategy(ring, named.small))
    assert len(strategy.verify().rows) >= len(strategy.steps)


@pytest.mark.slow
@pytest.mark.parametrize(("named", "ring"), FIRST[::4])
def test_its_code_for_the_host_gives_sages_product(named, ring):
    kernel = Kernel.named(ring, named.name, small=named.small)
    assert not kernel.tuned or catalogue.is_tuned(named.name, ring, "host")
    a, b = operands(ring, named.small)
    assert_multiplies(kernel, ring, a, b)
    assert_stages_hold(kernel, a[2:4], b[2:4])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "ring"),
    [("toom-3-4-2-2", "ntruhps2048677"), ("good-1792", "sntrup857"), ("general", "2048, x^67-1")],
)
def test_portable_c_on_the_cortex_m4(name, ring):
    strategy = Kernel.named(ring, name, small=name.startswith("good")).strategy
    kernel = Kernel(strategy.schedule(design="portable"), "cortex-m4")
    a, b = operands(kernel.ring, kernel.small, 1)
    assert not kernel.tuned
    assert_multiplies(kernel, kernel.ring, a, b)
    assert_stages_hold(kernel, a[:2], b[:2])


@pytest.mark.slow
@pytest.mark.parametrize(("named", "ring", "small"), TUNED)
def test_a_tuned_kernel_gives_sages_product_at_its_stored_cost(named, ring, small):
    kernel = Kernel.named(ring, named.name, "cortex-m4", small)
    a, b = operands(ring, small, 20)
    assert kernel.tuned
    assert_multiplies(kernel, ring, a, b)
    assert_stages_hold(kernel, a[np.r_[0, 20:24]], b[np.r_[0, 20:24]])
    fresh, earlier = kernel.measure(), stored.find(named.name, ring, "cortex-m4", small)
    assert sum(fresh.stages.values()) == sum(fresh.functions.values()) == fresh.cycles
    # Another compiler may treat the few lines of C differently.
    assert fresh.cycles == pytest.approx(earlier.cycles, rel=0.015)
    if fresh.compiler == earlier.compiler:
        assert fresh.as_dict() == earlier.as_dict() | {"machine": fresh.machine, "sources": ""}


@pytest.mark.slow
@pytest.mark.skipif(not has_avx2(), reason="the layout is that of the AVX2 path")
def test_ntt_transposed_has_the_layout_that_the_manual_states():
    kernel, i = Kernel.named("kyber768", "ntt-transposed"), np.arange(256)
    a = np.random.default_rng(0).integers(-1664, 1665, 256)
    buffers = {name: kernel._buffers(a, a)[name] for name in ("a_hat", "a")}
    a_hat = kernel._library.run([Call("polymul_forward_a", list(buffers))], buffers)["a_hat"]
    words = a_hat["leaf0"][0] % 3329
    values = Transform("ml-kem-768", positive=True).forward(a)
    assert words[16 * (i % 16) + i // 16].tolist() == values
    assert words.tolist() != values
