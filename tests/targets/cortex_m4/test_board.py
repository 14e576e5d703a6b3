"""The board checks every call of a kernel for what it must leave alone."""

import numpy as np
import pytest

from ringlab import Fault, InputError
from ringlab.targets.cortex_m4 import CortexM4, costs
from ringlab.targets.cortex_m4.board import assembled
from ringlab.targets.library import Call
from support.cortex_m4 import called, traces

BROKEN = {
    "movs r4,#0": "must restore r4,",
    "mov r11,r10; vmov s31,r0": "must restore r11, s31,",
    "sub sp,#8": "must restore sp,",
    "str r2,[r0,#64]": "outside its output, 64 bytes from its start",
    "str r2,[r0,#-4]": "outside its output, -4 bytes",
    "str r2,[r0,#62]": "outside its output, 65 bytes",
    "str r2,[r0]; strb r2,[r1,#5]": "outside its output, in argument 2",
    "str r2,[sp,#4]": "outside its output|memory that is not there",
    "adr r3,1f; str r2,[r3]; bx lr; .p2align 2; 1: .word 0": "outside its output",
    "udf #0": "an undefined instruction, at `udf #0`",
    "mov r3,#0xA0000000; ldr r2,[r3]": r"not there \(address 0xa0000000\), at `ldr r2, \[r3\]`",
    "adds r0,#2; ldrd r2,r3,[r0]": r"an unaligned access \(address 0x\w+2\), at `ldrd",
    "bic r3,lr,#1; bx r3": "not marked as Thumb",
    "bkpt #1": "a breakpoint",
    "ldr r1,=0x20026; movs r0,#0x18; bkpt 0xAB": "ended the program",
}


@pytest.fixture(scope="module")
def broken():
    return assembled(**{f"f{i}": code for i, code in enumerate(BROKEN)})


@pytest.mark.slow
@pytest.mark.parametrize("code", BROKEN)
def test_a_fault_names_its_cause(broken, code):
    with pytest.raises(Fault, match=BROKEN[code]):
        called(broken, f"f{list(BROKEN).index(code)}")


def test_scratch_registers_the_output_and_its_own_stack_are_free():
    code = "mov r12,#0; vmov s15,r0; str r2,[r0]; str r2,[r0,#60]; push {r4}; movs r4,#0; pop {r4}"
    assert called(assembled(f=code)).calls[0].stack == 4


@pytest.mark.slow
def test_a_hang_says_where():
    with pytest.raises(Fault, match=r"did not end within 2 seconds, at `b .*\(f\+0x2\)"):
        called(assembled(2, f="nop; 1: b 1b"))


def test_a_call_may_have_no_output_and_at_most_four_buffers():
    board, buffers = assembled(f="str r1,[r0]"), {"a": np.zeros(4, np.int32)}
    with pytest.raises(Fault, match="outside its output, in argument 1"):
        board.run([Call("f", "a", outputs=0)], buffers)
    with pytest.raises(InputError, match="5 buffers; the most is 4"):
        board.run([Call("f", "aaaaa")], buffers)


def test_a_missing_function():
    with pytest.raises(InputError, match=r"no function named 'polymul'\. Did you mean polymull"):
        called(assembled(polymull=""), "polymul")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "leaks"),
    [
        ("ldrh r3,[r2]; ldrh r2,[r1]; muls r3,r2; strh r3,[r0]", False),
        ("ldrh r3,[r2]; cbz r3,1f; strh r3,[r0]; 1:", True),
        ("ldrh r3,[r2]; cmp r3,#0; ite eq; strheq r3,[r0]; strhne r3,[r0,#2]", True),
        ("ldrh r3,[r2]; ldrb r3,[r1,r3]", True),
    ],
    ids=["constant", "a branch", "a conditional store", "an index"],
)
def test_the_trace_tells_a_leaky_kernel(code, leaks):
    secrets = np.array([[0, 0], [1, 0]], np.int16)
    found = traces(assembled(polymul=code), secrets, secrets)
    assert len({call.trace for call in found}) == 1 + leaks


def test_a_skipped_call_does_not_hide_the_later_stages():
    code = "push {r4,lr}; cmp r0,r0; it ne; blxne r1; bl first; bl second; pop {r4,pc}"
    board = assembled(first="nop", second="nop; nop", f=code)
    stages = costs.measurement(board.elf, called(board), "", "").stages
    assert (stages["first"], stages["second"]) == (4, 5)


def test_a_kernel_may_call_memcpy_and_memset():
    text = """
        void *memcpy(void *, const void *, unsigned), *memset(void *, int, unsigned);
        void polymul(short *c, const short *a, const short *b) {
          memset(c, 0, 6);
          memcpy(c + 1, a, (unsigned)b[0]);
        }"""
    a, b = np.array([[[7, 8, 9]] * 2, [[4, 0, 0], [0, 0, 0]]], np.int16)
    assert CortexM4({"copy.c": text}).multiply(a, b).tolist() == [[0, 7, 8], [0, 0, 0]]
