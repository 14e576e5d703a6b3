"""A trick that does not apply says why, in the ring's own numbers."""

import re

import pytest

from ringlab import InputError, Kernel, NotApplicable, Refuted, Strategy
from ringlab.transforms.bilinear_algorithms import Scheme
from support.oracle import assert_multiplies, operands

REFUSALS = [
    ("sntrup761", lambda s: s.rader(17), "x⁷⁶¹ − x − 1 is not of that form"),
    ("4591, x^9-1", lambda s: s.rader(9), "9 = 3²"),
    (
        "4591, x^7-1",
        lambda s: s.rader(7),
        "no primitive 7th root of unity mod 4591, as 4590 = 2·3³·5·17",
    ),
    ("4591, x^16-1", lambda s: s.rader(17), "polynomial modulus in x has degree 16"),
    ("4591, x^17-1", lambda s: s.rader(17, root=3), "3 has order 270 mod 4591, not 17"),
    ("4591, x^17-1", lambda s: s.rader(17, lambda c: c.lift(2**31 - 1)), "must stay linear"),
    (
        "4591, x^96+1",
        lambda s: s.good_rader(17, 6),
        "needs one polynomial modulus 1 + y^6 + … + y^96",
    ),
    (
        "4591, x^16+1",
        lambda s: s.truncated_rader(17),
        "needs a polynomial modulus 1 + y + … + y^16",
    ),
    ("4591, x^64+1", lambda s: s.bruun(5), "β² = -1 has no solution"),
    ("11, x^4+4", lambda s: s.bruun(2), "a degree that 4 divides, not 2"),
    ("2048, x^8+1", lambda s: s.bruun(), "an odd prime coefficient modulus, not 2048 = 2¹¹"),
    ("sntrup761", lambda s: s.embed("x^1536-x-1").bruun(), "is not of that form"),
    ("4591, x^64+1", lambda s: s.split_trinomial(), "its discriminant -4 is no square"),
    ("4591, (x^2+1)^2", lambda s: s.split_trinomial(), "its factors are equal"),
    ("4591, x^64+1", lambda s: s.twist(), "no primitive 128th root of unity mod 4591"),
    ("4591, x^64+1", lambda s: s.twist(0), "no unit modulo 4591"),
    (
        "4591, x^64-1",
        lambda s: s.schoenhage(2).symbolic_fft(),
        "32nd root of unity, and x has order 8",
    ),
    ("4591, x^64-1", lambda s: s.schoenhage(5), "blocks of 5"),
    ("4591, x^64-2", lambda s: s.schoenhage(8).symbolic_fft(), "not y⁸ − 2"),
    (
        "2048, x^64-1",
        lambda s: s.schoenhage(8).symbolic_fft(),
        "2, which has no inverse modulo 2048",
    ),
    ("4591, x^64-1", lambda s: s.symbolic_fft(), "a second variable z with z^n = −1"),
    ("4591, x^64-1", lambda s: s.nussbaumer(8), "x^n + 1, not x⁶⁴ − 1"),
    ("2048, x^64-1", lambda s: s.schoenhage(8).symbolic_fft(), "radix=3) divides by 3 only"),
    ("2048, x^25-1", lambda s: s.schoenhage(5, radix=5), "it has no radix 5"),
    ("sntrup761", lambda s: s.schoenhage(9, radix=3), "x^n − c or x^(2n) + x^n + 1"),
    ("2048, x^27-1", lambda s: s.embed().schoenhage(3, radix=3), "embed it in such a ring"),
    ("2048, x^18+x^9+1", lambda s: s.schoenhage(2, radix=3), "only powers of x²"),
    ("9, x^27-1", lambda s: s.schoenhage(3, 3).symbolic_fft(), "3, which has no inverse modulo 9"),
    ("2048, x^27-5", lambda s: s.schoenhage(3, 3).symbolic_fft(), "not y⁹ − 5"),
    (
        "2048, x^24-1",
        lambda s: s.schoenhage(3, 3).symbolic_fft(),
        "modulus in y has degree 8 = 2³",
    ),
    ("2048, x^81-1", lambda s: s.schoenhage(3, 3).symbolic_fft(), "27th root of unity, and x has"),
    ("2048, x^54+x^27+1", lambda s: s.schoenhage(3, 3).symbolic_fft(), "a multiple of 9"),
    ("2048, x^6+x^3+1", lambda s: s.schoenhage(3, 3).symbolic_fft(2), "y² + y + 1 completely"),
    ("4591, x^64-x^63-1", lambda s: s.toeplitz(), "x⁶⁴ − x⁶³ − 1, a Toeplitz form would need"),
    ("4591, (x+2)^12", lambda s: s.toeplitz(), "sums of more than 8 terms"),
    ("sntrup761", lambda s: s.embed().toeplitz(), "in place of embed()"),
    ("ntruhrss701", lambda s: s.toeplitz(700), "701 rows"),
    ("ntruhrss701", lambda s: s.karatsuba(), "call embed() or toeplitz() first"),
    ("ntruhrss701", lambda s: s.embed().karatsuba(), "701 is no multiple of 2"),
    ("ntruhrss701", lambda s: s.embed(720).toom(4).toom(3), "loses 1 bit, but 16 of the word's 16"),
    ("3, x^66-1", lambda s: s.embed().toom(3), "6 = 2·3, which has no inverse modulo 3"),
    ("4591, x^6-1", lambda s: s.embed().toom(3, [0, 1, 1, 2, 3]), "these are 4 of 5"),
    ("2, x^16384-1", lambda s: s.embed().karatsuba(layers=14), "past 1048576 coefficients"),
    ("4591, x^6-1", lambda s: s.cooley_tukey().separate(lambda k: 0), "one group"),
    ("sntrup761", lambda s: s.by_signs(), "can reach 2295, as small=True is not set"),
]


