"""The proof of a whole strategy, step by step, and the search for a counterexample."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import gcd, lcm, prod

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.errors import RinglabError
from ringlab.operators.notation import typeset
from ringlab.operators.products import Product
from ringlab.report import Table, power
from ringlab.rings.ring import Ring
from ringlab.rings.samples import at_ends, random_operands, thinned
from ringlab.rings.workload import Workload
from ringlab.strategies import identity, tree
from ringlab.strategies.tree import Node
from ringlab.transforms.lift import too_small, with_modulus
from ringlab.transforms.step import Lift, Step


@dataclass(frozen=True)
class Counterexample:
    """Two operands of the ring itself, on which the whole strategy goes wrong."""

    description: str
    a: list[int]
    b: list[int]
    position: int
    """The first wrong coefficient."""
    got: int
    expected: int

    def __repr__(self) -> str:
        return (
            f"for {self.description}, coefficient {self.position} comes out as {self.got} "
            f"and should be {self.expected}"
        )


class Refuted(RinglabError):
    """A step of a strategy is wrong. `counterexample` shows it on the whole strategy."""

    def __init__(self, step: str, cause: str, counterexample: Counterexample | None) -> None:
        found = "No operands were found that show it in the whole strategy."
        if counterexample:
            found = f"In the whole strategy: {counterexample}."
        super().__init__(f"{step} is wrong: {cause}. {found}")
        self.step, self.counterexample = step, counterexample


class _Wrong(Exception):
    """A step is wrong, perhaps on this pair of monomials. `runs` tells if it can be run at all."""

    def __init__(self, cause: str, pair: tuple[int, int] | None = None, runs: bool = True) -> None:
        self.cause, self.pair, self.runs = cause, pair, runs


def _monomial(product: Product, shape: tuple[int, ...], position: int) -> str:
    sibling, *exponents = np.unravel_index(position, (product.count, *shape))
    names = (variable.name for variable in product.variables)
    text = "".join(power(n, int(e)) for n, e in zip(names, exponents, strict=True) if e) or "1"
    return f"{text} (in ring {sibling})" if product.count > 1 else text


def _prove_step(step: Step) -> str:
    parent, m = step.parent, step.modulus
    needed = parent.modulus << step.shift
    if any(child.modulus != m for child in step.children):
        raise _Wrong("its smaller products have different coefficient moduli")
    if m % needed:
        raise _Wrong(
            f"its inverse drops {step.shift} bit{'s' * (step.shift != 1)}, so it needs products "
            f"modulo {needed}, and they are modulo {m}"
        )
    if gcd(step.scale, m) > 1:
        raise _Wrong(f"its scale {step.scale} has no inverse modulo {m}", runs=False)
    pairs, wrong = identity.check(step)
    if wrong:
        i, j = wrong
        u, v = _monomial(parent, parent.a_shape, i), _monomial(parent, parent.b_shape, j)
        raise _Wrong(f"it does not give the product of {u} and {v} in {typeset(parent)}", wrong)
    everything = parent.a_size * parent.b_size // parent.count
    return f"exact on {pairs:,} pairs of monomials, which decide all {everything:,}"


def _prove_lift(step: Lift, one: int, terms: int) -> str:
    moduli = [child.modulus for child in step.children]
    if lcm(*moduli) != prod(moduli):
        raise _Wrong("its auxiliary moduli are not coprime", runs=False)
    for child in step.children:
        if _definition(child) != _definition(with_modulus(step.parent, child.modulus)):
            raise _Wrong(f"{typeset(child)} is not the same product as {typeset(step.parent)}")
    largest = one * terms
    summed = f" in a sum of {terms} products" if terms > 1 else ""
    if cause := too_small(moduli, largest):
        raise _Wrong(f"{summed}, {cause}".lstrip(", "))
    half = "·".join(map(str, moduli))
    return f"integer coefficients{summed} stay within ±{largest:,}, under half of {half}"


def _check_link(step: Step | Lift, wanted: Product) -> None:
    """Check that a step starts from the open product, and not from some other one."""
    given = step.parent
    if (given.modulus, _definition(given)) != (wanted.modulus, _definition(wanted)):
        fits = all(tree.size(given, side) == tree.size(wanted, side) for side in "abc")
        cause = f"it starts from {typeset(given)}, which is not the open product {typeset(wanted)}"
        raise _Wrong(cause, runs=fits)


def _prove(step: Step | Lift | None, root: Node, workload: Workload, path: tree.Path) -> str:
    """Prove a step, or with None a leaf that adds by signs, and say why it is right."""
    if isinstance(step, Step):
        return _prove_step(step)
    if isinstance(step, Lift):
        return _prove_lift(step, tree.largest_product(root, workload, path), workload.columns)
    if cause := tree.not_ternary(root, workload, path):
        raise _Wrong(cause)
    return "every coefficient of b is −1, 0 or 1 here"


def _definition(product: Product) -> object:
    """A value that is equal for two products just if they agree in all but their modulus."""
    relations = [
        v.relation and (v.relation.coefficients.tolist(), v.relation.exponents.tolist())
        for v in product.variables
    ]
    return product.count, product.a_shape, product.b_shape, relations


def _suspects(
    ring: Ring, workload: Workload, pair: tuple[int, int] | None
) -> Iterator[tuple[str, Ints]]:
    """Operands that tend to show faults: monomials, constant extremes, then random ones."""
    n, promises, ranks = ring.n, (workload.a, workload.b), np.arange(ring.n)
    units = np.array([[1 if promise.ends(ring.q)[1] else -1] for promise in promises])
    for i, j in dict.fromkeys(
        [pair or (0, 0), (0, 0), (1 % n, n - 1), (n // 2, n // 2), (n - 1,) * 2]
    ):
        if max(i, j) < n:
            signs = ["−" if unit < 0 else "" for unit in units.ravel().tolist()]
            names = [s + (power("x", e) if e else "1") for s, e in zip(signs, (i, j), strict=True)]
            yield "a = {} and b = {}".format(*names), np.equal.outer([i, j], ranks) * units

    def extreme(signs: Ints, ranks: Ints) -> Ints:
        pairs = zip(promises, signs, strict=True)
        rows = np.array([thinned(at_ends(ring, one, x), one, ranks) for one, x in pairs])
        return np.array(
            [centre(rows[0], ring.q), rows[1] if workload.small else centre(rows[1], ring.q)]
        )

    ones = np.ones((2, n), np.int64)
    constant = "all of a equal to {} and all of b to {}".format(*extreme(ones, 0 * ranks)[:, 0])
    if workload.a.weight or workload.b.weight:
        yield f"{constant}, up from degree 0 as far as the weight allows", extreme(ones, ranks)
        yield (
            f"{constant}, down from the top as far as the weight allows",
            extreme(ones, ranks[::-1]),
        )
    else:
        yield constant, extreme(ones, ranks)
    random = np.random.default_rng(0)
    for seed in range(4):
        yield "extreme operands with random signs", extreme(random.choice([-1, 1], (2, n)), ranks)
        yield "random operands", np.vstack(random_operands(ring, workload, 1, seed))


def _search(
    ring: Ring, workload: Workload, root: Node, pair: tuple[int, int] | None
) -> Counterexample | None:
    terms = workload.columns
    for description, (a, b) in _suspects(ring, workload, pair):
        # As a kernel takes them: a wrong step may tell two representatives apart.
        words = workload.representatives(ring, "a", a), workload.representatives(ring, "b", b)
        left, right = (np.repeat(x[:, None], terms, axis=1) for x in words)
        got = ring.representatives(tree.multiply(root, left, right, terms)[:, 0])
        expected = ring.representatives(terms * ring.multiply(a, b))
        if (got != expected).any():
            at = np.flatnonzero(got != expected)[0]
            if terms > 1:
                description += f", in each of the {terms} products of a row"
            return Counterexample(
                description, a.tolist(), b.tolist(), int(at), int(got[at]), int(expected[at])
            )
    return None


def verify(ring: Ring, workload: Workload, root: Node) -> Table:
    """Prove every step for all operands, or raise `Refuted`.

    A step is bilinear, its dropped bits included, so it serves a sum of products as it does one.
    Only a lift must have room for the sum.
    """
    rows: list[dict[str, str]] = []
    wanted: dict[tree.Path, Product] = {(): ring.product}
    for path, node in root.walk():
        step = node.step
        if step is None and not node.by_signs:
            continue
        name = step.name if step else "by signs"
        try:
            if step:
                _check_link(step, wanted[path])
                wanted |= {(*path, i): child for i, child in enumerate(step.children)}
            reason = _prove(step, root, workload, path)
        except _Wrong as wrong:
            found = _search(ring, workload, root, wrong.pair) if wrong.runs else None
            raise Refuted(f"Step {len(rows) + 1} ({name})", wrong.cause, found) from None
        rows.append({"step": name, "on": typeset(node.product), "proof": reason})
    if workload.is_plain:
        b = "ternary b" if workload.small else "b"
        return Table(rows, f"Proved for all a and all {b} in {ring!r}")
    return Table(rows, f"Proved for all operands in {ring!r}{workload.description}")
