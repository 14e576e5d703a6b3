"""The AVX2 back end, instruction by instruction, against NumPy."""

import numpy as np
import pytest

from ringlab import NotApplicable
from ringlab.compiler.ir.values import Buffer, Lanes
from ringlab.compiler.machines.avx2 import Avx2
from ringlab.kernels.dispatch import for_avx2
from ringlab.targets.host import Host, has_avx2
from ringlab.targets.library import Call

pytestmark = pytest.mark.skipif(not has_avx2(), reason="this processor has no AVX2")
WORDS = np.arange(-(2**15) + 1, 2**15 + 1).clip(max=2**15 - 1)


def run(routines, x):
    """What each routine writes, given x."""
    buffers = {f.symbol: np.zeros(f.buffers[0].size, np.int16) for f in routines}
    calls = [Call(f.symbol, [f.symbol, "x"]) for f in routines]
    written = Host(for_avx2(Avx2.files(routines))).run(calls, buffers | {"x": x.astype(np.int16)})
    return [written[f.symbol].astype(np.int64) for f in routines]


@pytest.mark.slow
def test_lanes_and_their_bounds_move_together():
    # Each lane holds its own bound, which the core moves by NumPy's indexing.
    x = Buffer("x", 32, bound=np.arange(1, 33))
    f = Avx2("moves", 97, Buffer("y", 1024), x)
    u, v = f.load(x, 0), f.load(x, 16)
    moved = [f.window(u, v, start) for start in (1, 7, 8, 9, 15)]
    for group in 1, 2, 4, 8:
        moved += [*f.zip(u, v, group), *f.unzip(u, v, group), *f.trn(u, v, group)]
    moved += [*f.zip_halves(u, v), *f.zip_halves(u, v, 4), f.permute(v, [1, 0, 7, 7, 2, 3, 5, 4])]
    moved += [f.broadcast(x, 5), f.broadcast(x, 9, 32), f.load(x, 3, half=True)]
    moved += [
        f.mul(u, v.lane(2)),
        f.mul(u, v.lane(13), plus=v),
        u << 3,
        f.mask(v, Lanes([-1] * 16)),
    ]
    for i, vector in enumerate(moved):
        f.store(f.buffers[0], 16 * i, vector)
    [y] = run([f], np.arange(1, 33))
    assert y[: 16 * len(moved)].tolist() == f.bound[: 16 * len(moved)].tolist()


def on_every_word(symbol, q, operation):
    x, y = Buffer("x", len(WORDS), bound=2**15 - 1), Buffer("y", len(WORDS))
    f = Avx2(symbol, q, y, x)
    for i in f.loop(len(WORDS) // 16):
        f.store(y, 16 * i, operation(f, f.load(x, 16 * i)))
    return f


@pytest.mark.slow
def test_reductions_are_right_and_within_their_bounds_on_every_word():
    cases = [
        (q, factor, low, operation)
        for q in (2, 3, 6, 3329, 4591, 8192, 12289, 13313, 16382, 16383)
        for factor, low, operation in [
            (1, None, lambda f, x: f.reduce(x)),
            (q // 2, None, lambda f, x: f.times(x, f.q // 2)),
            (1, 0, lambda f, x: f.residue(x, 0)),
            (1, -(q // 2), lambda f, x: f.residue(x, -(f.q // 2))),
        ]
    ]
    routines = [on_every_word(f"f{i}", case[0], case[-1]) for i, case in enumerate(cases)]
    for (q, factor, low, _), f, y in zip(cases, routines, run(routines, WORDS), strict=True):
        assert not ((y - factor * WORDS) % q).any(), (q, f.symbol)
        assert (abs(y) <= f.bound).all(), (q, f.symbol)
        assert low is None or (y.min(), y.max()) == (low, low + q - 1), (q, f.symbol)


@pytest.mark.slow
def test_sums_of_products_by_vectors_and_by_constants():
    q, random = 4591, np.random.default_rng(0)
    values, constants = random.integers(-9000, 9001, (3, 4, 16)), random.integers(0, q, (3, 16))
    x, y = Buffer("x", values.size, bound=9000), Buffer("y", 96)
    f, place = Avx2("sums", q, y, x), np.array([2, 0, 1])
    for i in f.loop(3):
        a, b, c, d = (f.load(x, 64 * place[i] + 16 * j) for j in range(4))
        f.store(y, 32 * i, f.narrow(f.products([(a, b), (c, d, -1), (a, 77, -1)])))
        f.store(y, 32 * i + 16, f.dot([(a, Lanes(constants)), (b, 5 * i), (c, -9)]))
    [got], (a, b, c, d) = run([f], values), values[place].swapaxes(0, 1)
    mixed, by_constants = got.reshape(3, 2, 16).swapaxes(0, 1)
    assert not (((mixed << 16) - (a * b - c * d - 77 * a)) % q).any()
    assert not ((by_constants - a * constants - 5 * np.arange(3)[:, None] * b + 9 * c) % q).any()
    assert (abs(got) <= f.bound).all()


def test_a_sum_that_could_overflow_is_reduced_first_or_else_refused():
    x = Buffer("x", 16, bound=20000)
    f = Avx2("wide", 3329, x)
    pairs = f.pair_products(f.load(x, 0), f.load(x, 0))
    twice = pairs + pairs
    f.may_reduce = False
    with pytest.raises(NotApplicable):
        twice + pairs
    f.may_reduce = True
    assert (twice + pairs).worst < 2**31 <= twice.worst + pairs.worst
