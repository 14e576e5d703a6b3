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
from ringlab.strategies import identity, tree
from ringlab.strategies.tree import Node
from ringlab.transforms.lift import largest_coefficient, too_small, with_modulus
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
        raise _Wrong("its smaller products have different moduli")
    if m % needed:
        raise _Wrong(
            f"the way back drops {step.shift} bit{'s' * (step.shift != 1)}, so it needs products "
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


def _prove_lift(step: Lift, a: Ints, b: Ints) -> str:
    moduli = [child.modulus for child in step.children]
    if lcm(*moduli) != prod(moduli):
        raise _Wrong("its moduli are not coprime", runs=False)
    for child in step.children:
        if _definition(child) != _definition(with_modulus(step.parent, child.modulus)):
            raise _Wrong(f"{typeset(child)} is not the same product as {typeset(step.parent)}")
    largest = largest_coefficient(step.parent, a, b)
    if cause := too_small(moduli, largest):
        raise _Wrong(cause)
    return (
        f"integer coefficients stay within ±{largest:,}, under half of {'·'.join(map(str, moduli))}"
    )


def _check_link(step: Step | Lift, wanted: Product) -> None:
    """A step that is right in itself may still answer another question."""
    given = step.parent
    if (given.modulus, _definition(given)) != (wanted.modulus, _definition(wanted)):
        fits = all(tree.size(given, side) == tree.size(wanted, side) for side in "abc")
        cause = f"it starts from {typeset(given)}, which is not the open product {typeset(wanted)}"
        raise _Wrong(cause, runs=fits)


def _prove(step: Step | Lift | None, root: Node, small: bool, path: tree.Path) -> str:
    if isinstance(step, Step):
        return _prove_step(step)
    if isinstance(step, Lift):
        return _prove_lift(step, *tree.operand_bounds(root, small, path))
    if cause := tree.not_ternary(root, small, path):
        raise _Wrong(cause)
    return "every coefficient of b is −1, 0 or 1 here"


def _definition(product: Product) -> object:
    relations = [
        v.relation and (v.relation.coefficients.tolist(), v.relation.exponents.tolist())
        for v in product.variables
    ]
    return product.count, product.a_shape, product.b_shape, relations


def _suspects(ring: Ring, small: bool, pair: tuple[int, int] | None) -> Iterator[tuple[str, Ints]]:
    """Operands that tend to show faults: monomials, constant extremes, then random ones."""
    n, top = ring.n, ring.q // 2
    b_top = 1 if small else top
    for i, j in dict.fromkeys(
        [pair or (0, 0), (0, 0), (1 % n, n - 1), (n // 2, n // 2), (n - 1,) * 2]
    ):
        if max(i, j) < n:
            names = [power("x", e) if e else "1" for e in (i, j)]
            yield "a = {} and b = {}".format(*names), np.equal.outer([i, j], np.arange(n)) * 1
    extremes = centre(np.array([[top], [b_top]]), ring.q)
    yield "all of a equal to {} and all of b to {}".format(*extremes[:, 0]), extremes.repeat(n, 1)
    random = np.random.default_rng(0)
    for _ in range(4):
        yield "extreme operands with random signs", extremes * random.choice([-1, 1], (2, n))
        yield "random operands", random.integers(-abs(extremes), abs(extremes) + 1, (2, n))


def _search(
    ring: Ring, small: bool, root: Node, pair: tuple[int, int] | None
) -> Counterexample | None:
    for description, (a, b) in _suspects(ring, small, pair):
        got, expected = ring.representatives(tree.multiply(root, a, b)), ring.multiply(a, b)
        for at in np.flatnonzero(got != expected)[:1]:
            return Counterexample(
                description, a.tolist(), b.tolist(), int(at), int(got[at]), int(expected[at])
            )
    return None


def verify(ring: Ring, small: bool, root: Node) -> Table:
    """Prove every step for all operands, or raise `Refuted`."""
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
            reason = _prove(step, root, small, path)
        except _Wrong as wrong:
            found = _search(ring, small, root, wrong.pair) if wrong.runs else None
            raise Refuted(f"Step {len(rows) + 1} ({name})", wrong.cause, found) from None
        rows.append({"step": name, "on": typeset(node.product), "proof": reason})
    return Table(rows, f"Proved for all a and all {'ternary ' * small}b in {ring!r}")
