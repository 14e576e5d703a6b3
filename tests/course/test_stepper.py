"""The stepper shows what the real instructions do."""

import pytest

from ringlab.course.stepper import Flash, batch, compare, cycles, pack, step, unpack
from ringlab.errors import Fault, InputError

BARRETT = "smmulr t, a, v  @ the quotient\nmls a, t, q, a"
Q, V = 4591, 935519


def test_each_line_shows_what_it_changed():
    steps = step(BARRETT, a=-(10**9), v=V, q=Q, t=0)
    t = (-(10**9) * V + 2**31) >> 32
    assert steps["changes"] == [f"t = {t}", f"a = {-(10**9) - t * Q}"]
    assert (steps.final["a"], steps.cycles) == (-(10**9) - t * Q, 2)


def test_halves_wrap_apart():
    steps = step("sadd16 a, a, b", halves="a", a=pack(32767, 2), b=pack(1, -4))
    assert steps["changes"] == ["a = (-32768, -2)"]
    assert unpack(steps.final["a"]) == (-32768, -2)


def test_flags_and_it_blocks_survive_the_recording():
    steps = step("adds a, a, a; adc r0, r0, #0; ite cs; movcs b, #7; movcc b, #9", a=2**31, b=0)
    assert steps["changes"] == ["a = 0", "r0 = 1", "b = 7"]


def test_all_fourteen_registers_are_free():
    given = {f"x{i}": i for i in range(14)}
    assert step("add x13, x12, x11", **given).final == given | {"x13": 23}
    with pytest.raises(InputError, match="only 14"):
        step("nop", y=0, **given)


def test_memory_and_the_cycles_of_each_line():
    code = "ldr x, [p]; ldr y, [p, #4]; ldr z, [w]; str z, [p]; ldr x, [p]"
    steps = step(code, p=[5, -6], w=Flash([7]), x=0, y=0, z=0)
    assert steps["changes"] == ["x = 5", "y = -6", "z = 7", "", "x = 7"]
    assert steps["modelled cycles"] == [2, 1, 2, 0, 3]


def test_a_batch_longer_than_one_run():
    inputs = range(-(2**31), 2**31, 60001)
    expected = [a - ((a * V + 2**31) >> 32) * Q for a in inputs]
    assert batch(BARRETT, a=inputs, v=V, q=Q, t=0)["a"] == expected


def test_a_loop():
    loop = "1: subs b, #1; bne 1b"
    assert cycles(loop, b=3) == 8
    rivals = compare({"counted": loop, "at once": "movs b, #0"}, b=3)
    assert (rivals["instructions"], rivals["modelled cycles"]) == ([6, 1], [8, 1])


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lambda: step("mull a, a", a=1), "bad instruction `mull r0,r0'"),
        (lambda: step("add a, a, t", a=1), "needs a starting value"),
        (lambda: step("nop", a=2**32), "fits in 32 bits"),
        (lambda: step("nop", halves="b", a=0), "no register"),
        (lambda: step("1: subs a, #1; bne 1b", a=2), "straight-line"),
        (lambda: batch("nop", a=[1], b=[1, 2]), "differ in length"),
    ],
)
def test_refusals(run, message):
    with pytest.raises(InputError, match=message):
        run()


def test_a_fault_is_named():
    with pytest.raises(Fault, match="unaligned"):
        cycles("adds p, #2; ldrd x, y, [p]", p=[0] * 4, x=0, y=0)
