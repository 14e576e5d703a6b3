"""Embedding: multiply where nothing wraps around, and fold the result back."""

import numpy as np

from ringlab.errors import NotApplicable
from ringlab.operators.notation import typeset
from ringlab.operators.products import Product
from ringlab.transforms.fold import fold, resize
from ringlab.transforms.step import Step, only_variable

LENGTH_LIMIT = 65536
"""The most coefficients of an embedding, which is twice what the largest ring needs."""


def _into(name: str, product: Product, child: Product) -> Step:
    if product.toeplitz:
        raise NotApplicable(f"{typeset(product)} is no ring, and cannot be embedded in one")
    pad = resize("pad with zeros", product.count, product.b_shape, child.b_shape)
    return Step(name, product, (child,), pad, pad, fold(product, child.c_shape))


def embed_plain(product: Product) -> Step:
    """Forget the relations: multiply as plain polynomials."""
    return _into("embed", product, product.unreduced())


def embed_padded(product: Product, length: int) -> Step:
    """Multiply as plain polynomials, with zeros appended up to a length that splits well."""
    variable = only_variable(product, "padding")
    if not variable.length <= length <= LENGTH_LIMIT:
        raise NotApplicable(
            f"the operands have {variable.length} coefficients, so a padded length lies "
            f"between that and {LENGTH_LIMIT}, and {length} does not"
        )
    child = Product.plain(product.modulus, product.count, length, variable.name)
    return _into("embed", product, child)


def embed(product: Product, polynomial: tuple[int, ...], strict: bool) -> Step:
    """Multiply modulo another monic polynomial, of a degree that the product never reaches."""
    variable, degree = only_variable(product, "embedding in a ring"), len(polynomial) - 1
    needed = product.full_shape[0]
    rows = np.broadcast_to(polynomial, (product.count, degree + 1))
    child = Product.modulo(product.modulus, rows, variable.name)
    if degree >= needed:
        return _into("embed", product, child)
    if strict or degree < variable.length:
        raise NotApplicable(
            f"a product of two polynomials with {variable.length} coefficients has {needed}, "
            f"and would wrap around in a ring of degree {degree}"
        )
    pad = resize("pad with zeros", product.count, product.b_shape, child.b_shape)
    # The ring is too short, so the coefficients that have wrapped around are read as zeros.
    extend = resize("pad with zeros", product.count, child.c_shape, product.full_shape)
    inverse = [*extend, *fold(product, product.full_shape)]
    return Step("embed", product, (child,), pad, pad, inverse)
