"""The arithmetic of a loop's body as a graph, in which zeros and signs cost nothing.

None stands for a vector of zeros.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from ringlab.arithmetic.modular import Ints, centre
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Vector

type Recorder = Callable[[Routine, Sequence[Vector | None]], Iterable[tuple[int, Vector]]]
"""Records instructions, and gives each of its results with its number as soon as it is made."""


class Modulus(NamedTuple):
    """The modulus in which a node computes."""

    value: int
    wraps: bool = False
    """The modulus is 2 to the word size, so nothing is ever reduced."""

    @property
    def reducing(self) -> int | None:
        """The q of a routine that computes in it."""
        return None if self.wraps else self.value


@dataclass(frozen=True, eq=False)
class Node:
    """A vector that is loaded, unless it is of one of the kinds below."""

    operands: tuple["Node", ...]
    modulus: Modulus
    serial: int = field(default_factory=count().__next__, kw_only=True)
    """It counts up as nodes are made, so each node comes after its operands."""


@dataclass(frozen=True, eq=False)
class Addition(Node):
    """The first operand, plus or minus the second."""

    sign: int


class Negation(Node):
    """Minus its only operand."""


@dataclass(frozen=True, eq=False)
class Dot(Node):
    """The sum of the operands, each times its constant."""

    constants: tuple[Ints, ...]
    """By iteration and lane."""


@dataclass(frozen=True, eq=False)
class OpaqueCall(Node):
    """Instructions that the graph does not look into."""

    function: Recorder
    arguments: tuple[Node | None, ...]


@dataclass(frozen=True, eq=False)
class CallResult(Node):
    """One of the results of a call, which is its operand."""

    number: int


def add(x: Node | None, y: Node | None, sign: int, m: Modulus) -> Node | None:
    """x ± y. A negation moves outwards, until a sum or a constant takes it in."""
    if y is None:
        return x
    if isinstance(y, Negation):
        return add(x, y.operands[0], -sign, m)
    if x is None:
        return y if sign > 0 else Negation((y,), m)
    if isinstance(x, Negation) and sign > 0:
        return Addition((y, x.operands[0]), m, -1)
    if isinstance(x, Negation):
        return Negation((Addition((x.operands[0], y), m, 1),), m)
    return Addition((x, y), m, sign)


def dot(terms: Iterable[tuple[Ints, Node | None]], m: Modulus) -> Node | None:
    """Σ constant·x. Terms with ±1 become sums, and a product of a product becomes one product."""
    kept: dict[Node, Ints] = {}
    for c, x in terms:
        while isinstance(x, Negation | Dot) and len(x.operands) == 1 and x.modulus == m:
            c = centre(c * x.constants[0], m.value) if isinstance(x, Dot) else -c
            x = x.operands[0]
        if x is not None:
            kept[x] = centre(kept.get(x, 0) + c, m.value)
    signs = {x: int(c.flat[0]) for x, c in kept.items() if (c == 1).all() or (c == -1).all()}
    products = {x: c for x, c in kept.items() if c.any() and x not in signs}
    total = None
    for x, sign in signs.items():
        total = add(total, x, sign, m)
    return add(total, Dot(tuple(products), m, tuple(products.values())) if products else None, 1, m)


def scaled(x: Node | None, c: Ints, m: Modulus) -> Node | None:
    """c·x, where nothing else uses x. If x is a sum of products, its constants take in c."""
    if isinstance(x, Dot) and x.modulus == m:
        return dot(
            ((centre(c * d, m.value), y) for d, y in zip(x.constants, x.operands, strict=True)), m
        )
    return dot([(c, x)], m)


def distributed(x: Node | None) -> Node | None:
    """c·(a·u ± b·v) as one sum of two products, which takes one reduction in place of three.

    That pays if nothing else needs a·u and b·v, as in an inverse's last layer with its scale.
    """
    match x:
        case Dot((Addition((Dot((u,), _, (a,)), Dot((v,), _, (b,))), m, sign),), _, (c,)):
            return dot([(centre(c * a, m.value), u), (centre(sign * c * b, m.value), v)], m)
    return x


def call(
    function: Recorder, arguments: Sequence[Node | None], results: int, m: Modulus
) -> list[Node]:
    """The nodes for the results of a function that records its own instructions."""
    node = OpaqueCall(tuple(x for x in arguments if x), m, function, tuple(arguments))
    return [CallResult((node,), m, number) for number in range(results)]


def apply(function: Callable[[Routine, Vector], Vector], x: Node | None, m: Modulus) -> Node | None:
    """The node for a function of one vector. The function must map zero to zero."""

    def only(routine: Routine, arguments: Sequence[Vector | None]) -> list[tuple[int, Vector]]:
        return [(0, function(routine, one)) for one in arguments if one]

    return x and call(only, [x], 1, m)[0]


def needed(outputs: Iterable[Node | None]) -> list[Node]:
    """The nodes that these depend on, in the order in which they were made."""
    seen, waiting = set[Node](), [x for x in outputs if x]
    while waiting:
        x = waiting.pop()
        if x not in seen:
            seen.add(x)
            waiting += x.operands
    return sorted(seen, key=lambda x: x.serial)
