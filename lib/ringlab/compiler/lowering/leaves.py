"""The base products: in each lane, one small ring's product by the schoolbook method.

A product of two coefficients belongs to a monomial, which the ring's relations rewrite. Monomials
that they rewrite alike share one sum. A sum that is just ± a coefficient of the result stays wide
until that is complete; any other is reduced, and then multiplied by the relations' constants.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import batched, chain
from math import prod

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir import graph
from ringlab.compiler.ir.graph import Node
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Factor, Lanes, Vector, Wide
from ringlab.compiler.lowering.lanes import Layout
from ringlab.compiler.lowering.operations import Builder, Computation, Held, Iterations, Operation
from ringlab.errors import NotApplicable
from ringlab.operators import maps
from ringlab.operators.notation import typeset
from ringlab.operators.products import Product
from ringlab.strategies import tree
from ringlab.transforms.fold import fold

LONGEST = 64
"""The most coefficients of a leaf. Its code has no loop, and grows with their square."""

type _Terms = list[tuple[int, int]]
"""Products, each as the numbers of a coefficient of a and of one of b."""


@dataclass
class _Output:
    """A coefficient of the result, as the products and the shared sums that make it up."""

    added: _Terms = field(default_factory=list)
    subtracted: _Terms = field(default_factory=list)
    scaled: list[tuple[int, int]] = field(default_factory=list)
    """Pairs of a shared sum and of the constant that multiplies it, by their numbers."""


def _rewriting(product: Product) -> Ints:
    """The coefficient of each monomial's remainder, by ring, degree of the result and monomial."""
    full = prod(product.full_shape)
    identity = np.tile(np.eye(full, dtype=np.int64), (product.count, 1))
    if product.relations:
        identity = maps.apply(fold(product, product.full_shape), identity, product.modulus)
    elif product.toeplitz:
        return identity.reshape(-1, full, full)[tree.window(product.c_start, product.c_shape)]
    return identity.reshape(product.count, -1, full)


