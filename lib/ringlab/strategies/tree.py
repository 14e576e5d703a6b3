"""The tree of products that a strategy builds, and how values and bounds travel through it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from math import prod
from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.errors import NotApplicable
from ringlab.operators import maps
from ringlab.operators.division import Remainder
from ringlab.operators.products import Product
from ringlab.rings.workload import Workload
from ringlab.transforms.embed import embed_plain
from ringlab.transforms.fold import fold
from ringlab.transforms.lift import largest_coefficient, recombine
from ringlab.transforms.step import Lift, Step

type Path = tuple[int, ...]

BASE_PRODUCT = "base product"


@dataclass(frozen=True, eq=False)
class Node:
    """A product, and how it is done: by a step and its children, or directly at a leaf."""

    product: Product
    step: Step | Lift | None = None
    children: tuple["Node", ...] = ()
    by_signs: bool = False
    """At a leaf: b is ternary here, so each product is a choice of −a, 0 or a."""

    @classmethod
    def chain(cls, steps: Sequence[Step | Lift]) -> "Node":
        """Steps that follow one another. Only the last may have several children."""
        step, *rest = steps
        children = (cls.chain(steps[1:]),) if rest else tuple(map(cls, step.children))
        return cls(step.parent, step, children)

    def walk(self, path: Path = ()) -> Iterator[tuple[Path, "Node"]]:
        """Every node with its place, parents first."""
        yield path, self
        for i, child in enumerate(self.children):
            yield from child.walk((*path, i))

    def at(self, path: Path) -> "Node":
        return self.children[path[0]].at(path[1:]) if path else self

    def leaves(self) -> list[tuple[Path, "Node"]]:
        return [(path, node) for path, node in self.walk() if node.step is None]

    def widest_modulus(self) -> int:
        """Lost bits raise the modulus. This is the largest one down to the next lift."""
        below = self.children if isinstance(self.step, Step) else ()
        return max([self.product.modulus, *(child.widest_modulus() for child in below)])

    def grafted(self, path: Path, node: "Node") -> "Node":
        """This tree with another node at that place."""
        if not path:
            return node
        children = list(self.children)
        children[path[0]] = children[path[0]].grafted(path[1:], node)
        return replace(self, children=tuple(children))

    def closed(self) -> "Node":
        """The tree with plain products at all leaves. A small ring becomes one more embedding."""
        tree = self
        for path, leaf in self.leaves():
            if leaf.product.relations:
                step = replace(embed_plain(leaf.product), name=BASE_PRODUCT)
                plain = replace(leaf, product=step.children[0])
                tree = tree.grafted(path, Node(leaf.product, step, (plain,)))
        return tree


def operator_map(step: Step, side: str) -> maps.Map:
    """The map of operand "a" or "b"."""
    return step.a if side == "a" else step.b


def size(product: Product, side: str) -> int:
    """How many coefficients operand "a" or "b", or the result "c", has."""
    return {"a": product.a_size, "b": product.b_size, "c": product.c_size}[side]


def portions(step: Step, side: str) -> list[slice]:
    """Where each child's coefficients lie."""
    ends = list(accumulate(size(child, side) for child in step.children))
    return list(map(slice, [0, *ends], ends))


class _Bound(NamedTuple):
    """Bounds on the absolute values of an operand's centred coefficients."""

    entries: Ints
    norm: int | None
    """A bound on their sum, where a weight gives a better one than the entries do."""


