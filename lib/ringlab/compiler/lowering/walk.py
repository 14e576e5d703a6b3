"""The walk down a strategy's tree, which lowers each node and places the transposition."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.lowering import leaves, passes, pointwise, transposition
from ringlab.compiler.lowering.lanes import Across, Along, Layout
from ringlab.compiler.lowering.operations import Builder, Held, Operation
from ringlab.compiler.lowering.pointwise import PendingScale
from ringlab.errors import NotApplicable
from ringlab.operators.division import Remainder
from ringlab.operators.maps import Operator
from ringlab.operators.passes import Pass
from ringlab.strategies import tree
from ringlab.strategies.program import PARTS
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Lift, Step

type Operands = Mapping[str, Held]
type Layouts = Mapping[str, Layout]
"""The layout of each of "a", "b" and "c"."""


def is_layer(step: Step | Lift | None) -> bool:
    """Whether the step splits its rings into more rings."""
    return isinstance(step, Step) and sum(x.count for x in step.children) > step.parent.count


@dataclass
class Lowered:
    """The operations for one node of the tree and for all below it, and their result."""

    parts: dict[str, list[Operation]] = field(default_factory=lambda: {part: [] for part in PARTS})
    product: Held = field(default_factory=lambda: Held(np.zeros(0, np.int64)))
    pending: PendingScale = field(default_factory=PendingScale)

    @property
    def instructions(self) -> float:
        return sum(one.instructions for part in self.parts.values() for one in part)

    def append(self, part: str, made: tuple[Operation, Held], layer: int | None = None) -> Held:
        """Add an operation to this part, and give its results."""
        operation, results = made
        self.parts[part].append(operation.numbered(layer))
        return results

    def extend(self, below: "Lowered") -> None:
        """Add the operations of a node further down, whose result then becomes this one's."""
        for part, operations in below.parts.items():
            self.parts[part] += operations
        self.product, self.pending = below.product, below.pending


def _checked(operators: Sequence[Operator]) -> list[Pass]:
    """These operators as passes. The only other kind is a long division, which is refused."""
    found = [one for one in operators if isinstance(one, Pass)]
    if len(found) < len(operators):
        raise NotApplicable(
            "a fold inside it is a long division, which tuned code has only as its last step; "
            "call embed() before anything else"
        )
    return found


def _without_division(root: tree.Node) -> tuple[tree.Node, int]:
    """The tree without a long division at its very end, and how many coefficients it then gives."""
    step = root.step
    if isinstance(step, Step) and step.inverse and isinstance(step.inverse[-1], Remainder):
        return replace(root, step=replace(step, inverse=step.inverse[:-1])), step.inverse[-1].inputs
    return root, root.product.c_size


def _permutation(one: Pass) -> Ints | None:
    """The input that each output is, if the pass does nothing but reorder."""
    if one.inputs != one.outputs or not passes.only_moves(one):
        return None
    origins = passes.origins(one)
    return origins if np.array_equal(np.sort(origins), np.arange(one.inputs)) else None


def _layouts(
    step: Step, side: str, start: Layout, lanes: int, in_place: bool
) -> list[tuple[Pass, Layout, Layout]]:
    """Each pass of one of a step's maps, from the parent's side on, with the layouts on its sides.

    With `in_place`, a permutation leaves each coefficient where it lies.
    """
    forward = side != "c"
    found = []
    near = start  # The layout on the parent's side of the pass. `far` is on the children's side.
    own = _checked(tree.operator_map(step, side) if forward else step.inverse[::-1])
    sizes = [one.outputs if forward else one.inputs for one in own]
    for i, one in enumerate(own):
        origins = _permutation(one) if in_place else None
        computes_in_place = one.inputs == one.outputs and not passes.only_moves(one)
        if isinstance(near, Across) or (near.permuted and computes_in_place):
            far = near
        elif origins is not None:
            far = Along(near.positions[origins if forward else origins.argsort()], near.size, True)
        elif set(sizes[i:]) == {sizes[i]}:
            rings = step.children[0].count if len(step.children) == 1 else 1
            far = Along.in_order(sizes[i], rings, lanes)
        else:
            far = Along.in_order(sizes[i], step.parent.count, lanes)
        found.append((one, near, far))
        near = far
    return found


