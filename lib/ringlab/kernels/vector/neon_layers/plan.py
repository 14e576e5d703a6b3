"""How a strategy's tree is cut into sweeps: passes over memory, with merged layers.

An array between two sweeps holds the products that are open there, one after another, each in the
strategy's own order. So every stage can be read back against the strategy's maps.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from ringlab.compiler.ir.routine import largest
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
class Level:
    """One sweep: its routines by name, and the steps that each merges, by how their names start."""

    routines: Mapping[str, Sequence[str]]
    forward: int = largest(16)
    """The largest absolute value that it may leave in the forward transform."""
    inverse: int = largest(16)
    """The same in the inverse. Sums reduce where they must; a lower limit looks ahead."""
    rolled: bool = False
    """Multiply the operand's padding too, so that all butterflies share one loop."""


@dataclass(frozen=True)
class Plan:
    """The sweeps of a kernel. What is open below the last one is the base products."""

    levels: Sequence[Level]
    products: int = largest(16)
    """What the base products may leave."""


def any_plan(root: Node) -> Plan:
    """For a chain that has none of its own: merge steps while a butterfly fits the registers."""

    def steps(node: Node) -> list[Step]:
        if not isinstance(node.step, Step) or node.step.children[0].toeplitz:
            return []
        return [node.step, *max(map(steps, node.children), key=len)]

    groups, span = list[list[str]](), 0
    for step in steps(root)[1:]:
        radix = sum(child.count for child in step.children) // step.parent.count
        if not groups or (min(span, radix) > 1 and span * radix > _MERGED):
            groups, span = [*groups, []], 1
        groups[-1].append(step.name)
        span *= radix
    return Plan([Level({f"sweep_{i}": names}) for i, names in enumerate(groups or [[]], 1)])


def portions(nodes: Sequence[Node]) -> list[slice]:
    """Which vectors of an array each of these products has."""
    for node in nodes:
        if node.product.b_size % LANES:
            raise NotApplicable(f"{node.product.b_size} coefficients fill no vectors of {LANES}")
    ends = list(accumulate(node.product.b_size // LANES for node in nodes))
    return list(map(slice, [0, *ends], ends))


@dataclass(frozen=True)
class Run:
    """The steps below a product that one routine merges. All of them keep the array's length."""

    node: Node
    children: tuple["Run", ...] = ()

    @classmethod
    def of(cls, node: Node, names: Sequence[str]) -> "Run":
        """As far as the steps have these names, in this order. A name may be skipped."""
        for i, name in enumerate(names):
            if isinstance(node.step, Step) and node.step.name.startswith(name):
                if sum(child.product.b_size for child in node.children) != node.product.b_size:
                    raise NotApplicable(
                        f"merged layers must keep the number of coefficients, "
                        f"and {node.step.name} does not"
                    )
                return cls(node, tuple(cls.of(child, names[i + 1 :]) for child in node.children))
        return cls(node)

    def ends(self) -> list[Node]:
        return [end for child in self.children for end in child.ends()] or [self.node]

    def apply[T](self, x: list[T], passes: Apply[T], back: bool) -> list[T]:
        """The forward transform, or the inverse."""
        if not (self.children and isinstance(step := self.node.step, Step)):
            return x
        x = x if back else passes(step.a, x)
        parts = zip(self.children, portions(self.node.children), strict=True)
        y = [vector for run, at in parts for vector in run.apply(x[at], passes, back)]
        return passes(step.inverse, y) if back else y


type Sweep = dict[str, list[tuple[Run, slice]]]
"""For each routine of a level, its runs and their vectors."""


def cut(top: Node, levels: Sequence[Level]) -> tuple[list[Sweep], list[Node]]:
    """The sweeps, and the products below them. A level's last routine copies what stays."""
    sweeps, nodes = list[Sweep](), [top]
    for level in levels:
        sweep, below = {name: list[tuple[Run, slice]]() for name in level.routines}, list[Node]()
        for node, at in zip(nodes, portions(nodes), strict=True):
            runs = [(name, Run.of(node, steps)) for name, steps in level.routines.items()]
            name, run = next((pair for pair in runs if pair[1].children), runs[-1])
            sweep[name].append((run, at))
            below += run.ends()
        sweeps.append({name: runs for name, runs in sweep.items() if runs})
        nodes = below
    return sweeps, nodes
