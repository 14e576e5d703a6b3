"""Lifting: compute over the integers, by way of auxiliary moduli that suit an NTT better than q."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from math import gcd, prod
from typing import Any

import numpy as np

from ringlab.arithmetic.convolution import convolve
from ringlab.arithmetic.modular import Ints, centre
from ringlab.errors import NotApplicable
from ringlab.operators.notation import typeset
from ringlab.operators.products import Product, Relation
from ringlab.operators.terms import Terms, normal_form, result
from ringlab.transforms.fold import is_dense
from ringlab.transforms.step import Lift


def _largest_window(places: Ints, magnitudes: Any, width: int) -> int:
    """The largest sum of the absolute values at `width` places in a row."""
    order = np.argsort(places)
    places, sums = places[order], np.concatenate([[0], np.cumsum(magnitudes[order])])
    return int((sums[np.searchsorted(places, places + width)] - sums[:-1]).max(initial=0))


def largest_coefficient(
    product: Product, a: Ints, b: Ints, norms: Sequence[int | None] = (None, None)
) -> int:
    """A bound on the product over the integers, for operands bounded entry by entry.

    `norms` bound the sum of the absolute values of each operand's coefficients, as a weight does.
    """
    if is_dense(product):
        raise NotApplicable(
            f"over the integers, reduction in {typeset(product)} lets coefficients explode; "
            "call embed() first, so that the fold happens modulo q"
        )
    full = convolve(
        a.reshape(-1, *product.a_shape).max(axis=0), b.reshape(-1, *product.b_shape).max(axis=0)
    ).ravel()
    monomials = Terms.basis(np.arange(product.count * len(full)), product.full_shape)
    monomials = replace(monomials, coefficient=monomials.coefficient.astype(object))
    terms = result(product, normal_form(product, monomials, None))
    bounds = np.zeros(product.c_size, object)
    magnitudes = np.abs(terms.coefficient) * full[terms.row % len(full)]
    np.add.at(bounds, terms.positions(product.c_shape), magnitudes)
    found = [int(bounds.max())]
    # A weight gives another bound. One coefficient times the other operand fills only a window of
    # the plain product, so only that window can add to a coefficient of the result.
    places = terms.positions(product.c_shape) * 2 * len(full) + terms.row % len(full)
    for norm, other, shape in zip(norms, (b, a), (product.b_shape, product.a_shape), strict=True):
        if norm is not None:
            width = int(np.ravel_multi_index([n - 1 for n in shape], product.full_shape)) + 1
            window = _largest_window(places, np.abs(terms.coefficient), width)
            found.append(norm * int(other.max()) * window)
    return min(found)


def too_small(moduli: list[int], largest: int) -> str | None:
    """Why these moduli cannot tell the integers up to ±largest apart; None if they can."""
    if 2 * largest < prod(moduli):
        return None
    return (
        f"a coefficient of the integer product can reach {largest}, which needs an auxiliary "
        f"modulus above {2 * largest}, and {'·'.join(map(str, moduli))} is smaller"
    )


def with_modulus(product: Product, modulus: int) -> Product:
    """The same integer relations, read modulo something else."""

    def moved(relation: Relation | None) -> Relation | None:
        return relation and replace(relation, coefficients=centre(relation.coefficients, modulus))

    variables = tuple(replace(v, relation=moved(v.relation)) for v in product.variables)
    return replace(product, modulus=modulus, variables=variables)


def lift(product: Product, moduli: list[int], largest: int, ternary: bool, strict: bool) -> Lift:
    """Multiply modulo each of `moduli`, which must hold the integers up to ±largest."""
    if not moduli:
        raise NotApplicable("lifting needs at least one auxiliary modulus")
    for m, n in combinations(moduli, 2):
        if gcd(m, n) > 1 or m * n % 2 == 0:
            raise NotApplicable(
                f"the auxiliary moduli must be odd and coprime, and {m} and {n} are not"
            )
    cause = too_small(moduli, largest)
    if cause and strict:
        advice = "take a larger one or add another"
        if not ternary:
            advice += ", or make b ternary"
        raise NotApplicable(f"{cause}; {advice}")
    name = "lift" if len(moduli) == 1 else f"lift, {len(moduli)} moduli"
    return Lift(name, product, tuple(with_modulus(product, m) for m in moduli))


def garner(moduli: Sequence[int], residues: Sequence[Ints]) -> Any:
    """The centred integers with these residues, however large, by Garner's algorithm."""
    value: Any = np.zeros(residues[0].shape, object)
    known = 1
    for m, residue in zip(moduli, residues, strict=True):
        value = value + known * centre((residue - value) * pow(known, -1, m), m)
        known *= m
    return value


def recombine(step: Lift, residues: list[Ints]) -> Ints:
    """The centred integers with these residues, modulo the parent's modulus."""
    integers = garner([child.modulus for child in step.children], residues)
    return np.asarray(centre(integers, step.parent.modulus), np.int64)
