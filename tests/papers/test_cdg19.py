"""CDG19's tables, by the paper's own arithmetic, and its division on the simulator."""

from collections import Counter

import pytest

from ringlab import InputError, Ring
from ringlab.course.division import remainders
from ringlab.kernels import stored
from ringlab.papers import cdg19, published
from ringlab.strategies.named.cdg19 import PRODUCT_FORM


def numbers(table, **wanted):
    return [value.number for value in published("CDG19", table, **wanted)]


def test_all_three_tables_are_whole():
    assert [len(numbers(table)) for table in (1, 2, 3)] == [30, 12, 16]


@pytest.mark.slow
def test_table_1_is_the_librarys_division_on_every_input():
    table = {int(value.row): value.number for value in published("CDG19", 1, column="Frequ.")}
    assert numbers(1, column="%") == [round(100 * n / 2**16, 3) for n in table.values()]
    cycles = remainders("attiny45", "-O2", function="__udivmodhi4").cycles
    assert Counter(cycles) == table
    assert cycles == [193 + (x // 3).bit_count() for x in range(2**16)]


@pytest.mark.slow
def test_optimising_for_size_brings_the_division_back():
    fast, short = (remainders("atmega1284", flag) for flag in ("-O2", "-Os"))
    assert (len(set(fast.cycles)), len(set(short.cycles))) == (1, 15)
    assert short.routines == ["__udivmodhi4"]
    with pytest.raises(InputError, match="no function named '__udivmodhi4'"):
        remainders("atmega1284", "-O2", function="__udivmodhi4")


def test_tables_2_and_3_give_the_ratios_in_the_text():
    dense, sparse, modulo_3, encaps, decaps, decaps_sparse = numbers(2, column="Time")
    assert round(dense / sparse, 2) == 7.56
    assert round(100 * (2 * dense + modulo_3) / decaps) == 80
    assert round(100 * (1 - decaps_sparse / decaps)) == 31
    assert numbers(3, work="CDG19") == [encaps, decaps]
    reference = numbers(3, row="Kannwischer et al [16], NTRU Prime")
    assert [round(reference[0] / encaps, 1), round(reference[1] / decaps, 1)] == [6.7, 10.7]


def test_each_kernel_stands_against_its_own_row():
    rows = {
        ("karatsuba", "sntrup653"): 5_604_929,
        ("four-russians", "sntrup653"): 5_604_929,
        ("product-form", "sntrup653"): 740_980,
        ("karatsuba", "3, x^653-x-1"): 1_277_675,
    }
    ours = [stored.find(name, Ring(ring), "avr", True) for name, ring in rows]
    assert cdg19.comparison(ours)["published cycles"] == list(rows.values())
    assert [match.choice.variant for match in cdg19.kem_matches()] == [
        *["speed"] * 2,
        "product-form",
    ]


def test_the_weights_of_product_form():
    assert list(PRODUCT_FORM.weights.values()) == [(18, 16, 8), (18, 16, 8), (18, 18, 8)]
