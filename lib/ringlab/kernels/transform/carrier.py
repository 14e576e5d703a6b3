"""Which kernel does a transform's layers, and where it keeps each of the values."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.kernels import catalogue, stored
from ringlab.kernels.portable import portable
from ringlab.kernels.source import Source, Stage
from ringlab.kernels.transform.definition import Definition
from ringlab.strategies.strategy import Strategy

_BITS = 80
"""Two linear maps that differ agree on the probes with a chance of 2⁻⁸⁰ or less."""


class Carrier(NamedTuple):
    """Value i is `there` times word order[i] of a_hat; times `back`, it is that word of c_hat."""

    source: Source
    order: Ints
    there: int
    back: int


def _through(stages: Sequence[Stage], given: str, x: Ints, wanted: str, q: int) -> Ints:
    """What the stages that need nothing else promise to make of x; zeros if they do not suffice."""
    held = {given: [x]}
    for stage in stages:
        if held.keys() >= set(stage.buffers[1:] or stage.buffers):
            held[stage.buffers[0]] = [centre(y, q) for y in stage.expected(held)]
    return held.get(wanted, [0 * x])[0] % q


def _fit(definition: Definition, source: Source) -> Carrier | None:
    ring, stages = definition.ring, source.stages
    n, q = ring.n, ring.q
    hats = [source.layouts[name] for name in ("a_hat", "c_hat")]
    # A kernel that picks its code at run time has no one order.
    if "dispatch.c" in source.files or any(
        h.names != ("leaf0",) or h[0].shape != (n,) for h in hats
    ):
        return None
    products = max(k for k, stage in enumerate(stages) if "b_hat" in stage.buffers)
    if (stages[products].worst[0] or 0) < q // 2:
        return None
    probes = centre(
        np.random.default_rng(0).integers(q, size=(_BITS // (q.bit_length() - 1) + 2, n)), q
    )
    probes[0] = np.arange(n) == 0
    values = np.array(list(map(definition.values, probes))) % q
    words = np.array([_through(stages[:products], "a", x, "a_hat", q) for x in probes])
    if not words[0].any():
        return None
    there = definition.scale * pow(int(words[0].max()), -1, q) % q
    places = {tuple(label): at for at, label in enumerate((words * there % q).T.tolist())}
    order = np.array([places.get(tuple(label), -1) for label in values.T.tolist()])
    if sorted(order) != list(range(n)):
        return None
    hat = centre(values[:, np.argsort(order)], q)
    results = np.array([_through(stages[products + 1 :], "c_hat", x, "c", q) for x in hat])
    if not results[0, 0] or ((results - results[0, 0] * probes) % q).any():
        return None
    return Carrier(source, order, there, pow(int(results[0, 0]), -1, q))


def _sources(definition: Definition, target: str) -> Iterator[Source]:
    """Named kernels with the same factors, the fastest first; then the definition's own layers."""
    ring, own = definition.ring, definition.strategy

    def cycles(name: str) -> float:
        found = stored.find(name, ring, target, False)
        return found.cycles if found else inf

    for named in sorted(catalogue.valid(ring, False), key=lambda named: cycles(named.name)):
        if catalogue.is_tuned(named.name, ring, target, False):
            strategy = named.chain(Strategy(ring))
            if [(x.modulus, x.b_shape) for x in strategy.leaves] == [
                (ring.q, (definition.degree,))
            ]:
                yield catalogue.source(strategy, target)
    yield catalogue.source(own, target)
    yield catalogue.fitted(portable(own), ring, target)


def carrier(definition: Definition, target: str) -> Carrier:
    """The first kernel whose transformed values are these, but for order and scale."""
    return next(filter(None, (_fit(definition, one) for one in _sources(definition, target))))
