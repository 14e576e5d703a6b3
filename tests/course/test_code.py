"""Listings are whole definitions, and the kernels that a chapter compares are what it says."""

import numpy as np
import pytest

from ringlab import InputError, Kernel
from ringlab.course import edited, listing, variants
from ringlab.course.emulator import untuned
from ringlab.rings.samples import extreme_operands, random_operands

NTT = Kernel.named("kyber768", "ntt").strategy
KYBER = Kernel(NTT.schedule(design="portable"))
NO_REDUCTIONS = r"= barrett16_3329\((\w+)\);", r"= \1;"


@pytest.mark.parametrize("name", ["zeta_6", "cooley_tukey_128", "mont16_3329", "barrett16"])
def test_a_listing_is_one_whole_definition(name):
    text = listing(KYBER, name).text
    assert name in text
    assert text.count("static") == 1
    assert text.count("{") == text.count("}") > 0


def test_an_untuned_kernel_is_portable_c_on_a_target_that_has_assembly():
    kernel = untuned(NTT, "cortex-m4")
    assert (kernel.target, kernel.tuned) == ("cortex-m4", False)
    assert "cooley_tukey_128" in listing(kernel, "cooley_tukey_128").text


def test_a_name_or_a_pattern_that_is_not_there_is_refused():
    with pytest.raises(InputError, match="defines no zeta"):
        listing(KYBER, "zeta")
    with pytest.raises(InputError, match="changes nothing"):
        edited(KYBER, "no such text", "")


@pytest.mark.slow
def test_an_edit_that_would_never_run_is_refused():
    # Only AVX2 code has a fallback. Elsewhere the pattern finds no C at all.
    with pytest.raises(InputError, match=r"falls back on|changes nothing"):
        edited(Kernel(NTT), *NO_REDUCTIONS)


@pytest.mark.slow
@pytest.mark.parametrize("constant", [False, True])
def test_the_dividing_variant_gives_the_same_products(constant):
    other = variants.dividing(KYBER, constant)
    constants = np.arange(-1664, 1665)[:, None], np.ones((3329, 1), int)
    ring = KYBER.ring
    for a, b in random_operands(ring, False, 200), extreme_operands(ring, False), constants:
        assert np.array_equal(other(a, b), KYBER(a, b))


@pytest.mark.slow
def test_an_edit_takes_effect_and_leaves_the_original_alone():
    assert edited(KYBER, *NO_REDUCTIONS)([1731], [1])[0] % 3329 != 1731
    assert KYBER([1731], [1])[0] % 3329 == 1731
