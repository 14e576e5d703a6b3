"""A bilinear algorithm's matrices as short programs of sums, on one vector of each block.

Only two are designed: evaluation, and the splitting of a Toeplitz matrix. Their transposes join
a Toeplitz product's results and interpolate a plain one.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, partial
from itertools import product
from math import gcd, lcm

import numpy as np

from ringlab.arithmetic.modular import centre
from ringlab.transforms.bilinear_algorithms import Scheme

WORD = 2**16

type Terms[T] = Sequence[tuple[int, T]]
"""A sum of multiples."""
type Lazy[T] = Callable[[], T]
"""A value that is computed where it is first needed, which keeps few registers alive."""
type Polynomial = tuple[int, ...]
type _Multiple = tuple[int, int]
"""A factor and a wire."""


@dataclass
class LinearCircuit:
    """A linear map as a program of sums.

    Wires are numbered: first the inputs, and then the result of each gate, which is a sum of
    multiples of earlier wires. An output is a multiple of a wire.
    """

    inputs: int
    gates: dict[Terms[int], int] = field(default_factory=dict)
    outputs: list[_Multiple] = field(default_factory=list)

    def sum(self, terms: Iterable[tuple[int, _Multiple]]) -> _Multiple:
        """The sum of these terms, from a new gate unless there is an equal one.

        A single term needs no gate. If all the terms are negative, the sign goes to the result.
        """
        found = sorted((wire, k * factor) for k, (factor, wire) in terms if k * factor)
        if len(found) < 2:
            return (found[0][1], found[0][0]) if found else (0, 0)
        sign = 1 if any(k > 0 for _, k in found) else -1
        gate = tuple((sign * k, wire) for wire, k in found)
        return sign, self.gates.setdefault(gate, self.inputs + len(self.gates))

    def shortcut(self, row: Sequence[int]) -> _Multiple | None:
        """This combination of the inputs, if one more sum of two wires makes it."""
        rows = list(np.identity(self.inputs, object))
        for gate in self.gates:
            rows.append(np.sum([k * rows[wire] for k, wire in gate], axis=0))
        wires = {tuple(sign * x): (sign, wire) for wire, x in enumerate(rows) for sign in (1, -1)}
        if tuple(row) in wires:
            return wires[tuple(row)]
        for k, (x, first) in product((1, 2), wires.items()):
            rest = tuple(u - k * v for u, v in zip(row, x, strict=True))
            if rest in wires:
                return self.sum([(k, first), (1, wires[rest])])
        return None

    def transposed(self) -> "LinearCircuit":
        """The circuit of the transposed matrix. Every fork becomes a sum, and every sum a fork."""
        other = LinearCircuit(len(self.outputs))
        uses: list[list[tuple[int, _Multiple]]] = [[] for _ in range(self.inputs + len(self.gates))]
        for i, (k, wire) in enumerate(self.outputs):
            uses[wire].append((k, (1, i)))
        for gate, result in reversed(self.gates.items()):
            total = other.sum(uses[result])
            for k, wire in gate:
                uses[wire].append((k, total))
        other.outputs = [other.sum(terms) for terms in uses[: self.inputs]]
        return other

    def scaled(self, factors: Sequence[int]) -> "LinearCircuit":
        """The same circuit, with each output multiplied by its factor."""
        pairs = zip(factors, self.outputs, strict=True)
        return LinearCircuit(
            self.inputs, self.gates, [(centre(c * k, WORD), x) for c, (k, x) in pairs]
        )

    def __call__[T](self, add: Callable[[Terms[T]], T], inputs: Sequence[Lazy[T]]) -> list[Lazy[T]]:
        """The outputs for these inputs. `add` computes a gate when an output first needs it."""
        wires = list(inputs)

        def value(terms: Terms[int]) -> T:
            return add([(k, wires[wire]()) for k, wire in terms])

        wires += [cache(partial(value, gate)) for gate in self.gates]
        return [cache(partial(value, [output])) for output in self.outputs]


def evaluation(algorithm: Scheme, backwards: bool = False) -> LinearCircuit:
    """The circuit of the evaluation matrix, in which points ±p share their even and odd parts.

    With `backwards` the blocks come in reverse order, as the vector of a Toeplitz product needs.
    """
    circuit = LinearCircuit(algorithm.ways)
    wires = range(algorithm.ways)[::-1] if backwards else range(algorithm.ways)
    for row in algorithm.evaluation:
        terms = [(int(k), (1, wire)) for k, wire in zip(row, wires, strict=True)]
        mirror = tuple(k * (-1) ** i for i, k in enumerate(row))
        if mirror != row and mirror in algorithm.evaluation:
            sign = 1 if row > mirror else -1
            odd = circuit.sum((sign * k, x) for k, x in terms[1::2])
            terms = [(1, circuit.sum(terms[::2])), (sign, odd)]
        circuit.outputs.append(circuit.sum(terms))
    return circuit


def _quotient(f: Polynomial, g: Polynomial) -> Polynomial | None:
    """f / g, if that is a polynomial with integer coefficients."""
    rest, found = list(f), [0] * (len(f) - len(g) + 1)
    for i in reversed(range(len(found))):
        found[i] = rest[i + len(g) - 1] // g[-1]
        for j, k in enumerate(g):
            rest[i + j] -= found[i] * k
    return None if any(rest) else tuple(found)


def _factors(
    column: Sequence[Fraction], known: Sequence[Polynomial]
) -> tuple[Fraction, int, list[Polynomial]]:
    """A polynomial in y, factored into a constant, a power of y and integer polynomials.

    The known polynomials are tried as factors, and what is left over is the last factor.
    """
    degrees = [i for i, x in enumerate(column) if x]
    if not degrees:
        return Fraction(0), 0, []
    content = Fraction(gcd(*(x.numerator for x in column)), lcm(*(x.denominator for x in column)))
    rest = tuple(int(x / content) for x in column[degrees[0] : degrees[-1] + 1])
    found = []
    for factor in known:
        quotient = _quotient(rest, factor)
        if quotient:
            rest = quotient
            found.append(factor)
    if len(rest) == 1:
        return content * rest[0], degrees[0], found
    return content, degrees[0], [*found, rest]


def splitting(algorithm: Scheme) -> tuple[LinearCircuit, list[int]]:
    """From a Toeplitz matrix's 2k half blocks to the two halves of each smaller one, and weights.

    A column of the interpolation matrix is a polynomial in the shift y from block to block: for
    Toom, a product of the y − p over the other points. The factors are applied one by one, the
    most widely shared first. Each column's constant, times the power of two that makes them all
    words, is left out as its weight: the vector, which is half as long, takes it.
    """
    points = [(v / u).as_integer_ratio() for u, v, *_ in algorithm.evaluation if u and v]
    known: list[Polynomial] = [(-u * u, 0, v * v) for u, v in points if u > 0]
    known += [(-u, v) for u, v in points]
    columns = [_factors(column, known) for column in zip(*algorithm.interpolation, strict=True)]
    shared = Counter(factor for _, _, factors in columns for factor in factors)
    circuit = LinearCircuit(2 * algorithm.ways)

    def filtered(factors: Sequence[Polynomial], at: int) -> _Multiple:
        if not factors:
            return 1, at
        terms = enumerate(factors[-1], at)
        return circuit.sum((k, filtered(factors[:-1], i)) for i, k in terms if k)

    weights = []
    for column, (constant, power, factors) in zip(
        zip(*algorithm.interpolation, strict=True), columns, strict=True
    ):
        factors.sort(key=lambda factor: (-len(factor), -shared[factor]))
        row = [int(x / (constant or 1)) for x in column]
        halves = []
        for half, shifted in enumerate([[*row, 0], [0, *row]]):
            shortcut = circuit.shortcut(shifted) if len(factors) > 1 else None
            halves.append(shortcut or filtered(factors, power + half))
        sign = halves[0][0]
        circuit.outputs += [(sign * k, wire) for k, wire in halves]
        weight = constant * sign * 2**algorithm.bits_lost
        weights.append(centre(weight.numerator * pow(weight.denominator, -1, WORD), WORD))
    return circuit, weights
