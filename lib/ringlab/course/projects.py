"""The project of building Good–Rader–Bruun: a ring for each student, and a check of their work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

import numpy as np

from ringlab.course.checker import RIGHT, WRONG, Exercise
from ringlab.course.forms import plain
from ringlab.course.numbers import primes, random_prime
from ringlab.errors import InputError
from ringlab.rings.ring import Ring

_RADER_PRIMES = 7, 11, 13, 17, 19
_WIDTH = 16
"""The width of a block in the shape that each ring is drawn for."""
_LEAF = 16
"""The highest degree of a leaf. A student may choose blocks of up to twice that width."""


def _remainder(a: Sequence[int], modulus: Sequence[int], q: int) -> list[int]:
    """a modulo q and a monic polynomial. Long division shares no trick with a student's work."""
    degree = len(modulus) - 1
    terms = [(i - degree, c) for i, c in enumerate(modulus[:-1]) if c % q]
    left = [*a, *[0] * (degree - len(a))]
    for k in reversed(range(degree, len(left))):
        top = left[k] % q
        for offset, c in terms:
            left[k + offset] -= top * c
    return [c % q for c in left[:degree]]


@dataclass(frozen=True)
class BruunProject:
    """The ring Z_q[x]/(xᵖ − x − 1) of one student, and the check of their multiplier for it.

        project = bruun_project("s1234567")
        project.check(leaves, forward, multiply)

    The brief is in docs/projects.md.
    """

    q: int
    p: int

    @property
    def ring(self) -> Ring:
        return Ring(f"{self.q}, x^{self.p}-x-1")

    def check(self, leaves: Any, forward: Callable[..., Any], multiply: Callable[..., Any]) -> None:
        """Print the verdict on each part of the work."""
        for part, verdict in self.verdicts(leaves, forward, multiply).items():
            print(f"{part}: {verdict}")

    def verdicts(
        self, leaves: Any, forward: Callable[..., Any], multiply: Callable[..., Any]
    ) -> dict[str, str]:
        """The verdict on each of the three arguments, by its name.

        `leaves` are the polynomial moduli of the base products, and are checked exactly. `forward`
        takes p coefficients, and gives the remainder modulo each leaf. `multiply` takes two such
        lists, and gives a third. The two functions are tried on six cases each, against long
        division and the schoolbook method. A polynomial may stand for its list of coefficients.
        """
        moduli = plain(leaves)
        operands = self._operands()
        if fault := self._fault_of_leaves(moduli):
            found = {"leaves": f"{WRONG}: {fault}.", "forward": f"{WRONG}: mend the leaves first."}
        else:
            remainders = Exercise(
                "",
                solution=lambda a: [_remainder(a, modulus, self.q) for modulus in moduli],
                mistakes={},
                cases=[(a,) for a in operands],
                modulus=self.q,
            )
            found = {"leaves": f"{RIGHT}.", "forward": remainders.verdict(forward)}
        product = Exercise(
            "",
            solution=partial(self._product, [-1, -1]),
            mistakes={
                "That folds by xᵖ = 1, and the ring has xᵖ = x + 1.": (
                    partial(self._product, [-1, 0])
                ),
                "That folds by xᵖ = −x − 1.": partial(self._product, [1, 1]),
                "That drops the high coefficients. Fold them.": partial(self._product, [0, 0]),
            },
            cases=[(a, a) for a in operands[:3]] + [(a, operands[-1]) for a in operands[3:]],
            modulus=self.q,
        )
        return found | {"multiply": product.verdict(multiply)}

    def _operands(self) -> list[list[int]]:
        """The operands to try. The first is 1, since its square shows any scale that was left."""
        random = Random(f"{self.q} {self.p}")
        zeros = [0] * (self.p - 1)
        half = self.q // 2
        drawn = [[random.randint(-half, half) for _ in range(self.p)] for _ in range(3)]
        return [[1, *zeros], [*zeros, 1], [half] * self.p, *drawn]

    def _product(self, low_terms: list[int], a: list[int], b: list[int]) -> list[int]:
        """ab modulo xᵖ + c₁x + c₀, where `low_terms` is [c₀, c₁]."""
        modulus = [*low_terms, *[0] * (self.p - 2), 1]
        return _remainder(np.convolve(a, b).tolist(), modulus, self.q)

    def _fault_of_leaves(self, moduli: Any) -> str | None:
        if not isinstance(moduli, list) or not all(
            isinstance(modulus, list) and all(isinstance(c, int) for c in modulus)
            for modulus in moduli
        ):
            return "give a list of polynomials, or of their lists of coefficients"
        whole: Any = np.ones(1, np.int64)
        for index, modulus in enumerate(moduli):
            if not 1 <= len(modulus) - 1 <= _LEAF or modulus[-1] % self.q != 1:
                return f"leaf {index} should be monic, and of a degree from 1 to {_LEAF}"
            whole = np.convolve(whole, [c % self.q for c in modulus]) % self.q
        length = len(whole) - 1
        least = 2 * self.p - 1
        if length < least:
            return f"their degrees add up to {length}, and a product has {least} coefficients"
        if whole[0] != self.q - 1 or whole[1:-1].any():
            return f"their product is not x^{length} - 1"
        if not any(c % self.q for modulus in moduli for c in modulus[1:-1]):
            return "they are all binomials, so Bruun's split is missing"
        return None


def bruun_project(student: object) -> BruunProject:
    """A ring that suits Good–Rader–Bruun, drawn from a student's name or ID.

    q is a prime that is 3 or 7 modulo 8, with equal chances. It is 1 modulo 6r for a prime r from 7
    to 19, and p is a prime whose products nearly fill 6r blocks of 16 coefficients.
    """
    if student is None or not str(student).strip():
        raise InputError("the ring follows from your name or ID, so give one")
    random = Random(f"bruun_project {student}")
    residue = random.choice([3, 7])
    blocks = 6 * random.choice(_RADER_PRIMES)
    q = random.choice([q for q in primes(2000, 2**14, step=blocks) if q % 8 == residue])
    most = blocks * _WIDTH // 2
    return BruunProject(q, random_prime(random, 7 * most // 8, most))
