"""The helpers that draw a student's numbers and solve their questions."""

from random import Random

from ringlab.course import numbers


def test_primes_include_the_low_end_and_not_the_high_one():
    assert numbers.primes(11, 23) == [11, 13, 17, 19]
    assert numbers.primes(0, 100, step=16) == [17, 97]
    assert numbers.primes(12, 60, step=8, residue=3) == [19, 43, 59]


def test_every_generator_is_drawn_and_nothing_else():
    assert {numbers.random_generator(Random(seed), 11) for seed in range(50)} == {2, 6, 7, 8}


def test_small_cases_by_hand():
    assert numbers.reversed_bits(0b0011, 4) == 0b1100
    assert [numbers.two_adic_valuation(n) for n in (7, 40, -40)] == [0, 3, 3]
    assert numbers.crt([2, 3, -5], [3, 5, 7]) == 23
