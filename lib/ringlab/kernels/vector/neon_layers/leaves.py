"""The base products. Each is divided by 2¹⁶, and reads its operands before it writes."""

from collections.abc import Callable, Sequence
from functools import cache, reduce
from operator import add

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Lanes, Term, Vector, Wide
from ringlab.errors import NotApplicable
from ringlab.kernels.vector.neon_layers.butterflies import loop
from ringlab.kernels.vector.neon_layers.graph import LANES
from ringlab.operators import maps
from ringlab.operators.notation import typeset
from ringlab.operators.products import Product
from ringlab.strategies.tree import Node
from ringlab.transforms.fold import fold
from ringlab.transforms.step import Step

type Finish = Callable[[Vector], Vector]


def _combination(f: Routine, weights: Sequence[int], xs: Sequence[Vector]) -> Vector:
    """Σ weight·x, where ±1 costs no product."""
    terms = list(zip(xs, weights, strict=True))
    products = [(x, w) for x, w in terms if abs(w) > 1]
    plus = [f.dot(products)] if products else []
    plus += [x for x, w in terms if w == 1]
    minus = [x for x, w in terms if w == -1]
    if not plus:
        return -reduce(add, minus)
    return reduce(lambda total, x: total - x, minus, reduce(add, plus))


def _worst(xs: Sequence[Vector]) -> int:
    return max(x.worst for x in xs)


class _Toeplitz:
    """Records Toeplitz products, as sums of the matrix's columns times single lanes of the vector.

    An n × n matrix is its 2n − 1 diagonals after one unused entry, so each column is a window.
    """

    def __init__(self, f: Routine) -> None:
        self.f = f
        self.window = cache(f.window)
        self._sum = cache(lambda terms: _combination(f, *zip(*terms, strict=True)))

    def _blocks(self, row: Ints, xs: Sequence[Vector], stride: int, width: int) -> list[Vector]:
        """One combination of blocks of vectors. Blocks that overlap share their sums."""
        used = np.flatnonzero(row).tolist()
        return [
            self._sum(tuple((int(row[s]), xs[s * stride + i]) for s in used)) for i in range(width)
        ]

    def _fitted(
        self, diagonals: Sequence[Vector], b: Sequence[Vector], terms: int
    ) -> list[Sequence[Vector]]:
        """Both operands, reduced until a sum of this many products fits 32 bits.

        This is cheapest before the windows are made, since there are eight for each vector.
        """
        f, sides = self.f, [diagonals, b]
        for limit in 2 * f.modulus, f.modulus, 3 * f.modulus // 4:
            for k in sorted([0, 1], key=lambda k: -_worst(sides[k])):
                if terms * _worst(sides[0]) * _worst(sides[1]) > f.capacity(16):
                    sides[k] = [f.within(x, limit) for x in sides[k]]
        return sides

    def _columns(
        self, diagonals: Sequence[Vector], b: Sequence[Vector], sums: Sequence[Wide | None]
    ) -> list[Wide]:
        """The schoolbook product in 32-bit lanes, added to `sums`."""
        totals = list(sums)
        # Lane by lane, so that each window serves every block on its diagonal and then dies.
        for lane in range(LANES):
            for j, x in enumerate(b):
                for i in range(len(b)):
                    at = len(b) + i - j
                    column = self.window(diagonals[at - 1], diagonals[at], LANES - lane)
                    totals[i] = self.f.products([(column, x.lane(lane))], totals[i])
        return [total for total in totals if total]

    def product(self, node: Node, diagonals: Sequence[Vector], b: Sequence[Vector]) -> list[Vector]:
        """The matrix times b, by the bilinear algorithms below this node, if there are any."""
        f, step = self.f, node.step
        if not isinstance(step, Step):
            diagonals, b = self._fitted(diagonals, b, LANES * len(b))
            return list(map(f.narrow, self._columns(diagonals, b, [None] * len(b))))
        [child] = node.children
        h, count = child.product.b_shape[0], child.product.count // node.product.count
        if h % LANES:
            raise NotApplicable(f"Toeplitz products of length {h} do not fill vectors of {LANES}")
        size, width = node.product.b_shape[0], h // LANES

        def block_matrix(operators: maps.Map, inputs: int, rows: range, columns: range) -> Ints:
            matrix = maps.matrix(operators, inputs, f.modulus)
            return np.asarray(matrix[list(rows)][:, list(columns)].toarray())

        parts, blocks = range(0, count * h, h), range(0, size, h)
        rows = range(0, count * (2 * h - 1), 2 * h - 1)
        for_a = block_matrix(step.a, node.product.a_size, rows, range(0, 2 * size - h, h))
        for_b = block_matrix(step.b, node.product.b_size, parts, blocks)
        join = block_matrix(step.inverse, child.product.c_size, blocks, parts)

        def operands(r: int) -> tuple[list[Vector], list[Vector]]:
            matrix = self._blocks(for_a[r], diagonals, width, 2 * width)
            return matrix, self._blocks(for_b[r], b, width, width)

        if child.step is None and sorted(join.T.tolist()) == [[0, 1], [1, 0], [1, 1]]:
            # In Karatsuba's algorithm, both halves of the result add their own product to one that
            # they share. The sums stay in 32-bit lanes, which saves a reduction.
            def sums(column: list[int], start: Sequence[Wide | None]) -> list[Wide]:
                matrix, vector = self._fitted(*operands(join.T.tolist().index(column)), size)
                return self._columns(matrix, vector, start)

            shared = sums([1, 1], [None] * width)
            return [f.narrow(x) for column in ([1, 0], [0, 1]) for x in sums(column, shared)]
        results = [x for r in range(count) for x in self.product(child, *operands(r))]
        return [x for row in join for x in self._blocks(row, results, width, width)]