def _bound_after(operator: maps.Operator, modulus: int, bound: _Bound) -> _Bound:
    if isinstance(operator, Remainder):
        return _Bound(np.full(operator.outputs, modulus // 2), None)
    # Floats are exact below 2⁵³, which is far above the cap of modulus/2.
    matrix, norm = abs(operator.matrix(modulus)), bound.norm
    grown = matrix @ bound.entries.astype(float)
    if norm is not None:
        grown = np.minimum(grown, matrix.max(axis=1).toarray().ravel() * float(norm))
        norm *= int(matrix.sum(axis=0).max())
    entries = np.minimum(grown, modulus // 2).astype(np.int64)
    return _Bound(entries, norm if norm is not None and norm < int(entries.sum()) else None)


def _child_bounds(step: Step | Lift, side: str, bound: _Bound) -> list[_Bound]:
    if isinstance(step, Lift):
        halves = (child.modulus // 2 for child in step.children)
        return [_Bound(np.minimum(bound.entries, half), bound.norm) for half in halves]
    if step.shift:
        bound = _Bound(np.full_like(bound.entries, step.modulus // 2), None)
    for operator in operator_map(step, side):
        bound = _bound_after(operator, step.modulus, bound)
    return [_Bound(bound.entries[portion], bound.norm) for portion in portions(step, side)]


def _bound_at(root: Node, workload: Workload | bool, side: str, path: Path) -> _Bound:
    promise, node = Workload.of(workload).promises[side], root
    top = promise.magnitude(root.product.modulus)
    found = _Bound(np.full(size(root.product, side), top), promise.weight and promise.weight * top)
    for i in path:
        assert node.step is not None
        found, node = _child_bounds(node.step, side, found)[i], node.children[i]
    return found


def operand_bounds(root: Node, workload: Workload | bool, path: Path) -> tuple[Ints, Ints]:
    """How large the two centred operands can be at a place in the tree, entry by entry."""
    return _bound_at(root, workload, "a", path).entries, _bound_at(
        root, workload, "b", path
    ).entries


def largest_product(root: Node, workload: Workload | bool, path: Path) -> int:
    """A bound on one product at a place in the tree, over the integers."""
    a, b = (_bound_at(root, workload, side, path) for side in "ab")
    return largest_coefficient(root.at(path).product, a.entries, b.entries, (a.norm, b.norm))


def room(root: Node, workload: Workload | bool) -> dict[Path, tuple[int, int]]:
    """For each lift, a bound on one integer product, and how many of them it can sum."""
    found = {}
    for path, node in root.walk():
        if isinstance(node.step, Lift):
            one = max(1, largest_product(root, workload, path))
            found[path] = one, (prod(c.modulus for c in node.step.children) - 1) // 2 // one
    return found


def not_ternary(root: Node, workload: Workload, path: Path) -> str | None:
    """Why b may be other than −1, 0 or 1 at this place; None if it cannot be."""
    largest = int(_bound_at(root, workload, "b", path).entries.max())
    if largest <= 1:
        return None
    mixed = "the steps before have mixed its coefficients"
    cause = mixed if workload.small else "small=True is not set"
    return f"adding by signs needs a ternary b, and here it can reach {largest}, as {cause}"


def forward(node: Node, side: str, x: Ints) -> list[Ints]:
    """An operand's image at every leaf. It is a vector, or a matrix with one in each column."""
    if node.step is None:
        return [centre(x, node.product.modulus)]
    if isinstance(node.step, Lift):
        parts = [centre(x, node.product.modulus)] * len(node.children)
    else:
        # As a word does, keep the bits that later steps will need.
        y = maps.apply(operator_map(node.step, side), x, node.widest_modulus())
        parts = [y[portion] for portion in portions(node.step, side)]
    return [y for n, part in zip(node.children, parts, strict=True) for y in forward(n, side, part)]


def _inverse_step(step: Step | Lift, parts: list[Ints]) -> Ints:
    if isinstance(step, Lift):
        return recombine(step, parts)
    whole = maps.apply(step.inverse, np.concatenate(parts), step.modulus)
    return np.asarray(centre(whole >> step.shift, step.parent.modulus))


def _pending_below(step: Step | Lift, pending: int) -> int:
    # Integers cannot carry a scale from modulo q, so a lift cancels it as it converts back.
    return (
        1 if isinstance(step, Lift) else pending * pow(step.scale, -1, step.modulus) % step.modulus
    )


def pending_scales(node: Node, pending: int = 1) -> dict[Node, int]:
    """For each leaf and each lift, the multiplier that cancels all the scales above it."""
    found = {} if isinstance(node.step, Step) else {node: centre(pending, node.product.modulus)}
    for child in node.children:
        assert node.step is not None
        found |= pending_scales(child, _pending_below(node.step, pending))
    return found


def inverse(tree: Node, results: Sequence[Ints]) -> Ints:
    """The inverse transform: the product, from the results of `base_products`."""
    pending, remaining = pending_scales(tree), iter(results)

    def up(node: Node) -> Ints:
        if node.step is None:
            return np.asarray(centre(next(remaining), node.product.modulus))
        y = _inverse_step(node.step, list(map(up, node.children)))
        return np.asarray(centre(y * pending.get(node, 1), node.product.modulus))

    return up(tree)


def window(start: tuple[int, ...], shape: tuple[int, ...]) -> tuple[slice, ...]:
    """The coefficients of this shape from these exponents on, in every sibling."""
    return slice(None), *(slice(i, i + n) for i, n in zip(start, shape, strict=True))


def as_signs(b: Ints) -> Ints:
    """A ternary b as the C reads it, by its two lowest bits alone. Other values come out wrong."""
    return (b & 1) * (1 - (b & 2))


def _schoolbook(product: Product, a: Ints, b: Ints) -> Ints:
    m, rest = product.modulus, a.shape[1:]
    a, b = a.reshape(-1, *product.a_shape, *rest), b.reshape(-1, *product.b_shape, *rest)
    full = np.zeros((product.count, *product.full_shape, *rest), np.int64)
    for at in np.ndindex(product.b_shape):
        target = window(at, product.a_shape)
        full[target] = (full[target] + a * b[window(at, (1,) * len(at))]) % m
    return full[window(product.c_start, product.c_shape)].reshape(-1, *rest)


def base_products(tree: Node, a: Sequence[Ints], b: Sequence[Ints]) -> list[Ints]:
    """The product at every leaf, times the multiplier that cancels the scales above it."""
    pending, results = pending_scales(tree), []
    for (_, leaf), u, v in zip(tree.leaves(), a, b, strict=True):
        product, m = leaf.product, leaf.product.modulus
        plain = product.unreduced()
        v = centre(v, m)
        y = _schoolbook(plain, centre(u, m), as_signs(v) if leaf.by_signs else v)
        y = maps.apply(fold(product, plain.c_shape), y, m) if product.relations else y
        results.append(centre(y * pending[leaf], m))
    return results


def multiply(tree: Node, a: Ints, b: Ints, terms: int = 1, transformed: str = "") -> Ints:
    """Run the tree on vectors, or on matrices with an operand in each column; centred.

    With `terms`, that many products in a row are summed at the leaves, and share one inverse
    transform. An operand that `transformed` names is given as the leaves have it.
    """
    sizes = [(one.product.modulus, one.product.c_size) for _, one in tree.leaves()]
    if transformed and (not tree.step or sizes != [(tree.product.modulus, tree.product.c_size)]):
        raise NotApplicable(
            "an operand can arrive transformed only if the chain splits the ring itself, "
            "into factors of one degree"
        )
    held = (
        [x] if side in transformed else forward(tree, side, x) for side, x in (("a", a), ("b", b))
    )
    results = base_products(tree, *held)
    if terms > 1:
        results = [y.reshape(len(y), -1, terms).sum(axis=2) for y in results]
    return inverse(tree, results)
