"""The cycle model, rule by rule. Expected counts follow from the rules in docs/measurements.md."""

import numpy as np
import pytest

from ringlab.targets.cortex_m4.board import assembled
from ringlab.targets.library import Call

# r0 points to SRAM, r1 to flash, and r2 is 0. Three instructions set that up, and change no timing.
PRELUDE, RETURN = "adr.w r1, 9f; mov.w r2, #0; nop.w", 3
LOAD_TWO = "ldr.w r2,[r0]; ldr.w r3,[r0,#4]"

CASES = {
    "three loads pipeline": ("ldr r2,[r0]; ldr r3,[r0,#4]; ldr r1,[r0,#8]", 4),
    "loads apart do not": ("ldr r2,[r0]; adds r2,#1; ldr r3,[r0,#4]", 5),
    "1: a load": ("ldrb r2,[r0]", 2),
    "1: the loaded register is the next offset": ("ldr r2,[r0]; ldr r3,[r0,r2]", 4),
    "2: ldm": ("ldm r0,{r0-r3}", 5),
    "2: strd and ldrd": ("strd r2,r3,[r0]; ldrd r2,r3,[r0]", 6),
    "2: vldr and vstr": ("vldr s0,[r0]; vstr d0,[r0]", 5),
    "2: vpush and vpop": ("vpush {s0-s3}; nop; vpop {s0-s3}", 11),
    "2, 5: vldm and vmov": ("vldm r0,{s0-s7}; vmov r2,s0; vmov r2,r3,s0,s1", 12),
    "3: a word at 2": ("ldr.w r2,[r0,#2]", 3),
    "3: a word at 1": ("ldr.w r2,[r0,#1]", 4),
    "3: a halfword at 1": ("strh.w r2,[r0,#1]", 2),
    "3: a halfword at 2 and a byte at 1": ("strh r2,[r0,#2]; strb r2,[r0,#1]", 2),
    "4: taken": ("cbz r2,1f; nop; 1: nop", 3),
    "4: not taken": ("cbnz r2,1f; nop; 1: nop", 3),
    "4: a loop": ("movs r2,#3; 1: subs r2,#1; bne 1b", 9),
    "5: a store with a register offset": ("str r3,[r0,r2]", 2),
    "5: not a load": ("ldr r3,[r0,r2]", 2),
    "5: vmov from two registers": ("vmov s0,s1,r2,r3", 2),
    "6: a load after a store": ("str r2,[r0]; ldr r3,[r0,#4]", 4),
    "6: ldrd after a store": ("str r2,[r0]; ldrd r2,r3,[r0]", 5),
    "6: not after strd": ("strd r2,r3,[r0]; ldr r2,[r0]", 5),
    "6, 7: only once": ("str r2,[r0],#4; ldr r3,[r0]", 4),
    "7: a fresh base": ("adds r0,#4; ldr r2,[r0]", 4),
    "7: a fresh offset": ("movs r3,#4; ldr r2,[r0,r3]", 4),
    "7: write-back": ("str r2,[r0],#4; str r2,[r0]", 3),
    "7: not after a comparison": ("cmp r0,#4; ldr r2,[r0]", 3),
    "7: not after a skipped write-back": ("cmp r2,#0; it ne; ldrne r3,[r0],#4; str r2,[r0]", 3),
    "7: SP": ("push {r4-r7}; sub sp,#64; str r2,[sp]; add sp,#64; pop {r4-r7}", 15),
    "8: a store after a load": ("ldr r2,[r0]; str r2,[r0,#4]", 2),
    "8: not through the loaded register": ("ldr r2,[r0]; str r3,[r0,r2]", 4),
    "9: SRAM, then flash": ("ldr r2,[r0]; ldr r3,[r1]", 4),
    "9: flash twice": ("ldr r2,[r1]; ldr r3,[r1]", 3),
    "10: aligned loads": (LOAD_TWO, 3),
    "10: straddling loads": (f"nop; {LOAD_TWO}", 5),
    "10: straddling stores": ("nop; str.w r2,[r0]; str.w r3,[r0,#4]", 4),
    "10: not a load and a store": ("nop; ldr.w r2,[r0]; str.w r3,[r0,#4]", 3),
    "11: bx": ("adr.w r3,1f+1; bx r3; nop; 1: nop", 5),
    "11: pop into pc": ("adr.w r3,1f+1; push {r3}; nop; pop {pc}; nop; 1: nop", 9),
    "12: a straddling target": ("movs r2,#3; 1: subs.w r2,r2,#1; bne 1b", 11),
    "13: it after 16 bits": ("cmp r2,#0; it ne; ldrne r3,[r0]", 2),
    "13: not after 32": ("cmp.w r2,#0; it ne; ldrne r3,[r0]", 3),
    "products": ("smlal r2,r3,r0,r1; smuad r2,r0,r1; smmulr r2,r0,r1; vmul.f32 s0,s0,s0", 4),
    "a division": ("udiv r2,r0,r1", 7),
    "vdiv and vsqrt": ("vdiv.f32 s0,s1,s2; vsqrt.f32 s3,s4", 28),
    "vmla, vnmls, vfma and vfnma": (
        "vmla.f32 s0,s1,s2; vnmls.f32 s3,s1,s2; vfma.f32 s4,s1,s2; vfnma.f32 s5,s1,s2",
        12,
    ),
    "the FPU's rest": ("vadd.f32 s0,s1,s2; vneg.f32 s3,s4; vabs.f32 s5,s4; vcmp.f32 s1,s2", 4),
}


@pytest.fixture(scope="module")
def seen():
    """All the cases in one run of the emulator."""
    symbols = {name: f"f{i}" for i, name in enumerate(CASES)}
    flash = "bx lr; .p2align 2; 9: .word 0"
    board = assembled(
        **{symbols[n]: f"{PRELUDE}; {code}; {flash}" for n, (code, _) in CASES.items()}
    )
    buffers = {symbol: np.zeros(16, np.int32) for symbol in symbols.values()}
    _, report = board.metered([Call(symbol, [symbol]) for symbol in buffers], buffers)
    return dict(zip(CASES, report.calls, strict=True))


@pytest.mark.parametrize("name", CASES)
def test_cycles(seen, name):
    assert seen[name].cycles == 3 + CASES[name][1] + RETURN


def test_floating_point_arithmetic_is_noted_and_a_move_is_not():
    board = assembled(adds="vadd.f32 s0,s1,s2", moves="vmov s0,s1; vmov r2,s0; vmov.f32 s1,#1.0")
    calls = [Call("adds", "c"), Call("moves", "c")]
    costs = board.observe(calls, {"c": np.zeros(16, np.int32)}).costs
    assert ["Floating-point" in cost.error for cost in costs] == [True, False]


def test_instructions_stack_and_divisions(seen):
    assert seen["4: a loop"].instructions == 3 + 7 + 1
    assert seen["13: it after 16 bits"].instructions == 3 + 3 + 1
    assert (seen["7: SP"].stack, seen["2: vpush and vpop"].stack, seen["2: ldm"].stack) == (
        80,
        16,
        0,
    )
    assert [name for name, call in seen.items() if call.divisions] == ["a division"]
