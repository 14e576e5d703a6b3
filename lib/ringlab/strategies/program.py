"""A strategy as a machine runs it: actions on arrays of words, each with its worst case.

`bounds()` prints this program, and the portable C is a transcript of it. A worst case is a bound on
absolute values.
"""

from dataclasses import dataclass, field, replace
from math import prod

import numpy as np

from ringlab.arithmetic.machine import Arithmetic, WrappingArithmetic, arithmetic_for
from ringlab.arithmetic.modular import Ints, centre
from ringlab.arithmetic.words import largest
from ringlab.errors import InputError
from ringlab.operators.division import Remainder
from ringlab.operators.index import loop
from ringlab.operators.maps import Map
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product
from ringlab.operators.values import Add, Dot, read
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload
from ringlab.strategies import tree
from ringlab.strategies.reducing import with_reductions
from ringlab.strategies.tree import Node
from ringlab.transforms.fold import fold
from ringlab.transforms.step import Lift, Step

PARTS = "forward_a", "forward_b", "multiply", "inverse"


@dataclass(eq=False)
class Array:
    """An array of words, whose size `arithmetic` gives. The caller's own arrays have none."""

    size: int
    arithmetic: Arithmetic | None


@dataclass(frozen=True)
class Copy:
    """y[target + i] = x[source + i] >> shift for i < size.

    Each word first goes through `function`, if there is one: "reduce", "centre" or "positive".
    """

    title: str
    size: int
    function: str | None = None
    source: int = 0
    target: int = 0
    shift: int = 0


@dataclass(frozen=True)
class Schoolbook:
    """Plain products by the schoolbook method. A lazy one sums a whole column, then reduces."""

    product: Product
    lazy: bool
    by_signs: bool
    column: int
    """The most products in a column that are not zero."""
    title = "schoolbook"


@dataclass(frozen=True)
class Recombine:
    """From residues to the centred integer, and on to the modulus of the action."""

    moduli: tuple[int, ...]
    title = "back from the integers"


@dataclass(frozen=True, eq=False)
class Action:
    """Work that reads `sources` and writes `target`, whose entries then lie within ±worst."""

    work: Pass | Remainder | Copy | Schoolbook | Recombine
    arithmetic: Arithmetic
    target: Array
    sources: tuple[Array, ...]
    worst: int


@dataclass(frozen=True)
class Contents:
    """What an array holds at some moment: a bound on every entry."""

    array: Array
    bound: Ints
    weight: int | None = None
    """The most entries that are not zero, for as long as the operand is only moved about."""

    @property
    def worst(self) -> int:
        return int(self.bound.max())


@dataclass
class Program:
    """The actions of the four parts, and the arrays that pass between the parts."""

    ring: Ring
    workload: Workload
    bits: int | None
    root: Node
    inputs: int | None
    """A bound on the operands that have no range, if they come unreduced."""
    parts: dict[str, list[Action]] = field(default_factory=lambda: {part: [] for part in PARTS})
    outside: dict[str, Array] = field(default_factory=dict)
    """The caller's arrays "a", "b" and "c"."""
    operands: dict[str, Contents] = field(default_factory=dict)
    """What "a" and "b" hold on entry."""
    leaves: dict[str, list[Contents]] = field(default_factory=lambda: {s: [] for s in "abc"})
    """The transformed operands and product, leaf by leaf."""

    @classmethod
    def of(
        cls,
        ring: Ring,
        workload: Workload,
        root: Node,
        bits: int | None = None,
        inputs: int | None = None,
    ) -> "Program":
        """The program of a strategy's tree. `Strategy.bounds` explains `bits` and `inputs`."""
        if bits not in (None, 16, 32):
            raise InputError(f"words have 16 or 32 bits, not {bits}")
        top = ring.q // 2 if ring.q % 2 else ring.q - 1
        word = min(16 if top <= largest(16) else 32, bits or 32)
        if inputs is not None and not top <= inputs <= largest(word):
            raise InputError(
                f"unreduced inputs are bounded by {top} to {largest(word)}, the most that their "
                f"{word}-bit words hold, not by {inputs}; a Workload promises smaller ones"
            )
        program = cls(ring, workload, bits, root, inputs)
        program.outside = {side: Array(ring.n, None) for side in "abc"}
        for side, promise in workload.promises.items():
            bound = np.full(
                ring.n, workload.word_bound(ring, side) if promise.span else inputs or top
            )
            program.operands[side] = Contents(program.outside[side], bound, promise.weight)
        arithmetic = program._arithmetic(root, max(top, inputs or 0))
        product = _Lowering(program, tree.pending_scales(root)).node(
            root, arithmetic, *program.operands.values()
        )
        output = Copy("final reduction", ring.n, "centre" if ring.q % 2 else "positive")
        action = Action(output, arithmetic, program.outside["c"], (product.array,), top)
        program.parts["inverse"].append(action)
        return program

    @property
    def actions(self) -> list[Action]:
        """All the actions, in the order in which they run."""
        return [action for actions in self.parts.values() for action in actions]

    def part_of(self, action: Action) -> str:
        return next(part for part, actions in self.parts.items() if action in actions)

    def _arithmetic(self, node: Node, inputs: int) -> Arithmetic:
        """The arithmetic at a node, in a word size that serves down to the next lift."""
        widest = arithmetic_for(node.widest_modulus(), self.bits, inputs)
        if self.bits not in (None, widest.bits):
            raise InputError(f"arithmetic modulo {widest.modulus} does not fit {self.bits} bits")
        return arithmetic_for(node.product.modulus, widest.bits, inputs)