class SchoolbookSums:
    """The sums of one small ring's product, and the constants that they need in each ring."""

    def __init__(self, product: Product) -> None:
        self.sizes = prod(product.a_shape), prod(product.b_shape)
        rewriting = _rewriting(product)
        # Monomials that are rewritten alike have the same key, and so share a sum.
        sums: dict[bytes, _Terms] = defaultdict(list)
        keys = [rewriting[..., k].tobytes() for k in range(rewriting.shape[-1])]
        a, b = (
            np.ravel(np.ravel_multi_index(tuple(np.indices(shape)), product.full_shape))
            for shape in (product.a_shape, product.b_shape)
        )
        for j, i in np.ndindex(len(b), len(a)):
            sums[keys[a[i] + b[j]]].append((i, j))
        self.outputs = [_Output() for _ in range(rewriting.shape[1])]
        self.shared: list[_Terms] = []
        self.constants: list[Ints] = []
        for key, terms in sums.items():
            shares = rewriting[..., keys.index(key)]
            reached = np.flatnonzero(shares.any(axis=0))
            if len(reached) == 1 and (shares[:, reached] == 1).all():
                self.outputs[reached[0]].added = terms
            elif len(reached) == 1 and (shares[:, reached] == -1).all():
                self.outputs[reached[0]].subtracted = terms
            elif len(reached):
                for k in reached:
                    self.outputs[k].scaled.append((len(self.shared), len(self.constants)))
                    self.constants.append(shares[:, k])
                self.shared.append(terms)

    @property
    def products(self) -> int:
        """How many multiplications one base product takes."""
        own = sum(len(one.added) + len(one.subtracted) for one in self.outputs)
        return own + sum(map(len, self.shared)) + len(self.constants)

    def _batches(self, routine: Routine) -> Iterator[tuple[int, ...]]:
        """The outputs that are summed side by side, so that a factor is loaded once for them all.

        Where an instruction takes two terms, even and odd outputs pair the factors differently.
        """
        step = routine.terms_at_once
        for first in reversed(range(step)):
            outputs = range(first, len(self.outputs), step)
            yield from batched(outputs, routine.sums_at_once, strict=False)

    def record(
        self,
        routine: Routine,
        inputs: Sequence[Vector | None],
        constants: Sequence[Ints],
        finish: Callable[[int, Wide], Vector] | None = None,
    ) -> Iterator[tuple[int, Vector]]:
        """Record the product, and give each coefficient of the result with its number.

        The inputs are the coefficients of a and of b, or of several such pairs whose products are
        summed. If `finish` is given, it takes the place of the last reduction of each output.
        """
        size_a, pairs = self.sizes[0], batched(inputs, sum(self.sizes), strict=True)
        operands = [(pair[:size_a], pair[size_a:]) for pair in pairs]
        routine.has_long_sums = len(self.outputs) >= 4
        for operand in chain(*operands):
            routine.expect_products([x for x in operand if x])

        def summed[K](sums: Mapping[K, _Terms], totals: dict[K, Wide]) -> dict[K, Wide]:
            """Add each sum's products to its total, in an order that goes through b only once."""
            chunks = defaultdict[tuple[int, int, int], list[tuple[Vector, Factor]]](list)
            for pair, (a, b) in enumerate(operands):
                for number, terms in enumerate(sums.values()):
                    for i, j in terms:
                        x, y = a[i], b[j]
                        if x and y:
                            chunks[pair, j // routine.terms_at_once, number].append((x, y))
            names = list(sums)
            for (_, _, number), chunk in sorted(chunks.items(), key=lambda item: item[0]):
                totals[names[number]] = routine.accumulate(totals.get(names[number]), chunk)
            return totals

        def constant(number: int) -> Lanes:
            c = Lanes(constants[number])
            return routine.montgomery(c, routine.word) if routine.q else c

        shared: dict[int, Vector] = {}
        for batch in self._batches(routine):
            outputs = {k: self.outputs[k] for k in batch}
            used = (s for one in outputs.values() for s, _ in one.scaled)
            due = {s: self.shared[s] for s in used if s not in shared}
            shared |= {s: routine.finish(total) for s, total in summed(due, {}).items()}
            totals = {}
            for k, one in outputs.items():
                terms = [(shared[s], constant(c)) for s, c in one.scaled if s in shared]
                if terms:
                    totals[k] = routine.accumulate(None, terms)
            summed({k: one.added for k, one in outputs.items()}, totals)
            below = summed({k: one.subtracted for k, one in outputs.items()}, {})
            for k in batch:
                if finish:
                    yield k, finish(k, totals[k] - below[k] if k in below else totals[k])
                else:
                    yield k, _difference(routine, totals.get(k), below.get(k))


def _difference(routine: Routine, x: Wide | None, y: Wide | None) -> Vector:
    """x − y as a word, with one reduction if the wide difference fits, and else with two."""
    if x and y and (not routine.q or (x.bound + y.bound).max() <= routine.room_for_sums):
        return routine.finish(x - y)
    first = routine.finish(x) if x else routine.zero()
    return first - routine.finish(y) if y else first


def base_products(
    builder: Builder, product: Product, a: Held, b: Held, layout: Layout
) -> tuple[Operation, Held, int]:
    """The operation that multiplies a by b in each ring, its results, and their divisor.

    The reduction of a wide sum divides it by a power of two, as Montgomery's does. The caller must
    multiply the results by that divisor later.
    """
    m, size = builder.modulus(product.modulus), prod(product.b_shape)
    if size > LONGEST:
        raise NotApplicable(
            f"its base products have {size} coefficients, in {typeset(product)}, and tuned ones "
            f"have at most {LONGEST}; split them further"
        )
    if m.value % 2 == 0 and not m.wraps:
        raise NotApplicable(f"its base products are modulo {m.value}, which is even; lift them")
    schoolbook = SchoolbookSums(product)
    divisor = 1 if m.wraps else builder.machine.divisor(builder.word, builder.method)

    def body(inputs: Sequence[Node | None], constants: Sequence[Ints]) -> list[Node]:
        outputs = len(schoolbook.outputs)
        return graph.call(lambda f, xs: schoolbook.record(f, xs, constants), inputs, outputs, m)

    def meaning(x: Ints) -> Ints:
        [y] = tree.base_products(tree.Node(product), [x[: product.a_size]], [x[product.a_size :]])
        return y * pow(divisor, -1, product.modulus)

    count, sums = product.count, len(schoolbook.outputs) + len(schoolbook.shared)
    title, instructions = f"products in {typeset(product)}", 2 * schoolbook.products + 5 * sums
    work = Computation(title, m, body, instructions, meaning, terms=size, valid=product.modulus)
    iterations = Iterations(
        np.hstack([x.addresses.reshape(count, -1) for x in (a, b)]),
        np.arange(product.c_size).reshape(count, -1),
        np.array(schoolbook.constants, np.int64).reshape(-1, count).T,
    )
    packed = np.arange(count)[:, None] if builder.has_scalars else None
    sources = np.concatenate([a.addresses, b.addresses])
    operation, results = builder.operation(work, iterations, sources, layout, packed)
    return operation, results, divisor