class Walk:
    """Lowers one strategy. Where there is a choice, it tries each way and keeps the shortest."""

    def __init__(self, builder: Builder, strategy: Strategy) -> None:
        self.builder, self.ring, self.workload = builder, strategy.ring, strategy.workload
        self._root, results = _without_division(strategy.tree)
        sizes = {"a": self.ring.n, "b": self.ring.n, "c": results}
        self.arrays = {side: builder.memory.array(size) for side, size in sizes.items()}
        """The caller's arrays for the operands and the product."""

    def lowered(self) -> Lowered:
        """The operations of the whole strategy, with the final reduction."""
        operands = {side: Held(np.array(self.arrays[side])) for side in "ab"}
        layouts = {side: Along.in_order(len(array)) for side, array in self.arrays.items()}
        found = self._node(self._root, operands, layouts, 0)
        last = pointwise.finished(
            self.builder, self.ring.q, found.product, found.pending, self.arrays["c"]
        )
        found.parts["inverse"].append(last)
        return found

    def _node(self, node: tree.Node, operands: Operands, layouts: Layouts, depth: int) -> Lowered:
        """Lower a node, perhaps after a transposition. `depth` counts the layers above it."""
        given = node, operands, layouts, depth
        along = isinstance(layouts["c"], Along) and not self.builder.has_scalars
        if isinstance(node.step, Lift):
            return self._lift(*given)
        if node.step is None:
            return self._transposed(*given) if along else self._leaf(node, operands, layouts)
        if not along:
            return self._step(*given, in_place=False)
        rings, lanes, found = node.product.count, self.builder.lanes, []
        fills = all(child.b_size >= lanes * child.count for child in node.step.children)
        if 2 * rings >= lanes or not fills:
            with suppress(NotApplicable):
                found.append(self._transposed(*given))
        if fills or rings < lanes or not found:
            found.append(self._step(*given, in_place=False))
            if self._scatters(node.step):
                found.append(self._step(*given, in_place=True))
        return min(found, key=lambda one: one.instructions)

    def _scatters(self, step: Step) -> bool:
        """Whether the step has a permutation that separates the lanes of a vector."""
        lanes, orders = self.builder.lanes, map(_permutation, _checked(step.b))
        breaks = (np.flatnonzero(np.diff(one) != 1) + 1 for one in orders if one is not None)
        return any((one % lanes).any() for one in breaks)

    def _transposed(
        self, node: tree.Node, operands: Operands, layouts: Layouts, depth: int
    ) -> Lowered:
        """Lower a node between a transposition and its inverse."""
        found, m, across = Lowered(), node.product.modulus, Across(node.product.count)
        along = {side: one for side, one in layouts.items() if isinstance(one, Along)}
        transposed = {}
        for side, x in operands.items():
            made = transposition.to_across(self.builder, m, x, along[side], across)
            transposed[side] = found.append(f"forward_{side}", made)
        found.extend(self._node(node, transposed, dict.fromkeys("abc", across), depth))
        made = transposition.to_along(self.builder, m, found.product, along["c"], across)
        found.product = found.append("inverse", made)
        return found

    def _run(
        self,
        found: Lowered,
        part: str,
        one: Pass,
        modulus: int,
        x: Held,
        layout: Layout,
        layer: int | None,
    ) -> Held:
        """Add a pass to this part, unless it only moves coefficients, and give its results."""
        if passes.only_moves(one):
            return passes.moved(one, x)
        return found.append(part, passes.computed(self.builder, one, modulus, x, layout), layer)

    def _step(
        self, node: tree.Node, operands: Operands, layouts: Layouts, depth: int, in_place: bool
    ) -> Lowered:
        """Lower a step's forward maps, then its children, and then its inverse map."""
        step = node.step
        assert isinstance(step, Step)
        layer = None
        if is_layer(step):
            depth += 1
            layer = depth
        found, held, inner = Lowered(), dict(operands), dict(layouts)
        maps = {x: _layouts(step, x, layouts[x], self.builder.lanes, in_place) for x in "abc"}
        for side, own in maps.items():
            for one, _, far in own:
                inner[side] = far
                if side != "c":
                    part = f"forward_{side}"
                    held[side] = self._run(found, part, one, step.modulus, held[side], far, layer)
        self._children(found, node, held, inner, depth)
        for one, near, _ in reversed(maps["c"]):
            x = found.product
            found.product = self._run(found, "inverse", one, step.modulus, x, near, layer)
        m = self.builder.modulus(step.modulus).value
        found.pending = PendingScale(
            found.pending.factor * pow(step.scale, -1, m) % m, found.pending.shift + step.shift
        )
        return found

    def _children(
        self, found: Lowered, node: tree.Node, operands: Operands, layouts: Layouts, depth: int
    ) -> None:
        """Lower a step's children, and join their results.

        These must all have the same pending scale, so each is brought to that of the longest
        result.
        """
        if len(node.children) == 1:
            found.extend(self._node(node.children[0], operands, layouts, depth))
            return
        assert isinstance(node.step, Step)
        portions, results = {side: tree.portions(node.step, side) for side in "abc"}, []
        for i, child in enumerate(node.children):
            held = {side: Held(x.addresses[portions[side][i]]) for side, x in operands.items()}
            own = {side: one.part(portions[side][i]) for side, one in layouts.items()}
            results.append((self._node(child, held, own, depth), own["c"]))
        longest = max((one for one, _ in results), key=lambda one: len(one.product.addresses))
        pending = PendingScale(longest.pending.factor, max(one.pending.shift for one, _ in results))
        m = self.builder.modulus(node.step.modulus).value
        for one, layout in results:
            ratio = one.pending.factor * pow(pending.factor, -1, m)
            ratio = (ratio << (pending.shift - one.pending.shift)) % m
            if ratio != 1:
                scaled = pointwise.scaled(
                    self.builder, node.step.modulus, one.product, ratio, layout
                )
                one.product = one.append("inverse", scaled)
            found.extend(one)
        found.product = Held(np.concatenate([one.product.addresses for one, _ in results]))
        found.pending = pending

    def _is_callers(self, x: Held, side: str) -> bool:
        """Whether this operand still lies in the caller's own array."""
        return self.builder.memory.arrays_at(x.addresses) == [self.arrays[side]]

    def _lift(self, node: tree.Node, operands: Operands, layouts: Layouts, depth: int) -> Lowered:
        """Lower the product modulo each of a lift's moduli, and recombine the results."""
        found, held, m = Lowered(), dict(operands), node.product.modulus
        for side, x in operands.items():
            if not self._is_callers(x, side) or 2 * self.workload.word_bound(self.ring, side) >= m:
                held[side] = found.append(
                    f"forward_{side}", pointwise.integers(self.builder, m, x, layouts[side])
                )
        residues = []
        for child in node.children:
            found.extend(self._node(child, held, layouts, depth))
            residues.append((child.product.modulus, found.product, found.pending))
        whole = pointwise.recombined(self.builder, m, residues, layouts["c"])
        found.product, found.pending = found.append("inverse", whole), PendingScale()
        return found

    def _leaf(self, node: tree.Node, operands: Operands, layouts: Layouts) -> Lowered:
        """Lower base products. They take transformed values, so an untouched operand is copied."""
        found, held, product = Lowered(), dict(operands), node.product
        for side, x in operands.items():
            if self._is_callers(x, side):
                copy = pointwise.scaled(self.builder, product.modulus, x, 1, layouts[side])
                held[side] = found.append(f"forward_{side}", copy)
        operation, results, divisor = leaves.base_products(
            self.builder, product, held["a"], held["b"], layouts["c"]
        )
        found.product = found.append("multiply", (operation, results))
        found.pending = PendingScale(divisor % self.builder.modulus(product.modulus).value)
        return found
