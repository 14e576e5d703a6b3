"""Pictures for the chapter on the rings."""

from collections.abc import Iterable, Mapping
from math import log2
from typing import Any, SupportsIndex

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ringlab.arithmetic.modular import factorisation, factors
from ringlab.figures.style import BLUE, GREY, PALE_BLUE, PALE_ORANGE, Picture, signed, subscripted
from ringlab.figures.trees import polynomial_text


def _entry(axes: Axes, i: int, j: int, terms: Mapping[int, int], size: float) -> None:
    """One entry, as the sum of weight·a_k. Whatever is not a_(i−j) came from the fold."""
    folded = any(k != i - j for k in terms)
    signs = {1: "+", -1: "−"}
    parts = [f"{signs.get(w, f'{w:+}')}a{subscripted(k)}" for k, w in terms.items()]
    fill = PALE_ORANGE if folded else "white"
    axes.add_artist(Rectangle((j - 0.5, i - 0.5), 1, 1, fc=fill, ec=GREY, lw=0.5, in_layout=False))
    text = "\n".join(parts).removeprefix("+") or "0"
    weight = "bold" if folded else None
    # Measuring every entry for the layout would make the slider slow.
    axes.text(j, i, text, ha="center", va="center", size=size, weight=weight, in_layout=False)


def product_matrices(*moduli: Any) -> Picture:
    """The matrix that takes b to a·b, modulo each of these Sage polynomials over the integers."""
    alt = (
        f"The matrices of multiplication by a modulo {', '.join(map(polynomial_text, moduli))}. "
        "They differ only in the entries that the fold has touched, which are shaded and bold."
    )
    with Picture("rings-matrices", alt, height=3.1) as picture:
        for place, f in enumerate(moduli, 1):
            n, x = int(f.degree()), f.parent().gen()
            rows = "coefficient of the product" if place == 1 else ""
            axes = picture.axes("coefficient of b", rows, (1, len(moduli), place), aspect="equal")
            axes.set(title=f"modulo {polynomial_text(f)}", xticks=range(n), yticks=range(n))
            axes.set(xlim=(-0.5, n - 0.5), ylim=(n - 0.5, -0.5))
            images = [x**k % f for k in range(2 * n - 1)]
            for i in range(n):
                for j in range(n):
                    terms = {k: int(images[j + k][i]) for k in range(n) if images[j + k][i]}
                    _entry(axes, i, j, terms, min(10, 50 / n))
    return picture


def _segments(axes: Axes, row: int, pieces: Iterable[tuple[float, int, bool]]) -> None:
    """Boxes of (width, label, whether shaded), end to end."""
    left = 0.0
    for width, label, shaded in pieces:
        fill, edge = (PALE_BLUE, BLUE) if shaded else ("white", GREY)
        axes.barh(row, width, 0.66, left, facecolor=fill, edgecolor=edge)
        axes.text(left + width / 2, row, str(label), ha="center", va="center")
        left += width


def factor_degrees(q: SupportsIndex, *moduli: Any) -> Picture:
    """How far each Sage polynomial over the integers splits modulo the prime q."""
    from sage.all import GF

    prime = int(q)
    degrees = {
        polynomial_text(f): sorted(
            int(g.degree()) for g, times in f.change_ring(GF(prime)).factor() for _ in range(times)
        )
        for f in moduli
    }
    listed = "; ".join(f"{name}: {', '.join(map(str, found))}" for name, found in degrees.items())
    alt = f"The degrees of the irreducible factors modulo {prime}. {listed}."
    with Picture("rings-factor-degrees", alt, height=1.1 + 0.42 * len(moduli)) as picture:
        axes = picture.axes("degree: one box for each irreducible factor", "polynomial modulus f")
        axes.set_title(f"q = {prime}, and q − 1 = {factorisation(prime - 1)}")
        for row, found in enumerate(degrees.values()):
            _segments(axes, row, ((degree, degree, degree == 1) for degree in found))
        axes.set_yticks(range(len(degrees)), map(signed, degrees))
        axes.locator_params(axis="x", integer=True)
        axes.invert_yaxis()
    return picture


def group_orders(primes: Mapping[str, SupportsIndex]) -> Picture:
    """The prime factors of q − 1, each as wide as its logarithm."""
    moduli = {name: int(q) for name, q in primes.items()}
    listed = "; ".join(f"{name}: {factorisation(q - 1)}" for name, q in moduli.items())
    alt = f"The prime factors of q − 1. {listed}."
    with Picture("rings-group-orders", alt, height=0.8 + 0.36 * len(moduli)) as picture:
        axes = picture.axes("bits of q − 1: one box for each prime factor", "ring, and its q")
        for row, q in enumerate(moduli.values()):
            found = [p for p, times in factors(q - 1).items() for _ in range(times)]
            _segments(axes, row, ((log2(p), p, p == 2) for p in found))
        axes.set_yticks(range(len(moduli)), [f"{name}, {q}" for name, q in moduli.items()])
        axes.invert_yaxis()
    return picture
