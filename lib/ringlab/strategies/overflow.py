"""The search for operands that make a word overflow, in a program that lacks a reduction.

It tries constant, extreme and random operands first. Those seldom succeed, because a word is a
signed sum of *terms*, which are coefficients of an operand and results of earlier reductions, and
random operands give them random absolute values and signs. But each term's residue is linear in an
operand, so a linear system can put them all near ±m/2 at once.

That needs an operand that can take every residue, and a sum of at most `_MOST_TERMS` terms. With a
narrow range, a weight or a lift to a larger prime, the search only samples.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ringlab.arithmetic.linear import dual_basis, perturbed_goals, times
from ringlab.arithmetic.modular import Ints, centre
from ringlab.rings.samples import at_ends, extreme_operands, random_operands, thinned
from ringlab.strategies.audit import Risk
from ringlab.strategies.execution import Interpreter
from ringlab.strategies.program import Program
from ringlab.strategies.summands import Operands, TracedSum, sums_at_risk

_RISKS, _MOST_TERMS = 3, 300
_CANDIDATES, _ROUNDS = 24, 12
_DRAWN = 2**17
"""How many coefficients are drawn where nothing can be solved."""


@dataclass(frozen=True)
class Overflow:
    """Operands `a` and `b` on which a word wraps around, and the product goes wrong.

    `where` names the pass in which the first word wraps. That word should be `exact`, and is
    `held`. The first wrong coefficient of the product is at `position`, where it is `got` and
    should be `expected`.
    """

    description: str
    a: list[int]
    b: list[int]
    where: str
    exact: int
    held: int
    position: int
    got: int
    expected: int
    programs: tuple[Program, Program] = field(compare=False)
    """The program with the reduction and without it. They are for `Kernel.replay` alone."""

    def __repr__(self) -> str:
        return (
            f"for {self.description}, {self.exact} wraps to {self.held} in {self.where}, and "
            f"coefficient {self.position} comes out as {self.got} and should be {self.expected}"
        )


class _OperandSearch:
    """Proposes operands for one program, as columns, each batch with a description."""

    def __init__(self, program: Program) -> None:
        self.program, self.ring, self.workload = program, program.ring, program.workload
        self.random = np.random.default_rng(0)

    def _unreduced(self, side: str) -> int | None:
        """The bound on this operand's words, if it comes unreduced."""
        return None if self.workload.promises[side].span else self.program.inputs

    def _ends(self, side: str, signs: Ints) -> Ints:
        """The largest words of these signs that the operand may hold."""
        if top := self._unreduced(side):
            return top * signs
        ends = at_ends(self.ring, self.workload.promises[side], signs)
        if self.ring.q % 2 == 0 and self.workload.word_bound(self.ring, side) == self.ring.q - 1:
            ends = np.where(signs > 0, -1, 0)
        return self.workload.representatives(self.ring, side, ends)

    def _random(self, count: int) -> Operands:
        rows = random_operands(self.ring, self.workload, count, int(self.random.integers(2**31)))
        return {side: x.T.copy() for side, x in zip("ab", rows, strict=True)}

    def _samples(self) -> Iterator[tuple[str, Operands]]:
        ranks, promises = np.arange(self.ring.n), self.workload.promises
        constant = {s: thinned(self._ends(s, 0 * ranks + 1), promises[s], ranks) for s in "ab"}
        text = "all of a equal to {} and all of b to {}".format(*(x[0] for x in constant.values()))
        has_weight = any(promise.weight for promise in promises.values())
        limit = ", as far as the weight allows" if has_weight else ""
        yield text + limit, {side: x[:, None] for side, x in constant.items()}
        for side, other in "ab", "ba":
            unit = (ranks == 0) * (1 if promises[other].ends(self.ring.q)[1] else -1)
            text = f"all of {side} equal to {constant[side][0]}{limit}, and {other} = {unit[0]}"
            unit = self.workload.representatives(self.ring, other, unit)
            yield text, {side: constant[side][:, None], other: unit[:, None]}
        a, b = extreme_operands(self.ring, self.workload)
        yield "extreme operands", {"a": a.T, "b": b.T}
        yield "random operands", self._random(_CANDIDATES)

    def _raised(self, total: TracedSum, operands: Operands, side: str, m: int) -> Operands:
        """Change operand `side` so that the sum grows, and give the four best candidates."""
        promise, direct = self.workload.promises[side], total.direct[side]
        weights, fixed = total.weights(side)[:, None], np.flatnonzero(direct)
        ends = self._ends(side, np.sign(direct[fixed]))[:, None]

        def tried(x: Ints) -> tuple[Operands, Ints]:
            """Both operands with these candidates for the one, and the sum's terms for each."""
            other = {s: np.repeat(y[:, :1], x.shape[1], axis=1) for s, y in operands.items()}
            return other | {side: x}, total.terms(self.program, other | {side: x}, side)

        def words(x: Ints) -> Ints:
            """Candidates that keep the promise, and are extreme where they enter directly."""
            x = self.workload.representatives(self.ring, side, x)
            x[fixed] = ends
            ranks = np.argsort(np.argsort(-abs(direct[:, None]) + (x == 0), axis=0), axis=0)
            return thinned(x.T, promise, ranks.T).T

        low, high = promise.ends(self.ring.q)
        free = promise.weight is None and (promise.span is None or min(-low, high) >= m // 2)
        if not (free and m <= self.ring.q and len(fixed) < len(weights) <= _MOST_TERMS):
            # The operand cannot take every residue, so choose its own signs and draw the rest.
            count = max(_CANDIDATES, _DRAWN // self.ring.n)
            candidates, terms = tried(words(self._random(count)[side]))
        else:
            probes = centre(
                self.random.integers(m, size=(self.ring.n, len(weights) + _CANDIDATES)), m
            )
            terms = tried(self.workload.representatives(self.ring, side, probes))[1]
            moves = times(probes, dual_basis(terms, m), m)
            x, terms = probes[:, :_CANDIDATES], terms[:, :_CANDIDATES]
            magnitudes = np.linspace(0.3, 0.52, _CANDIDATES) * m
            goals = np.sign(weights) * magnitudes.astype(np.int64)
            for _ in range(_ROUNDS):
                goals[: len(fixed)] = ends
                x = words(centre(x + times(moves, goals - terms, m), m))
                candidates, terms = tried(x)
                best = np.repeat((weights * terms).sum(axis=0).argmax(), _CANDIDATES)
                x, terms = x[:, best], terms[:, best]
                x = centre(x, self.ring.q) if m < self.ring.q else x
                goals = perturbed_goals(terms, np.sign(weights), m, self.random)
        best = np.argsort(-(weights * terms).sum(axis=0))[:4]
        return {s: x[:, best] for s, x in candidates.items()}

    def candidates(self, risks: list[Risk]) -> Iterator[tuple[str, Operands]]:
        yield from self._samples()
        for risk in sorted(risks, key=lambda risk: -risk.excess)[:_RISKS]:
            operands, m = self._random(1), risk.action.arithmetic.modulus
            for total in sums_at_risk(self.program, risk):
                parts = {self.program.part_of(action) for action, _ in total.reduced}
                sides = [s for s in "ab" if total.direct[s].any() or f"forward_{s}" in parts]
                widest = max("ab", key=lambda s: self.workload.promises[s].magnitude(self.ring.q))
                operands = self._raised(total, operands, sides[0] if sides else widest, m)
            yield "operands that were solved for", operands


def search(sound: Program, lacking: Program, risks: list[Risk]) -> Overflow | None:
    """Operands on which `lacking` overflows and gives a wrong product, if any can be found."""
    for description, operands in _OperandSearch(lacking).candidates(risks):
        a, b = operands["a"], operands["b"]
        wrong = Interpreter(lacking, a, b).product() != Interpreter(sound, a, b).product()
        for k in np.flatnonzero(wrong.any(axis=0)):
            run = Interpreter(lacking, a[:, [k]].astype(object), b[:, [k]].astype(object))
            got, expected = run.product()[:, 0], sound.ring.multiply(a[:, k], b[:, k])
            differences = np.flatnonzero(got != expected)
            if run.wraps and len(differences):
                at = differences[0]
                action, exact, held = run.wraps[0]
                return Overflow(
                    description,
                    a[:, k].tolist(),
                    b[:, k].tolist(),
                    f"{lacking.part_of(action)} at “{action.work.title}”",
                    exact,
                    held,
                    int(at),
                    int(got[at]),
                    int(expected[at]),
                    (sound, lacking),
                )
    return None
