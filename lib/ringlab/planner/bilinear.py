"""Sketches of Toom's and Karatsuba's bilinear algorithms, on a Toeplitz product or a plain one."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations_with_replacement, groupby
from math import gcd, prod
from typing import NamedTuple

from ringlab.errors import NotApplicable
from ringlab.kernels.vector.wrapping.chain import suits
from ringlab.planner import model
from ringlab.planner.model import COMPILER, Splitter
from ringlab.planner.sketch import Problem, Sketch
from ringlab.transforms import bilinear_algorithms
from ringlab.transforms.toom import SIZE_LIMIT

WORD_BITS = 16
_MOST_LAYERS = 8
_SEQUENCES = (
    ("0", "1", "-1", "2", "-2", "3", "-3", "4"),
    ("0", "1", "-1", "2", "1/2", "-2", "-1/2", "3"),
)

type Points = tuple[str, ...] | None
"""Toom's evaluation points, or None for the default ones."""


class ToomPoints(NamedTuple):
    """Toom's points, and the bits that interpolation loses with them."""

    points: Points
    bits_lost: int


def _point_sets(ways: int) -> list[Points]:
    """The default, the smallest integers, and those with their reciprocals."""
    return [None, *((*points[: 2 * ways - 2], "inf") for points in _SEQUENCES)]


@cache
def _toom(ways: int, points: Points) -> bilinear_algorithms.Scheme:
    return bilinear_algorithms.toom(ways, points)


@cache
def best_points(ways: int, q: int) -> ToomPoints | None:
    """The points that lose the fewest bits, among those whose divisions work modulo q."""
    if q.bit_count() == 1:
        choices = (
            ToomPoints(points, _toom(ways, points).bits_lost) for points in _point_sets(ways)
        )
        return min(choices, key=lambda choice: choice.bits_lost)
    for points in _point_sets(ways):
        if gcd(_toom(ways, points).denominator, q) == 1:
            return ToomPoints(points, 0)
    return None


def _calls(names: Sequence[str], q: int) -> Iterator[str]:
    """The tricks, as text, for a sequence of algorithms such as T4, K2, K2."""
    for name, run in groupby(names):
        trick, ways, layers = "karatsuba", int(name[1]), len(list(run))
        arguments = [str(ways)]
        if name[0] == "T":
            trick, choice = "toom", best_points(ways, q)
            if choice and choice.points:
                arguments.append(json.dumps(choice.points))
        if layers > 1:
            arguments.append(f"layers={layers}")
        yield f"{trick}({', '.join(arguments)})"


def _sequences(problem: Problem, splitter: Splitter) -> Iterator[tuple[str, ...]]:
    """The sequences of algorithms whose lost bits fit a word.

    In each, the dearest algorithms come first, where they have the fewest products to split.
    """
    q = problem.ring.q
    lost: dict[str, int] = {}
    for name in splitter.algorithms:
        if name[0] == "K":
            lost[name] = 0
        elif choice := best_points(int(name[1]), q):
            lost[name] = choice.bits_lost
    spare = max(0, WORD_BITS + 1 - q.bit_length())
    for layers in range(1, _MOST_LAYERS + 1):
        for names in combinations_with_replacement(lost, layers):
            # The Cortex-M4's generator starts with Toom and ends with Karatsuba.
            can_be_packed = layers > 1 and names[0][0] == "T" and names[-1] == "K2"
            if splitter.family == "packed" and not can_be_packed:
                continue
            if sum(lost[name] for name in names) <= spare:
                yield names


def _forms(problem: Problem) -> list[str]:
    """The tricks to start with. Outside x^n − c, only a measurement tells which is the faster."""
    if problem.twist is not None:
        return ["toeplitz"]
    try:
        problem.start.toeplitz()
    except NotApplicable:
        return ["embed"]
    return ["toeplitz", "embed"]


def _split(problem: Problem, splitter: Splitter, forms: Sequence[str]) -> Iterator[Sketch]:
    n, q = problem.ring.n, problem.ring.q
    for algorithms in _sequences(problem, splitter):
        parts = prod(int(one[1]) for one in algorithms)
        leaf = next((d for d in splitter.leaves if d * parts >= n), None)
        if not leaf or leaf * parts > 1.5 * n:
            continue
        size, count, cycles = leaf * parts, 1, 0.0
        for one in algorithms:
            count *= model.products(one)
            size //= int(one[1])
            cycles += splitter.algorithms[one] * count * size
        if count * leaf > SIZE_LIMIT // 8:
            continue
        cycles = problem.transforms * cycles + problem.products * splitter.product * count * leaf**2
        # The special generators run depth first, and other code keeps every leaf.
        family = splitter.family
        ram = 8 * (count * leaf if family in (None, COMPILER) else leaf * parts)
        for form in forms:
            start = "plain" if form == "embed" else form
            name = f"{start}-{leaf * parts}-{''.join(algorithms).lower()}"
            if family is None:
                name += "-c"
            chain = ".".join([f"{form}({leaf * parts})", *_calls(algorithms, q)])
            yield Sketch(name, chain, family, f"bilinear {family}", cycles, ram)


def sketches(problem: Problem) -> Iterator[Sketch]:
    forms = _forms(problem)
    machine, wraps = problem.backend.machine, problem.ring.q.bit_count() == 1
    for rates in problem.rates(problem.word):
        yield from _split(problem, rates.wrapping if wraps else rates.splitter, forms)
    special = model.SPLITTERS.get(machine.__name__) if machine else None
    if special and suits(problem.ring):
        yield from _split(problem, special, forms)
