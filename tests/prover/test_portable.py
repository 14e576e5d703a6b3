"""Portable C, as each target's compiler leaves it, is proved for one chain of each trick."""

import pytest

from ringlab import Kernel, Scheme, Strategy, Workload
from support.proofs import PROVED_TARGETS

KARATSUBA = Scheme.of("own", [[1, 0], [1, 1], [0, 1]], [[1, 0, 0], [-1, 1, -1], [0, 0, 1]])
MATRIX = Workload(a=9, b=2, b_weight=3, shape=(2, 2))
CHAINS = {
    "schoolbook": lambda: Strategy("4591, x^11-x-1"),
    "lift": lambda: Strategy("3329, x^8+1", small=True).lift(65537).cooley_tukey(2, 2),
    "lift to two primes": lambda: (
        Strategy("4591, x^7-x-1").lift(12289, 40961).embed("x^16-1").cooley_tukey(2, 3)
    ),
    "lift from a power of two": lambda: (
        Strategy("8192, x^8+1", MATRIX).lift(769).cooley_tukey(2, 2)
    ),
    "embed": lambda: Strategy("3329, x^7-x-1").embed("x^16-1").cooley_tukey(2, 2),
    "split": lambda: Strategy("4591, x^6-1").split("x^2-1", "x^4+x^2+1"),
    "cooley_tukey": lambda: Strategy("3329, x^32+1").cooley_tukey(2, 4),
    "cooley_tukey, 32 bits": lambda: Strategy("8380417, x^16+1").cooley_tukey(2, 4),
    "gentleman_sande": lambda: Strategy("3329, x^32+1").gentleman_sande(2, 4),
    "good_thomas": lambda: Strategy("7681, x^12-1").good_thomas(3, 4).cooley_tukey(2, 2),
    "cut": lambda: Strategy("4591, x^12-1").cut(4).cooley_tukey(3),
    "rotate": lambda: Strategy("4591, x^5-x-1").embed("x^9-1").rotate(2).cooley_tukey(3),
    "twist": lambda: Strategy("3329, x^8+1").twist(1).cooley_tukey(2, 2),
    "split_trinomial": lambda: Strategy("3457, x^12-x^6+1").split_trinomial(),
    "rader": lambda: Strategy("4591, x^10-1").rader(5),
    "truncated_rader": lambda: Strategy("4591, x^8+x^6+x^4+x^2+1").truncated_rader(5),
    "good_rader": lambda: Strategy("4591, x^8+x^6+x^4+x^2+1").good_rader(5, 2),
    "bruun": lambda: Strategy("4591, x^16+1").bruun(2),
    "schoenhage": lambda: Strategy("4591, x^8-1").schoenhage(2).symbolic_fft(2),
    "nussbaumer": lambda: Strategy("4591, x^8+1").nussbaumer(2).symbolic_fft(1),
    "karatsuba": lambda: Strategy("4591, x^12-x-1").embed().karatsuba(2, 2),
    "toom": lambda: Strategy("2048, x^12-1").embed().toom(4),
    "toom, odd q": lambda: Strategy("4591, x^12-x-1").embed().toom(3),
    "scheme": lambda: Strategy("6000, x^8+1").embed().scheme(KARATSUBA),
    "toeplitz": lambda: Strategy("2048, x^11-1").toeplitz(12).toom(3),
    "by_signs": lambda: Strategy("4591, x^11-x-1", small=True).by_signs(),
    "separate": lambda: Strategy("3329, x^8-1").cooley_tukey(2, 2).separate(lambda k: k % 2),
}


@pytest.mark.slow
@pytest.mark.parametrize("target", PROVED_TARGETS)
@pytest.mark.parametrize("trick", CHAINS)
def test_each_trick_is_proved(trick, target):
    kernel = Kernel(CHAINS[trick]().schedule(design="portable"), target)
    assert not kernel.tuned
    proof = kernel.prove()
    assert proof.status == "proved", proof.reason
