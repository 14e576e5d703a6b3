"""The tree of products that a strategy builds, and how values and bounds travel through it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.operators import maps
from ringlab.operators.division import Remainder
from ringlab.operators.products import Product
from ringlab.transforms.embed import embed_plain
from ringlab.transforms.fold import fold
from ringlab.transforms.lift import recombine
from ringlab.transforms.step import Lift, Step

type Path = tuple[int, ...]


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
        """With plain products at all leaves: a small ring is one more embedding."""
        tree = self
        for path, leaf in self.leaves():
            if leaf.product.relations:
                step = replace(embed_plain(leaf.product), name="base product")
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


def _bounds_down(step: Step | Lift, side: str, bound: Ints) -> list[Ints]:
    """How large each child's operand can be once centred, entry by entry."""
    if isinstance(step, Lift):
        return [np.minimum(bound, child.modulus // 2) for child in step.children]
    half = step.modulus // 2
    bound = np.full_like(bound, half) if step.shift else bound
    for operator in operator_map(step, side):
        if isinstance(operator, Remainder):
            bound = np.full(operator.outputs, half)
        else:
            # Floats are exact below 2⁵³, far above the cap.
            grown = abs(operator.matrix(step.modulus)) @ bound.astype(float)
            bound = np.minimum(grown, half).astype(np.int64)
    return [bound[portion] for portion in portions(step, side)]


def operand_bounds(root: Node, small: bool, path: Path) -> tuple[Ints, Ints]:
    """How large the two centred operands can be at a place in the tree, entry by entry."""
    half, node = root.product.modulus // 2, root
    a, b = np.full(root.product.a_size, half), np.full(root.product.b_size, 1 if small else half)
    for i in path:
        assert node.step is not None
        a, b = _bounds_down(node.step, "a", a)[i], _bounds_down(node.step, "b", b)[i]
        node = node.children[i]
    return a, b


def not_ternary(root: Node, small: bool, path: Path) -> str | None:
    """Why b may be other than −1, 0 or 1 at this place; None if it cannot be."""
    largest = int(operand_bounds(root, small, path)[1].max())
    if largest <= 1:
        return None
    cause = "the steps before have mixed its coefficients" if small else "small=True is not set"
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


def _hand_up(step: Step | Lift, parts: list[Ints]) -> Ints:
    if isinstance(step, Lift):
        return recombine(step, parts)
    whole = maps.apply(step.back, np.concatenate(parts), step.modulus)
    return np.asarray(centre(whole >> step.shift, step.parent.modulus))


def _owed_below(step: Step | Lift, owed: int) -> int:
    # Integers cannot carry a factor from modulo q, so a lift pays what is owed on its way out.
    return 1 if isinstance(step, Lift) else owed * pow(step.scale, -1, step.modulus) % step.modulus


def debts(node: Node, owed: int = 1) -> dict[Node, int]:
    """The factor that cancels all the scales above it, for each leaf and each lift."""
    found = {} if isinstance(node.step, Step) else {node: centre(owed, node.product.modulus)}
    for child in node.children:
        assert node.step is not None
        found |= debts(child, _owed_below(node.step, owed))
    return found


def backward(tree: Node, results: Sequence[Ints]) -> Ints:
    """The product, from the results of `base_products`."""
    owed, remaining = debts(tree), iter(results)

    def up(node: Node) -> Ints:
        if node.step is None:
            return np.asarray(centre(next(remaining), node.product.modulus))
        y = _hand_up(node.step, list(map(up, node.children)))
        return np.asarray(centre(y * owed.get(node, 1), node.product.modulus))

    return up(tree)


def _schoolbook(product: Product, a: Ints, b: Ints) -> Ints:
    m, rest = product.modulus, a.shape[1:]
    a, b = a.reshape(-1, *product.a_shape, *rest), b.reshape(-1, *product.b_shape, *rest)
    full = np.zeros((product.count, *product.full_shape, *rest), np.int64)

    def window(start: tuple[int, ...], shape: tuple[int, ...]) -> tuple[slice, ...]:
        return slice(None), *(slice(i, i + n) for i, n in zip(start, shape, strict=True))

    for at in np.ndindex(product.b_shape):
        target = window(at, product.a_shape)
        full[target] = (full[target] + a * b[window(at, (1,) * len(at))]) % m
    return full[window(product.c_start, product.c_shape)].reshape(-1, *rest)


def base_products(tree: Node, a: Sequence[Ints], b: Sequence[Ints]) -> list[Ints]:
    """The product at every leaf, times the factor that cancels the scales above it."""
    owed, results = debts(tree), []
    for (_, leaf), u, v in zip(tree.leaves(), a, b, strict=True):
        product, m = leaf.product, leaf.product.modulus
        plain = product.unreduced()
        v = centre(v, m)
        # The C looks at the two lowest bits only.
        y = _schoolbook(plain, centre(u, m), (v & 1) * (1 - (v & 2)) if leaf.by_signs else v)
        y = maps.apply(fold(product, plain.c_shape), y, m) if product.relations else y
        results.append(centre(y * owed[leaf], m))
    return results


def multiply(tree: Node, a: Ints, b: Ints) -> Ints:
    """Run the tree on vectors, or on matrices with an operand in each column; centred."""
    return backward(tree, base_products(tree, forward(tree, "a", a), forward(tree, "b", b)))
