"""Bytes that the tables must refuse, although the disassembler gives them a plain text."""

import random
from contextlib import suppress

import pytest

from ringlab.instructions import MACHINES
from ringlab.instructions.disassembler import disassembled
from ringlab.instructions.flags import Flags
from ringlab.instructions.memory import Memory, Region
from ringlab.instructions.stops import Dependence, Stop
from ringlab.symbolic.circuit import Circuit
from ringlab.symbolic.values import unknown
from ringlab.symbolic.words import Word

CODE, DATA = 0x1000, range(0x2000, 0x4000)


def machine_with(name, code):
    """Every register points to the middle of the data, and every flag is set."""
    text = Region("code", range(CODE, CODE + len(code)), data=code, executable=True)
    machine = MACHINES[name](Memory(Circuit(), [text, Region("data", DATA, writable=True)]))
    for register in machine.widths:
        machine.set_known(register, 0x3000)
    machine.pc, machine.flags = CODE, Flags(*[lambda: 1] * 4)
    return machine


def run(machine, size):
    while CODE <= machine.pc < CODE + size:
        machine.step()


@pytest.mark.parametrize(
    ("name", "code", "text", "reason"),
    [
        ("ARM", "21eae290", "bic.w r0, r1, r2, asr #7", "unpredictable"),
        ("ARM", "ccf75503", "ubfx r3, ip, #1, #0x16", "unpredictable"),
        ("ARM", "91fa86f0", "rev.w r0, r7", "unpredictable"),
        ("ARM", "68f30f41", "bfi r1, r8, #0xf, #1", "unpredictable"),
        ("ARM", "47fad1f0", "sxtab r0, r7, r1, ror #8", "unpredictable"),
        ("ARM", "01f00012", "and r2, r1, #0", "unpredictable"),
        ("ARM", "b5ec000b", "vldmia r5!, {d0}", "unpredictable"),
        ("ARM", "01fb0ad4", "mla r4, r1, sl, sp", "unpredictable"),
        ("ARM", "0ff54f30", "add.w r0, pc, #0x33c00", "unpredictable"),
        ("ARM", "dde80ef0", "tbb [sp, lr]", "unpredictable"),
        ("ARM", "55f8035b", "ldr r5, [r5], #3", "unpredictable"),
        ("ARM", "d5ed001b", "vldr d17, [r5]", "does not follow"),
        ("ARM", "01300dc8", "adds r0, #1", "misaligned"),
        ("AArch64", "2040e01e", "fmov h0, h1", "half-precision"),
        ("AArch64", "2000429b", "smulh x0, x1, x2", "unpredictable"),
        ("AArch64", "005c00f8", "str x0, [x0, #5]!", "unpredictable"),
        ("AArch64", "2084426e", "sqrdmlah v0.8h, v1.8h, v2.8h", "not in the table"),
        ("x64", "66686487", "push 0x8764", "prefixes"),
        ("x64", "66c9", "leave", "prefixes"),
        ("x64", "660fcf", "bswap di", "prefixes"),
        ("x64", "f2a5", "movsd dword ptr [rdi], dword ptr [rsi]", "prefixes"),
        ("x64", "f32e660f70c060", "pshufd xmm0, xmm0, 0x60", "prefixes"),
        ("x64", "66480f12c1", "movhlps xmm0, xmm1", "prefixes"),
        ("x64", "66c5f972f2c8", "vpslld xmm0, xmm2, 0xc8", "prefixes"),
        ("x64", "62f17528fec2", "vpaddd ymm0, ymm1, ymm2", "prefixes"),
        ("x64", "660ffd4602", "paddw xmm0, xmmword ptr [rsi + 2]", "misaligned"),
        ("x64", "c5fd6f4610", "vmovdqa ymm0, ymmword ptr [rsi + 0x10]", "misaligned"),
        ("x64", "0fafc10f90c0", "imul eax, ecx", "reads a flag"),
    ],
)
def test_a_refusal(name, code, text, reason):
    code = bytes.fromhex(code)
    assert " ".join(disassembled(name, code, CODE)[1:]).strip() == text
    with pytest.raises(Stop, match=reason):
        run(machine_with(name, code), len(code))


@pytest.mark.parametrize(
    "instruction",
    ["0868", "0860", "82b0", "00e0", "b0fbf1f0"],
    ids=["ldr", "str", "sp", "b", "udiv"],
)
def test_the_operands_may_not_decide_whether_a_timed_instruction_runs(instruction):
    code = bytes.fromhex("0028" + "08bf" + instruction)  # cmp r0, #0; it eq
    run(machine_with("ARM", code), len(code))
    machine = machine_with("ARM", code)
    machine.registers["r0"] = Word.of(unknown(machine.memory.circuit, 0, 1), 32)
    with pytest.raises(Dependence):
        run(machine, len(code))


@pytest.mark.slow
@pytest.mark.parametrize("name", MACHINES)
def test_random_bytes_raise_nothing_but_a_stop(name):
    rng, accepted = random.Random(0), 0
    for _ in range(600):
        machine = machine_with(name, rng.randbytes(15))
        with suppress(Stop):
            machine.step()
            accepted += 1
    assert accepted > 50
