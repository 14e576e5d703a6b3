"""Reading the compiler's assembly, and the pictures that chapter 37 makes of it."""

import pytest

from ringlab import InputError, Kernel, Strategy
from ringlab.course.assembly import Assembly, comments, function, loop, pressure
from ringlab.figures.compiler import live_registers, pass_groups

FIRST = "polymul_forward_a_1"


def kernel(target="cortex-m4", **choices):
    return Kernel(Strategy("3329, x^64+1").cooley_tukey(2, layers=4).schedule(**choices), target)


def test_a_value_is_live_from_its_writing_to_its_last_reading():
    body = [
        "ldr.w r2, [r0]",
        "ldr.w r3, [r0, #4]",
        "mul r2, r2, r1",
        "add.w r2, r2, r3",
        "str.w r2, [r0]",
        "cmp.w r0, lr",
        "bne.w 1b",
    ]
    # The next turn needs r0, r1 and lr again, so those are live throughout.
    assert pressure(Assembly(body)) == ([3, 4, 5, 5, 4, 3, 3], [0] * 7, [])


@pytest.mark.parametrize(
    ("save", "restore"),
    [("vmov s4, r2", "vmov r3, s4"), ("str.w r2, [sp, #8]", "ldr.w r3, [sp, #8]")],
)
def test_a_spilled_value_waits_but_a_constant_does_not(save, restore):
    body = ["ldr.w r2, [r0]", save, "vmov r2, s1", restore, "mul r2, r2, r3", "str.w r2, [r0]"]
    assert pressure(Assembly(body)) == ([1, 2, 1, 2, 3, 2], [0, 0, 1, 1, 0, 0], [1])


def test_a_long_product_has_two_results():
    body = ["smull r2, r3, r0, r0", "smlal r2, r3, r0, r0", "str.w r3, [r0]"]
    assert pressure(Assembly(body)).live == [1, 3, 2]


@pytest.mark.slow
def test_four_merged_layers_spill_and_two_do_not():
    two, four = (loop(kernel(merge=merge, unroll=1), FIRST) for merge in ([2, 2], [4]))
    assert (len(two.starting("str")), len(four.starting("str"))) == (4, 16)
    assert not pressure(two).spills
    assert pressure(four).spills
    assert max(pressure(four).live) == 14


@pytest.mark.slow
def test_neon_has_functions_and_comments_but_no_core_registers():
    neon = kernel("cortex-a72", merge=[2, 2])
    assert "layer 2" in repr(comments(neon, FIRST))
    assert "layer 3" not in repr(comments(neon, FIRST))
    assert list(function(neon, FIRST))[-1] == "ret"
    with pytest.raises(InputError, match="no register of the Cortex-M4"):
        pressure(function(neon, FIRST))


def test_portable_c_has_no_assembly():
    with pytest.raises(InputError, match="no assembly function"):
        loop(kernel(design="portable"), FIRST)


def test_the_pictures_say_what_they_show():
    assert "2 groups, and the first has the vectors [0, 2]" in (
        pass_groups({"layer 1": [[0, 2], [1, 3]]}).alt
    )
    alt = live_registers("live", "A loop", [3, 5, 4], [0, 0, 1], [1]).alt
    assert "3 instructions. At most 5 of 14 are in use, and 1 values are spilled" in alt
