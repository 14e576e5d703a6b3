"""A straight-line program over the integers, in which every node has a proved range."""

from collections.abc import Hashable
from enum import IntEnum
from typing import Any, NamedTuple

type Terms = dict[Node, int]
"""A sum of nodes, each with its integer coefficient."""
type Span = tuple[int, int]
"""A range of integers, given by its least and its greatest value."""


class Kind(IntEnum):
    """How a node is defined."""

    UNKNOWN = 0
    """An input, or what a register or memory held before the call."""
    SUM = 1
    PRODUCT = 2
    QUOTIENT = 3
    AND = 4
    """The bitwise AND of two values that are not negative."""


class FloorRatio(NamedTuple):
    """The expression floor((factor·node + constant) / 2^shift), which defines a quotient."""

    node: "Node"
    factor: int
    constant: int
    shift: int

    def image(self, low: int, high: int) -> Span:
        """The range of the ratio where the node lies in low..high."""
        first, last = (self.factor * end + self.constant >> self.shift for end in (low, high))
        return (first, last) if self.factor > 0 else (last, first)

    def preimage(self, low: int, high: int) -> Span:
        """The values of the node for which the ratio lies in low..high."""
        first = (low << self.shift) - self.constant
        last = (high + 1 << self.shift) - 1 - self.constant
        if self.factor < 0:
            first, last = last, first
        return -(-first // self.factor), last // self.factor


class Node:
    """An integer that depends on the inputs, and lies in low..high for all of them."""

    __slots__ = (
        *("circuit", "index", "step", "kind", "low", "high"),
        *("terms", "operands", "ratio", "wrapped", "multiples", "support"),
    )

    def __init__(self, circuit: "Circuit", kind: Kind, low: int, high: int) -> None:
        self.circuit, self.kind, self.low, self.high = circuit, kind, low, high
        self.index = len(circuit.nodes)
        """A node is defined by nodes with lower indices."""
        self.step = circuit.step
        """The position in the trace of the instruction that made the node."""
        self.terms: tuple[tuple[Node, int], ...] = ()
        """What a sum adds up, the newest node first."""
        self.operands: tuple[Any, ...] = ()
        """The two nodes of a product, or the two values of an AND."""
        self.ratio: FloorRatio | None = None
        """The definition of a quotient. A sum has one too if a division gave it."""
        self.wrapped = False
        """Whether the sum is a remainder: what was divided, less 2^k times a quotient."""
        self.multiples = 0
        """A hint for the searches: some term within the sum gets smaller modulo 2^multiples."""
        self.support: tuple[Node, ...] | None = None
        """A hint too. If it is set, the sum's terms nearly cancel, and leave only these nodes."""
        circuit.nodes.append(self)


class Circuit:
    """The nodes of one run, in the order in which they were made."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.known: dict[Hashable, Any] = {}
        """What has been worked out already, so that equal expressions become the same node."""
        self.step = 0
        """The number of the instruction that is running. New nodes remember it."""
        self.fullest: dict[int, float] = {}
        """For each step, the largest share of its word that a value read there could fill.

        Only reports and searches use this, and no proof rests on it.
        """


def twos(c: int) -> int:
    """How often 2 divides c, which is not 0."""
    return (c & -c).bit_length() - 1


def span_of(terms: Terms) -> Span:
    """The range of a sum, taking its nodes as independent."""
    low = high = 0
    for node, c in terms.items():
        if c > 0:
            low, high = low + c * node.low, high + c * node.high
        else:
            low, high = low + c * node.high, high + c * node.low
    return low, high


def add_term(terms: Terms, node: Node, c: int) -> bool:
    """Add c·node to the sum, and tell whether the node was there already."""
    if node not in terms:
        terms[node] = c
        return False
    if total := terms[node] + c:
        terms[node] = total
    else:
        del terms[node]
    return True