def _by_lane(f: Routine, node: Node, zetas: Ints, start: int, finish: Finish) -> None:
    """Products modulo xⁿ − ζ, one at a time, with b's coefficients as scalars."""
    (c, a, b), [n] = f.buffers, node.product.b_shape
    matrix = node.children[0] if node.step else node
    # Where every ζ is ±1, it takes no product, and each sign gets a loop of its own.
    signs = set(zetas.tolist()) <= {1, -1}
    groups = [np.flatnonzero(zetas == z) for z in (1, -1)] if signs else [np.arange(len(zetas))]
    for rings in filter(len, groups):
        for i in loop(f, len(rings), n * n // 2):
            places = [start + n * rings[i] + j for j in range(0, n, LANES)]
            zeta = zetas[rings[i]]
            x, y = ([f.load(buffer, at) for at in places] for buffer in (a, b))
            if signs:
                wrapped = x if zeta[0] > 0 else [-u for u in x]
            else:
                wrapped = [f.times(u, zeta) for u in x]
            for at, z in zip(places, _Toeplitz(f).product(matrix, wrapped + x, y), strict=True):
                f.store(c, at, finish(z))


def _wraps(product: Product) -> Ints:
    """Entry (ring, k, j) is the coefficient of x^k in x^(n + j), modulo that ring's modulus."""
    [n], [full], count = product.b_shape, product.full_shape, product.count
    basis = np.tile(np.eye(full, dtype=np.int64)[:, n:], (count, 1))
    return maps.apply(fold(product, (full,)), basis, product.modulus).reshape(count, n, -1)


def _degree(x: Sequence[Vector], y: Sequence[Vector], k: int) -> list[Term]:
    """The terms of coefficient k of the plain product."""
    return [(x[i], y[k - i]) for i in range(LANES) if 0 <= k - i < LANES]


def _transposed(f: Routine, product: Product, start: int, finish: Finish) -> None:
    """Products modulo any polynomials of degree 8, eight at a time, with a ring in each lane."""
    c, a, b = f.buffers
    wraps = _wraps(product).reshape(-1, LANES, LANES, LANES - 1)
    for iteration in f.loop(len(wraps)):
        places = [start + LANES * (LANES * iteration + i) for i in range(LANES)]
        x, y = (f.transpose([f.load(buffer, at) for at in places]) for buffer in (a, b))
        # `products` can reduce its first factors only.
        y = [f.within(v, f.capacity(16) // (2 * LANES * f.modulus)) for v in y]
        high, results = dict[int, Vector](), []
        for k in reversed(range(LANES)):
            terms = _degree(x, y, k)
            for j in np.flatnonzero(wraps[:, :, k].any(axis=(0, 1))).tolist():
                if j not in high:
                    high[j] = f.narrow(f.products(_degree(x, y, LANES + j)))
                terms.append((high[j], f.montgomery(Lanes(wraps[iteration, :, k, j]))))
            results.append(finish(f.narrow(f.products(terms))))
        for at, result in zip(places, f.transpose(results[::-1]), strict=True):
            f.store(c, at, result)


def _zetas(product: Product) -> Ints | None:
    """The constants, if all the rings are modulo xⁿ − ζ."""
    return product.relations[0].constants() if len(product.variables) == 1 else None


def name(node: Node) -> str:
    """The routine's name. CCHLY23's tables call a product modulo xⁿ − ζ a weighted convolution."""
    n = node.product.b_shape[0]
    return f"{'trinomial' if _zetas(node.product) is None else 'weighted'}_{n}x{n}"


def products(f: Routine, node: Node, start: int, finish: Finish) -> None:
    """The products of this node, which lie from entry `start` on in the buffers c, a and b."""
    product, step, zetas = node.product, node.step, _zetas(node.product)
    unpadded = not step or (step.children[0].toeplitz and step.children[0].b_size == product.b_size)
    if step is None and product.b_shape == (LANES,) and product.count % LANES == 0:
        _transposed(f, product, start, finish)
    elif zetas is not None and product.b_shape[0] % LANES == 0 and unpadded:
        _by_lane(f, node, zetas, start, finish)
    else:
        raise NotApplicable(
            f"the base products must be Toeplitz products of whole vectors, or come in groups of "
            f"{LANES} of degree {LANES}; {typeset(product)} is left"
            + (f", for {step.name}" if step else "")
        )
