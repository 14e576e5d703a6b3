"""A profile accounts for every cycle, and the cycle model's exercises agree with the meter."""

import pytest

from ringlab import InputError, Kernel
from ringlab.course import exercise
from ringlab.course.profile import STALLS, Profile, profile
from ringlab.course.stepper import cycles
from ringlab.targets.cortex_m4.board import assembled
from support.cortex_m4 import called

NESTED = """
    movs r3, #2
1:  movs r2, #5
2:  ldr.w r12, [r1]; mul r12, r12, r12; bic r12, #1; str.w r12, [r0]; subs r2, #1; bne 2b
    subs r3, #1; bne 1b
3:  adds r3, #1; cmp r3, #3; bls 3b
"""


def test_the_hottest_inner_loop_and_its_kinds():
    board = assembled(f=NESTED)
    loop = Profile.of(board.elf, called(board)).hottest_loop()
    assert loop.table()["executions"] == [10] * 6
    assert loop.table()["instruction"][0] == "ldr.w r12, [r1]"
    once = dict.fromkeys(["single load", STALLS, "multiplication", "single store"], 10)
    assert loop.by_kind() == once | {"other arithmetic": 20, "branch": 18}
    with pytest.raises(InputError, match="no loop"):
        loop[:3].hottest_loop()


@pytest.mark.slow
def test_a_kernel_s_profile_adds_up_to_its_measurement():
    kernel = Kernel.named("sntrup761", "good-1536", "cortex-m4", small=True)
    whole, measured = profile(kernel), kernel.measure()
    assert whole.by_function() == measured.functions
    assert sum(whole.by_kind().values()) == whole.cycles == measured.cycles
    assert sum(line.executions for line in whole) == measured.instructions
    with pytest.raises(InputError, match=r"These did: .*polymul_multiply"):
        whole.function("multiply")


def test_the_host_has_no_profile():
    with pytest.raises(InputError, match="only cortex-m4"):
        profile(Kernel.named("kyber768"))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_exercises_agree_with_the_meter(seed):
    count = exercise("cycle_model.count", seed)
    assert cycles("\n".join(count.lines), p=[0] * 10, x=0, y=0, z=0) == count.solution

    loop = exercise("cycle_model.loop", seed)
    code = "nop.n; 1:" + "mul r8, r8, r8;" * loop.body + "subs.w n, #1; bne.w 1b"
    assert cycles(code, n=loop.rounds) == 1 + loop.solution

    schedule = exercise("cycle_model.schedule", seed)
    registers = {"p": [0] * 24, "c": [0] * 24, "w": 0} | {f"x{i}": 0 for i in range(6)}
    best = "\n".join(schedule.lines[i] for i in schedule.solution)
    assert cycles(best, **registers) == len(schedule.lines) + 1
