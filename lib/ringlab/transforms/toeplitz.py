"""A product modulo x^n − c as a Toeplitz matrix, made of a, times the vector b.

Row i and column j hold a[i − j], or c·a[n + i − j] above the diagonal. A matrix is stored as its
2n − 1 diagonals, from the top right corner to the bottom left. Nothing is left to fold.
"""

from ringlab.errors import NotApplicable
from ringlab.operators.index import Within, loop
from ringlab.operators.notation import typeset
from ringlab.operators.passes import Pass
from ringlab.operators.products import Product, Variable
from ringlab.operators.values import constant, read
from ringlab.transforms.embed import LENGTH_LIMIT
from ringlab.transforms.fold import resize
from ringlab.transforms.step import Step, only_variable


def toeplitz(product: Product, size: int | None) -> Step:
    """The matrix is padded with zero diagonals to `size` rows, of which the first n count."""
    x, count = only_variable(product, "a Toeplitz form"), product.count
    constants, n = x.relation and x.relation.constants(), x.length
    if constants is None:
        raise NotApplicable(
            f"multiplication is a Toeplitz matrix only modulo x^n − c, not in {typeset(product)}; "
            "embed it in such a ring first"
        )
    size = size or n
    if not n <= size <= LENGTH_LIMIT:
        raise NotApplicable(
            f"the matrix has {n} rows, so a padded size lies between that and {LENGTH_LIMIT}, "
            f"and {size} does not"
        )
    child = Product(product.modulus, count, (Variable(x.name, size),), toeplitz=True)
    k, i = loop("k", count), loop("i", 2 * size - 1)
    diagonal = i - (size - 1)
    below = read(k * n + diagonal, Within(diagonal, 0, n))
    above = read(k * n + diagonal + n, Within(diagonal, 1 - n, 0))
    writes = {k * (2 * size - 1) + i: below + constant("c", constants, k, product.modulus) * above}
    a = [Pass("lay out the diagonals", product.a_size, child.a_size, writes)]
    b = resize("pad with zeros", count, (n,), (size,))
    back = resize("drop the padding", count, (size,), (n,))
    return Step("Toeplitz form", product, (child,), a, b, back)
