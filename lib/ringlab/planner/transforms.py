"""Sketches that end in transforms: modulo q where it has the roots, and modulo other primes.

A transform of length L ends in L/d leaves of degree d. Lifts take the smallest primes that hold the
workload's sums. Layers take the default roots, since another root changes no cost.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import count, groupby
from math import inf, isqrt, lcm, prod

from ringlab.arithmetic.modular import common_order, is_prime, order, square_root
from ringlab.planner import model
from ringlab.planner.model import COMPILER, NARROW, Engine
from ringlab.planner.sketch import Problem, Sketch
from ringlab.strategies.general import auxiliary_primes

_MOST_PRIMES, _MOST_BLOCKS, _LONGEST = 6, 64, 2**16


@cache
def _narrow_primes() -> list[int]:
    odd = range(3, NARROW, 2)
    multiples = {m for p in range(3, isqrt(NARROW) + 1, 2) for m in range(p * p, NARROW, p)}
    return [p for p in odd if p not in multiples]


@cache
def primes_for(largest: int, roots: int, limit: int) -> list[int]:
    """The fewest primes below `limit` that tell ±largest apart, or [] if there are too few.

    Each has a primitive root of unity of the order `roots`.
    """
    if limit > NARROW:
        return auxiliary_primes(largest, lcm(2, roots))
    candidates = [p for p in _narrow_primes() if p % roots == 1 % roots]
    for size in range(1, _MOST_PRIMES + 1):
        if prod(candidates[-size:]) > 2 * largest:
            runs = (candidates[i : i + size] for i in count())
            return next(run for run in runs if prod(run) > 2 * largest)
    return []


def _radices(leaves: int) -> list[int] | None:
    """The radices whose product is `leaves`, or None if the model's radices do not make it up.

    The largest comes first, since the first layer has zeros to skip.
    """
    found = []
    for radix in reversed(model.RADICES):
        while leaves % radix == 0:
            found.append(radix)
            leaves //= radix
    return found if leaves == 1 else None


def _layers(radices: Sequence[int], engine: Engine) -> list[str]:
    """The tricks, as text, for layers of these radices."""
    calls = []
    for radix, run in groupby(radices):
        layers = len(list(run))
        if radix >= model.RADER and engine.family in (None, COMPILER):
            calls += [f"rader({radix})"] * layers
        elif layers > 1:
            calls.append(f"cooley_tukey({radix}, layers={layers})")
        else:
            calls.append(f"cooley_tukey({radix})")
    return calls


def _cyclic(radices: Sequence[int], degree: int, engine: Engine, twist: bool = False) -> list[str]:
    """The tricks, as text, for a cyclic transform. With `twist`, it is made cyclic first.

    Good's trick saves the twiddle factors between coprime lengths, but it pays only if it moves
    whole vectors.
    """
    runs = sorted((list(run) for _, run in groupby(radices)), key=prod, reverse=True)
    if len(runs) < 2 or not engine.lanes or degree % engine.lanes:
        return _layers(radices, engine)
    sizes = ", ".join(str(prod(run)) for run in runs)
    calls = [f"cut({degree})"]
    if twist:
        calls.append("twist()")
    calls.append(f"good_thomas({sizes})")
    for run in runs:
        calls += _layers(run, engine)
    return calls


class _Sketcher:
    """The sketches of one problem for one kind of code. Each public method gives one kind."""

    def __init__(self, problem: Problem, engine: Engine) -> None:
        self.problem, self.engine = problem, engine
        self.n, self.q = problem.ring.n, problem.ring.q
        self.plain = 2 * self.n - 1

    def _shapes(self, least: int, most: int) -> Iterator[tuple[int, int, list[int]]]:
        """The leaves' number, their degree and the radices, for each length from least to most."""
        for degree in self.engine.leaves:
            for leaves in range(max(1, -(-least // degree)), min(most, _LONGEST) // degree + 1):
                if (radices := _radices(leaves)) is not None:
                    yield leaves, degree, radices

    def _padded(self, spare: float) -> Iterator[tuple[int, int, list[int]]]:
        """The shapes that hold the plain product, and are up to about `spare` times as long."""
        return self._shapes(self.plain, int(spare * self.plain) + 16)

    def _sketch(
        self,
        kind: str,
        calls: Sequence[str],
        primes: Sequence[int],
        length: int,
        radices: Sequence[int],
        degree: int,
    ) -> Sketch:
        """Name these tricks, and estimate their cycles and their memory."""
        engine, transforms = self.engine, self.problem.transforms
        is_padded, is_lifted = kind not in ("ntt", "trinomial"), "lift" in kind
        each = transforms * engine.layers(radices) + self.problem.products * engine.leaves[degree]
        cycles = length * each * sum(map(engine.crowding, primes))
        edge = transforms * engine.edge
        if is_lifted:
            cycles += edge * len(primes) * self.n * (1 if kind == "padded-lift" else 0.6)
        elif is_padded:
            cycles += edge * self.n / 3
        ram = engine.word * length * len(primes) * (2 if is_padded else 1)

        lengths = f"{len(primes)}x{length}" if len(primes) > 1 else str(length)
        name, family = f"{kind}-{lengths}-{degree}", engine.family
        if family is None:
            name += f"-c{8 * engine.word}"
        elif family == "neon-layers":
            name += "-merged"
        elif is_lifted and engine.word == 4:
            name += "-w32"
        return Sketch(name, ".".join(calls), family, f"{kind} {family} {engine.word}", cycles, ram)

    def _has_roots(self, roots: int) -> bool:
        return (self.q - 1) % roots == 0

    def in_the_ring(self) -> Iterator[Sketch]:
        """x^n − c, or a trinomial that is a quadratic in x^(n/2), splits with no padding."""
        n, q, low = self.n, self.q, self.problem.low
        if self.problem.twist:
            for leaves, degree, radices in self._shapes(n, n):
                if leaves > 1 and self._has_roots(leaves * order(low[0], q)):
                    calls = _layers(radices, self.engine)
                    yield self._sketch("ntt", calls, [q], n, radices, degree)
        elif n % 2 == 0 and low.keys() == {0, n // 2}:
            root = square_root(low[n // 2] ** 2 + 4 * low[0], q)
            if not root:
                return
            both = common_order([(low[n // 2] + r) * (q + 1) // 2 for r in (root, -root)], q)
            for leaves, degree, radices in self._shapes(n // 2, n // 2):
                if self._has_roots(leaves * both):
                    calls = ["split_trinomial()", *_layers(radices[::-1], self.engine)]
                    yield self._sketch("trinomial", calls, [q], n, [*radices, 2], degree)

    def embedded(self) -> Iterator[Sketch]:
        """A cyclic transform modulo q that is long enough for the plain product."""
        for leaves, degree, radices in self._padded(2):
            if self._has_roots(leaves):
                length = leaves * degree
                calls = [f'embed("x^{length}-1")', *_cyclic(radices, degree, self.engine)]
                yield self._sketch("embed", calls, [self.q], length, radices, degree)
                p = max(radices, default=2)
                if self.engine.family == COMPILER and p >= model.RADER:
                    # Rotated, an operand's rows lie on both sides of row 0, and share their sums.
                    rotation = f"rotate({-(-self.n * p // length) // 2 * length // p})"
                    calls = [calls[0], rotation, *_layers(radices, self.engine)]
                    yield self._sketch("rotated", calls, [self.q], length, radices, degree)

    def truncated(self) -> Iterator[Sketch]:
        """Leave out one of the p factors of the first layer, if the product has room without."""
        for p in (p for p in model.RADICES if p > 3 and self._has_roots(p)):
            least = -(-self.plain // (p - 1))
            for leaves, degree, radices in self._shapes(least, least * p // (p - 1) + 16):
                width = leaves * degree
                if self._has_roots(p * leaves) and leaves % p:
                    modulus = "+".join(f"x^{width * i}" for i in range(p - 1, 0, -1))
                    calls = [f'embed("{modulus}+1")', f"truncated_rader({p})"]
                    calls += _cyclic(radices, degree, self.engine, twist=True)
                    length = (p - 1) * width
                    yield self._sketch("truncated", calls, [self.q], length, [p, *radices], degree)

    def with_remainder(self) -> Iterator[Sketch]:
        """A transform that is a little too short, and one more leaf for the rest."""
        longest = max(self.engine.leaves)
        for leaves, degree, radices in self._shapes(self.plain - longest, self.plain - 1):
            length = leaves * degree
            fitting = (d for d in self.engine.leaves if length + d >= self.plain)
            rest = next((d for d in fitting if length % (2 * d) == d), None)
            if (
                rest
                and leaves > 1
                and self._has_roots(leaves)
                and 1 < length // rest < _MOST_BLOCKS
            ):
                both = f"x^{length}-1", f"x^{rest}+1"
                calls = ['embed("({})*({})")'.format(*both), 'split("{}", "{}")'.format(*both)]
                inner = ".".join(_cyclic(radices, degree, self.engine))
                calls.append(f"branch(lambda s: s.{inner}, None)")
                yield self._sketch("split", calls, [self.q], length + rest, [*radices, 2], degree)

    def lifted(self) -> Iterator[Sketch]:
        """Transforms modulo auxiliary primes. Only x^n ± 1 needs no embedding under the lift."""
        largest, limit, twist = self.problem.largest, self.engine.limit, self.problem.twist
        if twist in (1, -1):
            for leaves, degree, radices in self._shapes(self.n, self.n):
                if primes := primes_for(largest, leaves * (1 if twist == 1 else 2), limit):
                    calls = [f"lift({str(primes)[1:-1]})", *_layers(radices, self.engine)]
                    yield self._sketch("lift", calls, primes, self.n, radices, degree)
        has_few_shapes = self.engine.limit > NARROW or not self.engine.family
        for leaves, degree, radices in self._padded(1.25):
            # Wide primes are slow to find, and there are always some with small radices.
            if has_few_shapes and (max(radices, default=2) > 5 or not 3 <= degree <= 8):
                continue
            length, cyclic = leaves * degree, _cyclic(radices, degree, self.engine)
            fewest = inf
            for kind, before, needed in self._lifts:
                primes = primes_for(needed, leaves, limit)
                if primes and len(primes) < fewest:
                    fewest = len(primes)
                    calls = [
                        *before,
                        f"lift({str(primes)[1:-1]})",
                        f'embed("x^{length}-1")',
                        *cyclic,
                    ]
                    yield self._sketch(kind, calls, primes, length, radices, degree)

    @cached_property
    def _lifts(self) -> list[tuple[str, list[str], int]]:
        """The ways to lift: each one's kind, the tricks before it, and what it must hold.

        A lift of the ring itself recombines half as many values as a lift of the plain product. But
        it must hold the folded product, so it is only for a polynomial modulus with small terms.
        """
        found, low = [("padded-lift", ["embed()"], self.problem.largest)], self.problem.low
        small = max(low, default=0) <= 1 and all(abs(c) == 1 for c in low.values())
        if small and self.engine.family == COMPILER:
            found.insert(0, ("lift", [], self.problem.start.largest_coefficient()))
        return found


def sketches(problem: Problem) -> Iterator[Sketch]:
    q = problem.ring.q
    special = [engine for engine in model.SPECIAL if engine.family in problem.backend.families]
    general = [rates.engine for rates in (*problem.rates(16), *problem.rates(32))]
    for engine in special + general:
        sketcher = _Sketcher(problem, engine)
        if engine.family == "neon-layers" and problem.low != {0: 1, 1: 1}:
            continue
        if engine.family == "blocks" and (q >= NARROW or len(problem.low) > 2):
            continue
        if engine.family != "neon-layers":
            yield from sketcher.lifted()
        if q > 2 and (q < NARROW) == (engine.limit == NARROW) and is_prime(q):
            yield from sketcher.in_the_ring()
            yield from sketcher.embedded()
            yield from sketcher.truncated()
            if engine.family:
                yield from sketcher.with_remainder()