@pytest.mark.parametrize(("ring", "chain", "cause"), REFUSALS)
def test_a_refusal_names_its_cause(ring, chain, cause):
    with pytest.raises(NotApplicable, match=re.escape(cause)):
        chain(Strategy(ring))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda s: s.toom(3, [0, 1, -1, 2, "x"]), "a point must be a rational number"),
        (lambda s: s.toom(3, [0, 1, -1, 2, "1/0"]), "a point must be a rational number"),
        (lambda s: s.toom(1), "at least 2"),
        (lambda s: s.scheme([[1, 0]]), "Scheme.of"),
        (lambda s: Scheme.of("short", [[1, 0], [0, 1]], [[1, 0], [0, 1]]), "(2k − 1) × r"),
    ],
)
def test_unusable_schemes(make, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        make(Strategy("4591, x^6-1").embed())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ring", "chain"),
    [
        ("4591, x^1530-1", lambda s: s.rader(17, root=3)),
        ("12289, x^8+1", lambda s: s.twist(root=7)),
        ("sntrup653", lambda s: s.by_signs()),
    ],
)
def test_what_is_let_through_is_refuted_by_operands_that_fail_in_c(ring, chain):
    strategy = chain(Strategy(ring, strict=False))
    with pytest.raises(Refuted) as refuted:
        strategy.verify()
    found = refuted.value.counterexample
    assert Kernel(strategy)(found.a, found.b)[found.position] == found.got != found.expected


@pytest.mark.slow
@pytest.mark.parametrize("ring", ["sntrup653", "ntruhps2048509", "6, x^9+2", "2147483647, x^40-3"])
def test_adding_by_signs_multiplies_nothing(ring):
    strategy = Strategy(ring, small=True).by_signs()
    strategy.verify()
    assert strategy.cost()["products"][-1] == 0
    assert_multiplies(Kernel(strategy), strategy.ring, *operands(strategy.ring, True))
    with pytest.raises(NotApplicable, match="can reach 2, as the steps before"):
        Strategy("sntrup653", small=True).embed(654).karatsuba().by_signs()
