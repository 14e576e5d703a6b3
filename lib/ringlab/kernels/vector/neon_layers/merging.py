"""How a strategy's tree is divided into passes over memory, each with some merged layers.

Between two passes, an array holds the smaller products that the tree has at that depth. They lie
one after another, each in the strategy's own order, so every stage can be compared with the
strategy's maps.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from ringlab.arithmetic.words import largest
from ringlab.errors import NotApplicable
from ringlab.kernels.vector.neon_layers.graph import LANES
from ringlab.operators.maps import Map
from ringlab.strategies.tree import Node
from ringlab.transforms.step import Step

_MERGED = 12
"""The most vectors in a butterfly that is made of several layers."""

type Apply[T] = Callable[[Map, list[T]], list[T]]
"""Runs passes on a list of vectors, of numbers or of symbols."""


@dataclass(frozen=True)
class MergedLayers:
    """One pass over memory. It has several routines if the tree's branches take different steps."""

    routines: Mapping[str, Sequence[str]]
    """For each routine, how the names of the steps that it merges begin."""
    forward: int = largest(16)
    """The largest absolute value that the pass may store in the forward transform.

    A sum is always reduced where it could overflow. A lower limit can save reductions later on.
    """
    inverse: int = largest(16)
    """The same limit for the inverse transform."""
    multiplies_zeros: bool = False
    """Whether the operand's padding is multiplied too, so that all butterflies share one loop."""


@dataclass(frozen=True)
class Merging:
    """The passes over memory of a transform. All that lies below the last one is base products."""

    passes: Sequence[MergedLayers]
    products: int = largest(16)
    """The largest absolute value that the base products may store."""


def default_merging(root: Node) -> Merging:
    """Merge steps for as long as a butterfly fits the registers."""

    def steps(node: Node) -> list[Step]:
        if not isinstance(node.step, Step) or node.step.children[0].toeplitz:
            return []
        return [node.step, *max(map(steps, node.children), key=len)]

    groups, span = list[list[str]](), 0
    for step in steps(root)[1:]:
        radix = sum(child.count for child in step.children) // step.parent.count
        if not groups or (min(span, radix) > 1 and span * radix > _MERGED):
            groups.append([])
            span = 1
        groups[-1].append(step.name)
        span *= radix
    return Merging(
        [MergedLayers({f"layers_{i}": names}) for i, names in enumerate(groups or [[]], 1)]
    )


def portions(nodes: Sequence[Node]) -> list[slice]:
    """Which vectors of an array each of these products has."""
    for node in nodes:
        if node.product.b_size % LANES:
            raise NotApplicable(f"{node.product.b_size} coefficients fill no vectors of {LANES}")
    ends = list(accumulate(node.product.b_size // LANES for node in nodes))
    return list(map(slice, [0, *ends], ends))


@dataclass(frozen=True)
class MergedSteps:
    """The steps below a product that one routine merges. All of them keep the array's length."""

    node: Node
    children: tuple["MergedSteps", ...] = ()

    @classmethod
    def of(cls, node: Node, names: Sequence[str]) -> "MergedSteps":
        """The steps from this node on that have these names, in order. A name may be skipped."""
        for i, name in enumerate(names):
            if isinstance(node.step, Step) and node.step.name.startswith(name):
                if sum(child.product.b_size for child in node.children) != node.product.b_size:
                    raise NotApplicable(
                        f"merged layers must keep the number of coefficients, "
                        f"and {node.step.name} does not"
                    )
                return cls(node, tuple(cls.of(child, names[i + 1 :]) for child in node.children))
        return cls(node)

    def names(self) -> list[str]:
        """The names of these steps, from the top down."""
        if not (self.children and self.node.step):
            return []
        return [self.node.step.name, *(name for child in self.children for name in child.names())]

    def ends(self) -> list[Node]:
        """The nodes that are left below these steps."""
        return [end for child in self.children for end in child.ends()] or [self.node]

    def apply[T](self, x: list[T], passes: Apply[T], inverse: bool) -> list[T]:
        """The forward transform of x by these steps, or the inverse."""
        step = self.node.step
        if not (self.children and isinstance(step, Step)):
            return x
        if not inverse:
            x = passes(step.a, x)
        y = []
        for child, at in zip(self.children, portions(self.node.children), strict=True):
            y += child.apply(x[at], passes, inverse)
        return passes(step.inverse, y) if inverse else y


type Routines = dict[str, list[tuple[MergedSteps, slice]]]
"""For each routine of a pass, the steps that it merges and the vectors that they act on."""


def divide(top: Node, passes: Sequence[MergedLayers]) -> tuple[list[Routines], list[Node]]:
    """The routines of each pass, and the base products that are left below the last one.

    A product on which no routine of a pass has a step is copied by the pass's last routine.
    """
    divided: list[Routines] = []
    nodes = [top]
    for merged in passes:
        routines: Routines = {name: [] for name in merged.routines}
        below: list[Node] = []
        for node, at in zip(nodes, portions(nodes), strict=True):
            runs = [(name, MergedSteps.of(node, steps)) for name, steps in merged.routines.items()]
            name, run = next((pair for pair in runs if pair[1].children), runs[-1])
            routines[name].append((run, at))
            below += run.ends()
        divided.append({name: runs for name, runs in routines.items() if runs})
        nodes = below
    return divided, nodes
