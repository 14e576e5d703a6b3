"""Faults that people in this field report, one test for each kind."""

import subprocess
import sys

import numpy as np
import pytest
from sage.all import QQ, ZZ, Integer, polygen

from ringlab import Barrett, Fault, InputError, Kernel, Montgomery, NotApplicable, Ring, Strategy
from ringlab.arithmetic.modular import powers
from ringlab.kernels.portable import portable
from ringlab.rings.samples import random_operands
from ringlab.targets.cortex_m4 import measure_elf
from ringlab.targets.cortex_m4.board import assembled
from support.cortex_m4 import called
from support.foreign import program
from support.oracle import assert_multiplies, operands


@pytest.fixture(scope="module")
def kyber():
    return Kernel.named("kyber768", "ntt")


@pytest.mark.slow
@pytest.mark.parametrize("target", ["host", "cortex-m4"])
def test_values_are_centred_on_entering_and_leaving_an_auxiliary_prime(target):
    kernel = Kernel.named("sntrup761", "good-1536", target, small=True)
    assert kernel([-1], [1]) == kernel([4590], [1]) == kernel([1], [4590]) == [-1] + [0] * 760
    with pytest.raises(InputError, match="must be ternary"):
        kernel([2295] * 761, [2295] * 761)
    with pytest.raises(NotApplicable, match="take a larger one"):
        Strategy("sntrup761").lift(6984193)


def test_a_documented_range_is_wrong_at_an_endpoint():
    q = 8380417
    montgomery = Montgomery(q, 32)
    assert montgomery(q << 31) == montgomery.range(-q << 31, q << 31)[1] == q
    assert montgomery.range(-q << 31, (q << 31) - 1)[1] < q


def test_a_reduction_returns_q_for_0(kyber):
    barrett = Barrett(3329, shift=26, multiplier=20159, rounding=False)
    inputs = [a for a in range(-(2**15), 2**15) if barrett(a) == 3329]
    assert (len(inputs), -3329 in inputs, barrett.range()) == (9, True, (0, 3329))
    assert kyber(inputs, [1]) == [0] * 256
    # (x^128 + 1729)(x^128 − 1729) is zero, although neither factor is.
    assert kyber([1729, *[0] * 127, 1], [-1729, *[0] * 127, 1]) == [0] * 256


def test_saved_floating_point_registers_are_not_restored():
    board = assembled(f="vmov s16, r0", scratch="vmov s0, r0")
    with pytest.raises(Fault, match="must restore s16,"):
        called(board)
    assert len(called(board, "scratch").calls) == 1


def test_a_multi_word_load_from_a_table_aligned_to_two_bytes():
    code = "ldr r2,=1f; ldm r2,{{r2,r3}}; bx lr; .p2align 2; {}; 1: .short 1,2,3,4"
    board = assembled(f=code.format(".short 0"), aligned=code.format(""))
    with pytest.raises(Fault, match=r"an unaligned access.* at `ldm r2, \{r2, r3\}`.*\(f\+0x2\)"):
        called(board)
    assert len(called(board, "aligned").calls) == 1


def test_a_secret_is_divided_at_some_optimisation_levels_only():
    text = """
        __attribute__((noipa)) unsigned compress(unsigned a) { return a / 3329; }
        int main(void) { return compress(1); }"""
    assert "division" in measure_elf(program(text, "-Os"), "compress").error
    assert "division" not in measure_elf(program(text, "-O2"), "compress").error


def test_a_root_of_the_wrong_order():
    with pytest.raises(NotApplicable, match="7 has order 2048 mod 12289, not 1024; 49 would do"):
        Strategy("newhope512").cooley_tukey(2, 9, root=7)
    right = Strategy("newhope512").cooley_tukey(2, 9, root=49)
    assert_multiplies(right.multiply, right.ring, *operands(right.ring, False))


def test_the_inverse_transform_does_not_return_the_input(kyber):
    assert [Montgomery(3329).form(value) % 3329 for value in (1, 2, 3)] == [2285, 1241, 197]
    assert kyber([1, 2, 3], [1])[:4] == [1, 2, 3, 0]


def test_a_twiddle_table_can_be_derived_in_each_layout(kyber):
    reverse = [int(f"{i:07b}"[::-1], 2) for i in range(128)]
    assert (powers(17, np.arange(4), 3329) % 3329).tolist() == [1, 17, 289, 1584]
    table = powers(17, np.array(reverse), 3329) % 3329
    assert table[:4].tolist() == [1, 1729, 2580, 3289]
    stored = list(map(Montgomery(3329).form, table))
    assert stored[:4] == [-1044, -758, -359, -1517]
    # The last layer of our own C uses the second half of that table.
    assert ", ".join(map(str, stored[64:])) in " ".join(
        portable(kyber.strategy).files["parts.c"].split()
    )


def test_emulated_cycle_counts_repeat_even_on_a_busy_host():
    kernel = Kernel.named("kyber768", "ntt", "cortex-m4")
    first, second = kernel.measure(), kernel.measure()
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            third = kernel.measure()
        finally:
            busy.kill()
    assert first == second == third
    assert first.cycles > 0
    assert "cycles (modelled)" in repr(first)


def test_static_buffers_do_not_escape_the_memory_figures():
    static, local = (measure_elf(program("work.c"), f"{x}_buffers") for x in ("static", "local"))
    assert (static.static, local.static) == (12288, 0)
    assert static.stack < 64
    assert 12288 <= local.stack < 12288 + 64


def test_figures_come_with_their_conditions():
    # test_papers.py puts two clocks side by side.
    shown = repr(Kernel.named("kyber768", "ntt", "cortex-m4").measure())
    for words in "no wait states", "QEMU", "arm-none-eabi-gcc", "-O2", "the model's error":
        assert words in shown


@pytest.mark.slow
def test_sage_numbers_work_with_no_casts():
    def made(n):
        ring = Ring(n(17), [n(1), n(0), n(0), n(0), n(1)])
        strategy = Strategy(ring).embed(n(4)).lift(n(7681)).embed(polygen(ZZ) ** 12 - 1)
        strategy = strategy.good_thomas(n(3), n(4)).cooley_tukey(n(2), n(1), n(-1))
        return (
            Kernel(strategy).files,
            Kernel(strategy)([n(3), n(4)], [n(5)]),
            strategy.bounds(n(32)).rows,
            random_operands(ring, False, n(2), n(7))[0].tolist(),
            Barrett(n(3329), n(16), shift=n(26)).range(n(0), n(9999)),
            Montgomery(n(3329), n(16))(n(12345)),
        )

    assert made(Integer) == made(int)
    with pytest.raises(InputError, match="q must be an integer, not '7/2'"):
        Ring(QQ(7) / 2, "x^2+1")


def test_16_bit_arrays_do_not_overflow():
    kernel, constant = Kernel.named("sntrup761", "general"), np.array([2295], np.int16)
    assert kernel(constant, constant)[0] == 1148
    assert (
        kernel([40000], [1])[0] == kernel(np.array([40000], np.uint16), [1])[0] == 40000 - 9 * 4591
    )
