"""The tricks as methods, which check their arguments and grow a strategy's tree of products."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np

from ringlab.arithmetic.modular import checked_modulus, integer
from ringlab.errors import InputError, NotApplicable
from ringlab.operators.products import Product
from ringlab.report import excerpt
from ringlab.rings.polynomials import monic
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload
from ringlab.strategies import constant_operand, proof, tree
from ringlab.strategies.recording import RecordedFunction, TrickCall, recorded
from ringlab.strategies.tree import Node, Path
from ringlab.transforms import (
    bilinear_algorithms,
    bruun,
    cooley_tukey,
    cut,
    embed,
    gentleman_sande,
    good_rader,
    good_thomas,
    lift,
    quadratic,
    rader,
    rotate,
    schoenhage,
    separate,
    split,
    symbolic,
    toeplitz,
    toom,
    twist,
)
from ringlab.transforms.step import Lift, Step

type _Steps = Step | Lift | Sequence[Step]
type _Chain[S] = Callable[[S], S]


def _root(root: Any) -> int | None:
    return None if root is None else integer(root, "the root")


def _count(layers: Any) -> int:
    return integer(layers, "the number of layers", least=1)


def _layers(radix: Any, layers: Any) -> tuple[int, int]:
    return integer(radix, "the radix", least=2), _count(layers)


def _width(width: Any) -> int:
    return integer(width, "the width", least=1)


def _continued[S: Tricks](chain: _Chain[S], start: S) -> Node:
    """The tree after a chain, which must continue `start`: any other tree multiplies wrongly."""
    start._calls, start._origin = (), object()
    after = chain(start) if callable(chain) else None
    if not isinstance(after, Tricks) or after._origin is not start._origin:
        raise InputError(
            "a chain is a function that continues the strategy that it is given, "
            "such as lambda s: s.cooley_tukey(2)"
        )
    return after.tree


def _halved[S: Tricks](cyclic: S) -> S:
    """Split off x^(n/2) + 1 for as long as that leaves degree 4 or more."""
    [(_, leaf)] = cyclic._open()
    if leaf.product.b_size % 2 or leaf.product.b_size < 8:
        return cyclic
    return cyclic.cooley_tukey(2).separate(int).branch(_halved, None)


class Tricks:
    """The part of `Strategy` that builds the chain. The maps themselves come from `transforms`.

    `tree` holds the steps so far. Inside a `branch`, only the leaves below `_focus` are open, and
    `_origin` marks the strategies that continue that branch.
    """

    def __init__(
        self,
        ring: Ring | str,
        workload: Workload | bool | None = None,
        *,
        small: bool = False,
        strict: bool = True,
    ) -> None:
        self.ring, self.workload = Ring(ring), Workload.of(workload, bool(small))
        self.strict = bool(strict)
        self.tree = Node(self.ring.product)
        self._calls: tuple[TrickCall, ...] = ()
        self._focus: Path = ()
        self._origin: object = None

    @property
    def small(self) -> bool:
        """Whether b is promised to be −1, 0 or 1."""
        return self.workload.small

    def _with(self, root: Node, focus: Path) -> Self:
        other = copy.copy(self)
        other.tree, other._focus = root, focus
        return other

    def _open(self) -> list[tuple[Path, Node]]:
        """The leaves to which the next trick applies, each with its place in the tree."""
        depth = len(self._focus)
        return [(path, leaf) for path, leaf in self.tree.leaves() if path[:depth] == self._focus]

    def _largest(self, path: Path) -> int:
        """What a lift must hold at this place in the tree."""
        return self.workload.columns * tree.largest_product(self.tree, self.workload, path)

    def _grow(self, trick: Callable[[Product, Path], _Steps]) -> Self:
        """The strategy with the trick's steps in place of each open product."""
        root = self.tree
        for path, leaf in self._open():
            made = trick(leaf.product, path)
            steps = made if isinstance(made, Sequence) else [made]
            if not steps or not all(isinstance(step, Step | Lift) for step in steps):
                raise InputError(f"a trick gives a step or a list of steps, not {excerpt(made)}")
            root = root.grafted(path, Node.chain(steps))
        return self._with(root, self._focus)

    def _apply(self, trick: Callable[[Product], _Steps]) -> Self:
        """Apply one of ringlab's tricks, which check their own arguments."""
        return self._grow(lambda product, _: trick(product))

    def _proved_if_strict(self) -> Self:
        """Prove a strict strategy now, since nothing else checks a user's own matrices or maps."""
        if self.strict:
            proof.verify(self.ring, self.workload, self.tree.closed())
        return self

    def _convolution(
        self, product: Product, p: int, chain: _Chain[Self] | None
    ) -> rader.Convolution:
        """Rader's convolution of length p − 1, by a chain for x^(p−1) − 1."""
        rader.check_prime(p, product.modulus)
        cyclic = type(self)(Ring(product.modulus, f"x^{p - 1}-1"), strict=self.strict)
        root = _continued(_halved if chain is None else chain, cyclic)
        return partial(constant_operand.times_constants, root)

    @recorded
    def then(self, trick: Callable[[Product], _Steps]) -> Self:
        """Apply a trick of your own: a function from a product to a step, or to several.

        A strict strategy proves it at once, and raises `Refuted` if it is wrong.
        """
        return self._apply(trick)._proved_if_strict()

    @recorded
    def branch(self, *continuations: _Chain[Self] | None) -> Self:
        """Continue each open product in its own way. None leaves one as it is."""
        places, root = self._open(), self.tree
        if len(continuations) != len(places):
            raise InputError(f"{len(places)} products are open, not {len(continuations)}")
        for (path, _), chain in zip(places, continuations, strict=True):
            if chain is not None:
                root = _continued(chain, self._with(root, path))
        return self._with(root, self._focus)

    @recorded
    def lift(self, *moduli: int) -> Self:
        """Multiply over the integers, by way of one auxiliary modulus or of several and the CRT.

        The product of the moduli must be above twice `largest_coefficient()`. Several moduli must
        be odd and coprime.
        """
        checked = [checked_modulus(m, "an auxiliary modulus") for m in moduli]

        def trick(product: Product, path: Path) -> Lift:
            ternary = tree.not_ternary(self.tree, self.workload, path) is None
            return lift.lift(product, checked, self._largest(path), ternary, self.strict)

        return self._grow(trick)

    @recorded
    def embed(self, into: Any = None) -> Self:
        """Multiply where nothing wraps around, then fold back.

        `into` is a monic polynomial of degree 2n − 1 or more. Without one, the product is a plain
        one, and an integer pads its operands to that many coefficients. The limit is 65,536.
        """
        if into is None:
            return self._apply(embed.embed_plain)
        if isinstance(into, int | np.integer) or type(into).__name__ == "Integer":
            return self._apply(lambda product: embed.embed_padded(product, int(into)))
        return self._apply(
            lambda product: embed.embed(
                product, monic(into, product.modulus, embed.LENGTH_LIMIT), self.strict
            )
        )

    @recorded
    def split(self, *factors: Any) -> Self:
        """Multiply modulo each of these coprime factors of the polynomial modulus.

        If the factors are polynomials in x^width, the split is a dense map on blocks of that width.
        There may be at most 64 blocks.
        """

        def trick(product: Product) -> Step:
            rows = [np.array(monic(f, product.modulus, embed.LENGTH_LIMIT)) for f in factors]
            return split.split(product, rows, self.strict)

        return self._apply(trick)

    @recorded
    def cooley_tukey(self, radix: int = 2, layers: int = 1, root: int | None = None) -> Self:
        """Split y^d − c into `radix` factors, `layers` times. y is the first variable.

        The radix is at most 64, and the factors come out in digit-reversed order. `root` fixes
        which roots of c they have. Its order must be radix^layers times that of c.
        """
        shape, psi = _layers(radix, layers), _root(root)
        return self._apply(lambda p: cooley_tukey.cooley_tukey(p, *shape, psi, self.strict))

    @recorded
    def gentleman_sande(self, radix: int = 2, layers: int = 1, root: int | None = None) -> Self:
        """Split y^d − c and twist every factor to be cyclic, `layers` times.

        The order of `root` must be d times that of c. To get by with less, `cut` first.
        """
        shape, psi = _layers(radix, layers), _root(root)
        return self._apply(lambda p: gentleman_sande.gentleman_sande(p, *shape, psi, self.strict))

    @recorded
    def twist(self, to: int = 1, root: int | None = None) -> Self:
        """Turn y^d − c into y^d − `to`, by y ↦ ξ·y. With `root`, each ξ is a power of that."""
        target, psi = integer(to, "the constant"), _root(root)
        return self._apply(lambda product: twist.twist(product, target, psi, self.strict))

    @recorded
    def split_trinomial(self, first: int | None = None) -> Self:
        """Split x^(2h) + γ·x^h + δ into two binomials, such as x^768 − x^384 + 1 modulo 3457.

        The factor x^h − `first` comes first, and by default that with the smaller constant.
        """
        leading = _root(first)
        return self._apply(lambda product: quadratic.split_trinomial(product, leading))

    @recorded
    def bruun(self, layers: int = 1) -> Self:
        """Split x^(4h) + γ·x^(2h) + δ, and so x^n + 1, into two trinomials, `layers` times."""
        return self._apply(lambda product: bruun.bruun(product, _count(layers)))

    @recorded
    def rader(
        self, p: int, convolution: _Chain[Self] | None = None, root: int | None = None
    ) -> Self:
        """A layer of prime radix p, whose butterfly is a cyclic convolution of length p − 1.

        `convolution` continues a strategy for x^(p−1) − 1. By default the cyclic factor is
        halved down to degree 4, which makes 16 into 8 + 4 + 4.
        """
        radix, psi = integer(p, "the radix", least=2), _root(root)

        def trick(product: Product) -> list[Step]:
            sums = self._convolution(product, radix, convolution)
            return rader.rader(product, radix, sums, psi, self.strict)

        return self._apply(trick)

    @recorded
    def truncated_rader(self, p: int, convolution: _Chain[Self] | None = None) -> Self:
        """Split 1 + y + … + y^(p−1), with y a power of x, by one convolution as in `rader`."""
        radix = integer(p, "the radix", least=2)
        return self._apply(
            lambda product: rader.truncated_rader(
                product, radix, self._convolution(product, radix, convolution)
            )
        )

    @recorded
    def good_rader(self, p: int, m: int) -> Self:
        """Split 1 + y^m + … + y^(m(p−1)) like `truncated_rader`, but into rings with w^m = 1."""
        radix, rest = integer(p, "the radix", least=2), integer(m, "the other length", least=2)
        return self._apply(lambda product: good_rader.good_rader(product, radix, rest))

    @recorded
    def schoenhage(self, width: int, radix: int = 2) -> Self:
        """In x^n − c, cut into blocks of `width`, and multiply those modulo x^(2·width) + 1.

        With `radix=3` they are multiplied modulo x^(2·width) + x^width + 1, where x has order
        3·width. That form divides by 3 only, so it works modulo a power of two and loses no bit. It
        also takes x^(2n) + x^n + 1, and the rings that it leaves can take `toeplitz` or this trick
        again.
        """
        r = integer(radix, "the radix", least=2)
        return self._apply(lambda product: schoenhage.schoenhage(product, _width(width), r))

    @recorded
    def nussbaumer(self, width: int) -> Self:
        """In x^n + 1, make y = x^width a symbolic root of unity, and x cyclic of length 2·width."""
        return self._apply(lambda product: schoenhage.nussbaumer(product, _width(width)))

    @recorded
    def symbolic_fft(self, layers: int | None = None) -> Self:
        """Layers with a symbolic root of unity, after `schoenhage` or `nussbaumer`.

        By default it takes as many layers as the degree allows. q must be coprime to their radix.

        With radix 3 in x^n ± 1, t layers need 3^t to divide both the number of blocks and 3·width.
        In x^(2n) + x^n + 1, the first layer splits in two, and t more layers need 3^t to divide
        both n/width and the width.
        """
        how_many = None if layers is None else _count(layers)
        return self._apply(lambda product: symbolic.symbolic_fft(product, how_many))

    @recorded
    def toeplitz(self, size: int | None = None) -> Self:
        """Make a into a Toeplitz matrix, padded to `size` rows, which multiplies the vector b.

        The polynomial modulus is x^n − c, or x^n − c·x^k − d with k ≤ n/2. Any other will do for
        which each diagonal and each coefficient of the result is a sum of at most eight terms.
        """
        rows = None if size is None else integer(size, "the number of rows", least=1)
        return self._apply(lambda product: toeplitz.toeplitz(product, rows))

    @recorded
    def karatsuba(self, ways: int = 2, layers: int = 1) -> Self:
        """Cut into k = `ways` parts, for k(k + 1)/2 smaller products, `layers` times.

        The product must be a plain or a Toeplitz one, as `embed()` and `toeplitz()` leave it. A
        bilinear algorithm has at most 16 parts.
        """
        return self._by_scheme(bilinear_algorithms.karatsuba(ways), layers)

    @recorded
    def toom(
        self, ways: int, points: Sequence[Any] | None = None, *, layers: int = 1, bits: int = 16
    ) -> Self:
        """Cut into `ways` parts and evaluate at 2·ways − 1 points, `layers` times.

        The product must be a plain or a Toeplitz one. `points` are rationals and perhaps infinity,
        such as [0, 1, -1, "1/2", "inf"]. Modulo a power of two, the bits that interpolation loses
        must fit a word of `bits` bits.
        """
        if not isinstance(points, list | None):
            raise InputError(f"the points are a list such as [0, 1, inf], not {excerpt(points)}")
        return self._by_scheme(bilinear_algorithms.toom(ways, points), layers, bits)

    @recorded
    def scheme(
        self, scheme: bilinear_algorithms.Scheme, layers: int = 1, *, bits: int = 16
    ) -> Self:
        """Apply any bilinear algorithm to a plain product, or its transpose to a Toeplitz one.

        A strict strategy proves it at once, and raises `Refuted` if it is wrong.
        """
        if not isinstance(scheme, bilinear_algorithms.Scheme):
            raise InputError(
                "a bilinear algorithm is made by Scheme.of(name, evaluation, interpolation)"
            )
        return self._by_scheme(scheme, layers, bits)._proved_if_strict()

    def _by_scheme(self, scheme: bilinear_algorithms.Scheme, layers: int, bits: int = 16) -> Self:
        # Every modulus stays below 2³¹.
        word = min(integer(bits, "the word size", least=1), 30)
        return self._apply(lambda p: toom.by_scheme(p, scheme, _count(layers), word, self.strict))

    @recorded
    def separate(self, group: Callable[[int], int] | Sequence[int]) -> Self:
        """Sort the siblings 0, 1, 2, … by the number that `group` gives each, for `branch`."""
        count = max(leaf.product.count for _, leaf in self._open())
        if not (
            isinstance(group, RecordedFunction) or (isinstance(group, list) and len(group) == count)
        ):
            raise InputError(
                f"the groups are a function, or a list with a number for each of the {count} "
                f"siblings, not {excerpt(group)}"
            )
        label = group.__getitem__ if isinstance(group, list) else group

        def trick(product: Product) -> Step:
            labels = [integer(label(k), "a group") for k in range(product.count)]
            return separate.separate(product, labels)

        return self._apply(trick)

    @recorded
    def by_signs(self) -> Self:
        """Finish with no multiplication: where b is ternary, add or subtract a under masks."""
        root = self.tree
        for path, leaf in self._open():
            cause = tree.not_ternary(root, self.workload, path)
            if cause and self.strict:
                raise NotApplicable(cause)
            root = root.grafted(path, replace(leaf, by_signs=True))
        return self._with(root, self._focus)

    @recorded
    def rotate(self, places: int) -> Self:
        """Modulo x^n − 1, divide both operands by x^places, to centre them on degree 0."""
        by = integer(places, "the number of places", least=1)
        return self._apply(lambda product: rotate.rotate(product, by))

    @recorded
    def cut(self, width: int) -> Self:
        """Name y = x^width, so that the following tricks act on blocks of that width."""
        return self._apply(lambda product: cut.cut(product, _width(width)))

    @recorded
    def good_thomas(self, *sizes: int) -> Self:
        """Turn y^(mn) − 1 into one cyclic variable for each coprime length, the largest first."""
        checked = [integer(size, "a length", least=2) for size in sizes]
        return self._apply(lambda product: good_thomas.good_thomas(product, checked))