def _weight_after(one: Pass, arithmetic: Arithmetic, weight: int) -> int | None:
    """The most entries that are not zero after the pass, or None if it computes with them."""
    if any(isinstance(value, Add | Dot) for value in one.values):
        return None
    return weight * int(abs(one.matrix(arithmetic.modulus)).sum(axis=0).max())


@dataclass
class _Lowering:
    """Walks the tree, and appends each step's actions to the program's parts."""

    program: Program
    pending_scales: dict[Node, int]

    def emit(
        self,
        part: str,
        work: Pass | Remainder | Copy | Schoolbook | Recombine,
        arithmetic: Arithmetic,
        bound: Ints,
        *sources: Contents,
        into: Array | None = None,
    ) -> Contents:
        """Append one action, which writes a new array unless `into` gives one."""
        weight = sources[0].weight if isinstance(work, Copy) else None
        result = Contents(into or Array(len(bound), arithmetic), bound, weight)
        arrays = tuple(source.array for source in sources)
        self.program.parts[part].append(
            Action(work, arithmetic, result.array, arrays, result.worst)
        )
        return result

    def run(self, part: str, operators: Map, arithmetic: Arithmetic, x: Contents) -> Contents:
        """Emit a map, with the reductions that its passes need."""
        for operator in operators:
            if isinstance(operator, Remainder):
                bound = np.full(operator.outputs, arithmetic.modulus // 2)
                x = self.emit(part, operator, arithmetic, bound, x)
            else:
                scheduled, bound = with_reductions(operator, arithmetic, x.bound)
                into = x.array if operator.in_place and x.array.arithmetic else None
                weight = x.weight and _weight_after(operator, arithmetic, x.weight)
                x = self.emit(part, scheduled, arithmetic, bound, x, into=into)
                x = replace(x, weight=weight)
        return x

    def scale(self, part: str, factor: int, arithmetic: Arithmetic, x: Contents) -> Contents:
        factor, size = centre(factor, arithmetic.modulus), len(x.bound)
        if factor == 1:
            return x
        i = loop("i", size)
        scaling = Pass("cancel the scale", size, size, {i: factor * read(i)})
        return self.run(part, [scaling], arithmetic, x)

    def node(self, node: Node, arithmetic: Arithmetic, a: Contents, b: Contents) -> Contents:
        """Emit everything below a node, and return its product."""
        if node.step is None:
            return self.leaf(node, arithmetic, a, b)
        if isinstance(node.step, Lift):
            return self.lift(node, arithmetic, a, b)
        step = node.step
        inner = arithmetic_for(step.modulus, arithmetic.bits)
        operands = [self.forward(step, side, inner, x) for side, x in (("a", a), ("b", b))]
        results = [
            self.node(child, inner, u, v)
            for child, u, v in zip(node.children, *operands, strict=True)
        ]
        whole = results[0]
        if len(results) > 1:
            bound = np.concatenate([result.bound for result in results])
            whole = Contents(Array(len(bound), inner), bound)
            for result, at in zip(results, tree.portions(step, "c"), strict=True):
                place = Copy("join", len(result.bound), target=at.start)
                self.emit("inverse", place, inner, result.bound, result, into=whole.array)
        whole = self.run("inverse", step.inverse, inner, whole)
        if step.shift:
            drop = Copy(f"divide by {1 << step.shift}", len(whole.bound), shift=step.shift)
            whole = self.emit("inverse", drop, inner, whole.bound, whole, into=whole.array)
        return whole

    def forward(self, step: Step, side: str, inner: Arithmetic, x: Contents) -> list[Contents]:
        """Emit an operand's forward map, and return its portion for each child."""
        part = f"forward_{side}"
        x = self.run(part, tree.operator_map(step, side), inner, x)
        if len(step.children) == 1:
            return [x]
        return [
            self.emit(
                part, Copy("separate", at.stop - at.start, source=at.start), inner, x.bound[at], x
            )
            for at in tree.portions(step, side)
        ]

    def lift(self, node: Node, arithmetic: Arithmetic, a: Contents, b: Contents) -> Contents:
        program, half = self.program, arithmetic.modulus // 2
        bounds = [np.minimum(x.bound, half) for x in (a, b)]
        if not program.workload.is_plain:
            # A range is one of residues, so it is tighter than the words where q is even.
            [path] = (path for path, other in program.root.walk() if other is node)
            residues = tree.operand_bounds(program.root, program.workload, path)
            bounds = [np.minimum(*pair) for pair in zip(bounds, residues, strict=True)]
        results = []
        for child in node.children:
            inner = program._arithmetic(child, max(int(bound.max()) for bound in bounds))
            operands = []
            for part, x, bound in zip(PARTS[:2], (a, b), bounds, strict=True):
                centred = 2 * x.worst < arithmetic.modulus
                copy = Copy("to the integers", len(x.bound), None if centred else "centre")
                x = self.emit(part, copy, arithmetic, bound, x, into=Array(len(x.bound), inner))
                operands.append(x)
            results.append(self.node(child, inner, *operands))
        work = Recombine(tuple(child.product.modulus for child in node.children))
        whole = self.emit("inverse", work, arithmetic, np.full(node.product.c_size, half), *results)
        return self.scale("inverse", self.pending_scales[node], arithmetic, whole)

    def leaf(self, node: Node, arithmetic: Arithmetic, a: Contents, b: Contents) -> Contents:
        product = node.product
        column = min(filter(None, [prod(product.b_shape), a.weight, b.weight]))
        wrapping = isinstance(arithmetic, WrappingArithmetic)
        if node.by_signs and b.worst > 1:
            signs = Copy("back to -1, 0 and 1", len(b.bound), "centre")
            b = self.emit("forward_b", signs, arithmetic, np.ones_like(b.bound), b)
        operands = {"a": a, "b": b}

        def largest_sum() -> int:
            return 0 if wrapping else column * operands["a"].worst * operands["b"].worst

        for side in sorted(operands, key=lambda side: -operands[side].worst):
            x, part = operands[side], f"forward_{side}"
            if largest_sum() > arithmetic.capacity and x.worst > arithmetic.reduced:
                reduce = Copy("reduce for the base products", len(x.bound), "reduce")
                bound, into = np.full_like(x.bound, arithmetic.reduced), x.array
                x = self.emit(
                    part, reduce, arithmetic, bound, x, into=into if into.arithmetic else None
                )
            elif x.array.arithmetic is None:
                x = self.emit(part, Copy("copy", len(x.bound)), arithmetic, x.bound, x)
            operands[side] = x
        for side, x in operands.items():
            self.program.leaves[side].append(x)

        sums, lazy = largest_sum(), largest_sum() <= arithmetic.capacity
        if not lazy:
            sums = column * int(arithmetic.narrowed(np.int64(sums // column)))
        worst = arithmetic.limit if wrapping else int(arithmetic.narrowed(np.int64(sums)))
        plain = product.unreduced()
        bound = np.full(plain.c_size, worst)
        c = self.emit(
            "multiply",
            Schoolbook(plain, lazy, node.by_signs, column),
            arithmetic,
            bound,
            *operands.values(),
        )
        if product.relations:
            c = self.run("multiply", fold(product, plain.c_shape), arithmetic, c)
        pending = self.pending_scales[node] * arithmetic.factor ** (1 if lazy else 2)
        c = self.scale("multiply", pending, arithmetic, c)
        # Accumulating products centres their sum, and the inverse must allow for that too.
        c = Contents(c.array, np.maximum(c.bound, arithmetic.modulus // 2))
        self.program.leaves["c"].append(c)
        return c
