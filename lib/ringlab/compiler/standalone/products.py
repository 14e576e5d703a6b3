"""Base products on the caller's values, and sums of them that are reduced only once."""

from math import isqrt
from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.arithmetic.words import largest
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Buffer, Vector, Wide
from ringlab.compiler.lowering.leaves import LONGEST, SchoolbookSums
from ringlab.compiler.lowering.pointwise import Form, in_form
from ringlab.errors import NotApplicable
from ringlab.operators.products import Product

_LONGEST_BODY = 64
"""A loop's body is unrolled only while it has at most this many products."""


class ProductsRequest(NamedTuple):
    """A request for c = factor·(a₁b₁ + a₂b₂ + …) in each leaf, or with `adding` for c plus that."""

    symbol: str
    leaves: Product
    terms: int
    adding: bool
    bound: int
    """The largest absolute value among the operands."""
    factor: int
    form: Form


class _Emitter:
    """One iteration takes as many leaves as a vector has lanes, or just one on a scalar core."""

    def __init__(self, machine: type[Routine], word: int, asked: ProductsRequest) -> None:
        self.machine, self.word, self.asked = machine, word, asked
        self.n, self.q = asked.leaves.b_size, asked.leaves.modulus
        self.degree = self.n // asked.leaves.count
        self.lanes = 1 if machine.width == 32 else machine.lanes(word)
        if self.degree > LONGEST or asked.leaves.count % self.lanes:
            raise NotApplicable(f"its base products do not fill vectors of {self.lanes}")
        if self.lanes > 1 and self.degree.bit_count() > 1:
            raise NotApplicable(f"vectors cannot be sorted into leaves of degree {self.degree}")
        self.schoolbook = SchoolbookSums(asked.leaves)
        self.iterations = asked.leaves.count // self.lanes

    def _load(self, routine: Routine, buffer: Buffer, at: Ints) -> list[Vector]:
        """Load some leaves, and unzip them so that vector i has coefficient i of each leaf."""
        bits, bound = self.machine.width // self.lanes, np.array([[self.asked.bound]])
        starts = (at + i * self.lanes for i in range(self.degree))
        rows = [routine.load_words(buffer, start, bits, bound) for start in starts]
        for _ in range(self.degree.bit_length() - 1 if self.lanes > 1 else 0):
            pairs = list(map(routine.unzip, rows[::2], rows[1::2]))
            rows = [even for even, _ in pairs] + [odd for _, odd in pairs]
        return rows

    def _store(self, routine: Routine, buffer: Buffer, at: Ints, rows: list[Vector]) -> None:
        half = self.degree // 2
        for _ in range(self.degree.bit_length() - 1 if self.lanes > 1 else 0):
            rows = [x for pair in map(routine.zip, rows[:half], rows[half:]) for x in pair]
        for i, row in enumerate(rows):
            routine.store_words(buffer, at + i * self.lanes, row)

    def record(self, unroll: int, sums_at_once: int) -> Routine:
        asked, n = self.asked, self.n
        c = Buffer("c", n, self.word)
        a, b = (Buffer(name, asked.terms * n, self.word) for name in "ab")
        routine = self.machine(asked.symbol, self.q, c, a, b)
        routine.word, routine.bits = self.word, self.machine.width // self.lanes
        routine.sums_at_once, worst = sums_at_once, list[int]()
        for i in routine.loop(self.iterations, unroll=unroll):
            at, leaves = i * self.lanes * self.degree, i[:, None] * self.lanes + range(self.lanes)
            starts = [(buffer, at + j * n) for j in range(asked.terms) for buffer in (a, b)]
            inputs = [x for start in starts for x in self._load(routine, *start)]
            earlier = self._load(routine, c, at) if asked.adding else []

            def finish(k: int, total: Wide, earlier: list[Vector] = earlier) -> Vector:
                if earlier:
                    unscaled = int(centre(pow(asked.factor, -1, self.q), self.q))
                    total = routine.accumulate(total, [(earlier[k], unscaled)])
                result = routine.within(routine.finish_times(total, asked.factor), self.q - 1)
                result = in_form(routine, result, asked.form)
                worst.append(result.worst)
                return result

            constants = [one[leaves] for one in self.schoolbook.constants]
            results = dict(self.schoolbook.record(routine, inputs, constants, finish))
            self._store(routine, c, at, [results[k] for k in range(self.degree)])
        for block in routine.blocks:
            block.sink_loads()
        routine.bound = np.array([max(worst)])
        routine.about.append(
            f"Base products of degree {self.degree}. It takes words of absolute value up to "
            f"{asked.bound}, and leaves residues modulo {self.q} up to {max(worst)}."
        )
        return routine


def largest_operand(machine: type[Routine], word: int, q: int, degree: int) -> int:
    """The largest absolute value of operands whose base products need only one reduction."""
    routine = machine("", q, Buffer("", 0))
    routine.word = word
    return min(max(isqrt(routine.room_for_each(degree)), q - 1), largest(word))


def compiled(machine: type[Routine], word: int, asked: ProductsRequest) -> Routine:
    """The routine for these base products. Unrolled iterations hide each other's latencies."""
    emitter = _Emitter(machine, word, asked)
    size = emitter.schoolbook.products * asked.terms
    unrolls = [u for u in (1, 2, 4, 8) if emitter.iterations % u == 0 and u * size <= _LONGEST_BODY]
    sums = (1, 2) if emitter.degree > 1 else (1,)
    found = [emitter.record(max(unrolls, default=1), at_once) for at_once in sums]
    return min(found, key=lambda one: one.estimate)
