"""The vector core on Neon: its reductions on every word, and its back end on random programs."""

import numpy as np
import pytest

from ringlab.compiler.ir.values import Buffer, Lanes
from ringlab.compiler.machines.neon import Neon
from ringlab.errors import NotApplicable
from ringlab.targets.cortex_a72 import CortexA72
from ringlab.targets.library import Call


def run(routines, a):
    """What each routine makes of a. The meter also checks the calling convention."""
    blank = {f.symbol: np.zeros(f.buffers[0].size, np.int16) for f in routines}
    calls = [Call(f.symbol, [f.symbol, "a"]) for f in routines]
    done = CortexA72(Neon.files(routines)).observe(calls, blank | {"a": a.astype(np.int16)})
    return [done.buffers[f.symbol].astype(np.int64) for f in routines]


def mnemonics(f):
    return [one.text.split()[0] for block in f.blocks for one in block.needed()]


@pytest.mark.slow
@pytest.mark.parametrize("q", [3329, 4591, 7879])
def test_each_reduction_keeps_its_bound_on_every_word_and_nearly_reaches_it(q):
    ways = {
        "barrett": (1, lambda f, x: f.reduce(x)),
        "rough": (1, lambda f, x: f.reduce(x, rough=True)),
        "freeze": (1, lambda f, x: f.freeze(x)),
        "times": (-1234, lambda f, x: f.times(x, -1234)),
        "dot": (1000 - 7, lambda f, x: f.dot([(x, 1000), (x, -7)])),
    }
    words, routines = np.arange(-(2**15), 2**15), []
    for name, (_, way) in ways.items():
        c, a = Buffer("c", 2**16), Buffer("a", 2**16)
        routines.append(f := Neon(name, q, c, a))
        for i in f.loop(2**13):
            f.store(c, 8 * i, way(f, f.load(a, 8 * i)))
    for f, got in zip(routines, run(routines, words), strict=True):
        assert not ((got - ways[f.symbol][0] * words) % q).any()
        assert 0.6 * f.bound.max() < abs(got).max() <= f.bound.max()
    assert routines[2].bound.max() == q // 2


@pytest.mark.parametrize(("bound", "reductions"), [(16383, 0), (16384, 1), (32767, 2)])
def test_a_sum_reduces_only_what_could_overflow(bound, reductions):
    c, a = Buffer("c", 8), Buffer("a", 16, bound=bound)
    f = Neon("f", 4591, c, a)
    f.store(c, 0, f.load(a, 0) + f.load(a, 8))
    assert mnemonics(f).count("mls") == reductions


def test_bounds_travel_with_their_lanes():
    bound = 100 * np.arange(1, 65)
    c, a = Buffer("c", 104), Buffer("a", 64, bound=bound)
    f = Neon("f", 4591, c, a)
    x = [f.load(a, 8 * i) for i in range(8)]
    moved = [*f.transpose(x), *f.zip(x[0], x[1], 2), *f.unzip(x[2], x[3]), f.window(x[4], x[5], 3)]
    for i, y in enumerate(moved):
        f.store(c, 8 * i, y)
    [got] = run([f], bound)
    assert list(got) == list(f.bound)
    assert list(got[:64]) == list(bound.reshape(8, 8).T.ravel())


def random_program(seed, alive):
    """A loop with this many values alive and scattered addresses, and its result by NumPy."""
    rng, iterations = np.random.default_rng(seed), 3
    data = rng.integers(-(2**15), 2**15, 1024)
    c, a = Buffer("c", 8 * alive * iterations), Buffer("a", len(data))
    f, expected = Neon(f"program{seed}", None, c, a), np.zeros(c.size, np.int64)
    spare = f.scratch(16)

    def loaded():
        at = rng.integers(len(data) - 8, size=iterations)
        return f.load(a, at), data[at[:, None] + np.arange(8)]

    for _ in f.loop(iterations):
        pool = [loaded() for _ in range(alive)]
        for _ in range(8 * alive):
            (x, u), (y, v), (z, w) = (pool[i] for i in rng.integers(alive, size=3))
            k, table = int(rng.integers(1, 8)), rng.integers(-(2**15), 2**15, (iterations, 8))
            match rng.integers(7):
                case 0:
                    new = x - y, u - v
                case 1:
                    new = f.mul(x, y.lane(k), z), w + u * v[:, [k]]
                case 2:
                    new = f.mul(x, table[:, 0], z, -1), w - u * table[:, :1]
                case 3:
                    new = f.mul(x, Lanes(table[0] | 1)), u * (table[0] | 1)
                case 4:
                    new = f.window(x, y, k), np.hstack([u, v])[:, k : k + 8]
                case 5:
                    f.store(spare, 0, x)
                    f.store(spare, k, y)
                    new = f.load(spare, 0), np.hstack([u[:, :k], v[:, : 8 - k]])
                case _:
                    new = loaded()
            # Adding keeps every value needed, so that the pressure is real.
            old = pool[i := rng.integers(alive)]
            pool[i] = old[0] + new[0], (old[1] + new[1]) % 2**16
        places = 8 * rng.permutation(alive * iterations).reshape(alive, iterations)
        for at, (x, u) in zip(places, pool, strict=True):
            f.store(c, at, x)
            expected[at[:, None] + np.arange(8)] = u
    return f, data, expected


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "alive"), [(1, 6), (2, 26), (3, 60)])
def test_scheduling_and_spilling_keep_a_programs_meaning(seed, alive):
    f, data, expected = random_program(seed, alive)
    [got] = run([f], data)
    assert not ((got - expected) % 2**16).any()
    assert len(set(expected)) > len(expected) // 2


def test_what_cannot_be_proved_or_compiled_is_refused():
    c, a = Buffer("c", 32), Buffer("a", 32, bound=20000)

    def overlapping(f):
        for i in f.loop(2):
            f.store(c, 8 * i + 8, f.load(c, 8 * i))

    def carried(f):
        x = f.load(a, 0)
        for i in f.loop(2):
            f.store(c, 8 * i, x)
        Neon.files([f])

    for error, cause, body in [
        (NotApplicable, "can reach 40000, past its limit 32767", lambda f: f.load(a, 0) << 1),
        (NotApplicable, "can reach 2295", lambda f: f.within(f.load(a, 0), 2000)),
        (ValueError, "reaches outside a", lambda f: f.load(a, 25)),
        (ValueError, "two iterations of a loop in f share c", overlapping),
        (ValueError, "cannot cross the edge of a loop", carried),
    ]:
        with pytest.raises(error, match=cause):
            body(Neon("f", 4591, c, a))
