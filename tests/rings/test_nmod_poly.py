"""The words that are copied out of Sage's polynomials are the coefficients that Sage lists."""

import numpy as np
import pytest
from sage.all import ZZ, PolynomialRing, Zmod

from ringlab import InputError, Kernel, Ring, Strategy
from ringlab.rings import nmod_poly


@pytest.mark.parametrize("q", [3, 2048, 4591, 2**31 - 1])
def test_words_go_out_of_sage_and_back(q):
    polynomials, random = Zmod(q)["x"], np.random.default_rng(q)
    for length in 0, 1, 2, 761:
        row = random.integers(-q, q, length)
        polynomial = polynomials(row.tolist())
        assert nmod_poly.words(polynomial, q).tolist() == polynomial.list()
        assert nmod_poly.element(polynomials, np.pad(row, (0, 3)), q) == polynomial


def test_other_polynomials_are_declined():
    for other in ZZ["x"], Zmod(34)["x"], PolynomialRing(Zmod(17), "x", implementation="NTL"):
        assert nmod_poly.words(other([1, 2]), 17) is None


def test_another_layout_is_declined_and_the_product_stays_right(monkeypatch):
    ring = Ring("17, x^4+3")
    a, b = ring.sage()([1, 2, 3]), ring.sage()([5, 0, 7, 16])
    offset = nmod_poly._offset(type(a.lift()))
    monkeypatch.setattr(nmod_poly, "_offset", lambda _: offset - 8)
    assert nmod_poly.words(a.lift(), 17) is None
    assert Kernel(Strategy(ring))(a, b) == a * b


@pytest.mark.slow
@pytest.mark.parametrize("q", [2, 17, 2048])
def test_two_elements_give_sages_product(q):
    ring = Ring(f"{q}, x^5-x-1")
    kernel, parent = Kernel(Strategy(ring)), ring.sage()
    elements = [parent(0), parent(-1), parent.gen() ** 4, parent([-1, 2, -3, 4, -5])]
    assert all(kernel(a, b) == a * b for a in elements for b in elements)


def test_two_elements_are_checked_like_any_operands():
    ring = Ring("17, x^4+3")
    kernel, x = Kernel(Strategy(ring, small=True)), ring.sage().gen()
    with pytest.raises(InputError, match="coefficient 1 of b is 2"):
        kernel(x, 2 * x)
    with pytest.raises(InputError, match="b lives modulo"):
        kernel(x, Ring("17, x^4+1").sage().gen())
    with pytest.raises(InputError, match="a has coefficients modulo 19"):
        kernel(Ring("19, x^4+3").sage().gen(), x)
