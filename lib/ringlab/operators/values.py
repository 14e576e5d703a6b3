"""The body of a loop: linear combinations of array entries, written as ordinary arithmetic.

`lo + zeta * hi` builds a small graph. The same graph gives the matrix that is proved, the bounds
and the C, so the three cannot disagree.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.operators.index import Grid, Index, Within, as_index


@dataclass(frozen=True, eq=False)
class Constant:
    """A table of constants, and the entry that one iteration of the loop uses."""

    name: str
    entries: Ints
    at: Index

    def __mul__(self, value: "Value") -> "Value":
        return dot([(self, value)])


type Factor = Constant | int


def constant(name: str, entries: Any, at: Index, modulus: int) -> Factor:
    """entries[at], centred: a plain number if all the entries agree."""
    table = centre(np.asarray(entries, np.int64).ravel(), modulus)
    if not at.terms or (table == table[0]).all():
        return int(table[at.range()[0]])
    return Constant(name, table, at)


def factor_on(factor: Factor, grid: Grid) -> Ints:
    """Its value at every point of a grid."""
    return (
        factor.entries[factor.at.on(grid)] if isinstance(factor, Constant) else np.asarray(factor)
    )


class Value:
    """A linear function of the input array."""

    def __add__(self, other: "Value") -> "Value":
        return _add(self, other, 1)

    def __sub__(self, other: "Value") -> "Value":
        return _add(self, other, -1)

    def __neg__(self) -> "Value":
        return _add(ZERO, self, -1)

    def __rmul__(self, factor: int) -> "Value":
        return dot([(factor, self)])

    def operands(self) -> tuple["Value", ...]:
        return ()


ZERO = Value()


@dataclass(frozen=True)
class Read(Value):
    """x[at] where every condition holds, and 0 elsewhere."""

    at: Index
    when: tuple[Within, ...] = ()


@dataclass(frozen=True, eq=False)
class Add(Value):
    """left + right, or left − right."""

    left: Value
    right: Value
    sign: int

    def operands(self) -> tuple[Value, ...]:
        return self.left, self.right


@dataclass(frozen=True, eq=False)
class Negate(Value):
    """−value where the condition holds, or everywhere if there is none."""

    value: Value
    when: Within | None = None

    def operands(self) -> tuple[Value, ...]:
        return (self.value,)


@dataclass(frozen=True, eq=False)
class Dot(Value):
    """A sum of products by constants, which a machine can reduce once."""

    terms: tuple[tuple[Factor, Value], ...]

    def operands(self) -> tuple[Value, ...]:
        return tuple(value for _, value in self.terms)


def read(at: Index | int, *conditions: Within) -> Value:
    """x[at], or 0 where a condition fails."""
    verdicts = [condition.decided() for condition in conditions]
    if False in verdicts:
        return ZERO
    return Read(as_index(at), tuple(c for c, v in zip(conditions, verdicts, strict=True) if not v))


def negate(value: Value, when: Within) -> Value:
    """−value where the condition holds, and the value itself elsewhere."""
    verdict = when.decided()
    if verdict is None and value is not ZERO:
        return Negate(value, when)
    return -value if verdict else value


def _is_negation(value: Value) -> bool:
    return isinstance(value, Negate) and value.when is None


def _add(left: Value, right: Value, sign: int) -> Value:
    """left + sign·right, simplified where one of them is zero or a negation."""
    if right is ZERO:
        return left
    if _is_negation(right):
        return _add(left, right.operands()[0], -sign)
    if left is ZERO:
        return right if sign > 0 else Negate(right)
    if _is_negation(left) and sign > 0:
        return Add(right, left.operands()[0], -1)
    return Add(left, right, sign)


def total(values: Iterable[Value]) -> Value:
    """The sum of the values."""
    return sum(values, ZERO)


def dot(terms: Iterable[tuple[Any, Value]]) -> Value:
    """Σ factor·value, in which factors of 0 and ±1 cost no multiplication."""
    result, products = ZERO, []
    for factor, value in terms:
        factor = factor if isinstance(factor, Constant) else int(factor)
        if factor in (1, -1):
            result = _add(result, value, 1 if factor == 1 else -1)
        elif factor != 0 and value is not ZERO:
            products.append((factor, value))
    return result + Dot(tuple(products)) if products else result


def scaled(factors: Iterable[Factor], values: Iterable[Value]) -> list[Value]:
    """Each value times its factor."""
    return [dot([pair]) for pair in zip(factors, values, strict=True)]


def in_order(outputs: Iterable[Value]) -> list[Value]:
    """Every value that the outputs depend on, once, and each after its operands."""
    seen: set[Value] = set()

    def visit(value: Value) -> Iterator[Value]:
        if value not in seen:
            seen.add(value)
            for operand in value.operands():
                yield from visit(operand)
            yield value

    return [value for output in outputs for value in visit(output)]
