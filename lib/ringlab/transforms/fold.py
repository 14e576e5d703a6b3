"""Folding: from a plain product back into the ring, by the ring's relations."""

from math import prod

from ringlab.operators.division import Remainder
from ringlab.operators.index import Index, Within, flat, lookup, loop
from ringlab.operators.maps import Operator
from ringlab.operators.notation import relation_text
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product
from ringlab.operators.values import Factor, Value, constant, dot, read

Shape = tuple[int, ...]

# Past these, formulas grow longer than the recurrence of long division.
_MOST_TERMS, _MOST_ROUNDS = 8, 4


def is_dense(product: Product) -> bool:
    """Whether folding takes long division, where a few passes would do for x⁷⁶¹ − x − 1."""
    variable, *others = product.variables
    if others or variable.relation is None or not variable.relation.exponents.size:
        return False
    drop = variable.length - int(variable.relation.exponents.max())
    terms = variable.relation.coefficients.shape[1]
    return terms > _MOST_TERMS or variable.length - 1 > _MOST_ROUNDS * drop


def _loops(count: int, shape: Shape) -> list[Index]:
    names = ["i"] if len(shape) == 1 else [f"i{axis}" for axis in range(len(shape))]
    return [loop("k", count), *map(loop, names, shape)]


def resize(title: str, count: int, old: Shape, new: Shape) -> list[Operator]:
    """Cut off high coefficients, or append zeros."""
    if old == new:
        return []
    at = _loops(count, new)
    inside = (Within(i, 0, length) for i, length in zip(at[1:], old, strict=True))
    writes = {flat(at, (count, *new)): read(flat(at, (count, *old)), *inside)}
    return [Pass(title, count * prod(old), count * prod(new), writes)]


def _round(product: Product, axis: int, box: Shape, stored: Shape) -> tuple[Pass, Shape]:
    """Apply one variable's relation once to everything in `box`. Gives the pass and the new box."""
    variable, count = product.variables[axis], product.count
    relation, degree = variable.relation, variable.length
    assert relation is not None
    raised = relation.exponents.max(axis=(0, 1), initial=0)
    grown = [int(length + e) for length, e in zip(box, raised, strict=True)]
    grown[axis] = max(degree, grown[axis] - degree)
    k, *at = _loops(count, tuple(grown))

    def entry(indices: list[Index], low: int, high: int) -> tuple[Index, *tuple[Within, ...]]:
        ranges = [(low, high) if u == axis else (0, length) for u, length in enumerate(box)]
        inside = (Within(i, *ends) for i, ends in zip(indices, ranges, strict=True))
        return flat([k, *indices], (count, *stored)), *inside

    terms: list[tuple[Factor, Value]] = [(1, read(*entry(at, 0, degree)))]
    for t in range(relation.coefficients.shape[1]):
        source = [
            i - lookup("e", e, k) for i, e in zip(at, relation.exponents[:, t].T, strict=True)
        ]
        source[axis] += degree
        factor = constant("c", relation.coefficients[:, t], k, product.modulus)
        terms.append((factor, read(*entry(source, degree, box[axis]))))
    title = f"fold modulo {relation_text(product, variable)}"
    writes = {flat([k, *at], (count, *grown)): dot(terms)}
    return Pass(title, count * prod(stored), count * prod(grown), writes), tuple(grown)


def fold(product: Product, stored: Shape, box: Shape | None = None) -> list[Operator]:
    """From the unreduced product, in an array of shape `stored`, to the product itself.

    `box` is the part of the array that counts, if some variables are reduced already.
    """
    box, count = box or product.full_shape, product.count
    if is_dense(product):
        division = Remainder(product.relations[0], product.b_shape[0], box[0])
        return [*resize("drop the padding", count, stored, box), division]
    passes: list[Operator] = []
    while True:
        over = {
            axis: variable.relation
            for axis, variable in enumerate(product.variables)
            if variable.relation and box[axis] > variable.length
        }
        if not over:
            return passes or resize("drop the padding", count, stored, box)
        # A variable waits while another one's relation can still raise it.
        axis = next(
            axis
            for axis in over
            if not any(r.exponents[..., axis].any() for u, r in over.items() if u != axis)
        )
        one, box = _round(product, axis, box, stored)
        passes.append(one)
        stored = box
