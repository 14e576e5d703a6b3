"""The Cortex-A72: its model, the checks on our kernels, and anybody's Linux program."""

from functools import cache

import numpy as np
import pytest

from ringlab import Fault, InputError, Kernel
from ringlab.targets import cache as kernel_cache
from ringlab.targets import metering, qemu
from ringlab.targets.cortex_a72 import CortexA72, measure_elf
from ringlab.targets.cortex_a72.board import assembled
from ringlab.targets.cortex_a72.costs import profile
from ringlab.targets.library import Call
from ringlab.targets.tools import AARCH64_CC, CC, QEMU_AARCH64
from support.paths import PROGRAMS

BARRETT = "sqrdmulh v1.8h,v0.8h,v2.8h; mul v0.8h,v0.8h,v3.8h; mls v0.8h,v1.8h,v4.8h"
# Outputs of the calibrated model, for 100 of each body and a ret.
CALIBRATED = {
    "add v0.8h,v1.8h,v2.8h": 70,
    "add v0.4h,v1.4h,v2.4h": 53,
    "add v0.8h,v0.8h,v2.8h": 301,
    "mul v0.8h,v1.8h,v2.8h": 204,
    "mul v0.8h,v0.8h,v2.8h": 501,
    "mla v0.8h,v1.8h,v2.h[3]": 204,
    "smlal v0.4s,v1.4h,v2.4h": 104,
    BARRETT: 1001,
    "str q0,[x0]": 201,
    "ldr q0,[x0]; add v1.8h,v0.8h,v0.8h; str q1,[x0,#16]": 247,
    "ldr q0,[x0]; add v1.8h,v0.8h,v0.8h; str q1,[x0]": 1001,
}
# Worked out from the model's table. A chain starts in cycle 1, and takes 100 latencies.
CHAINS = {
    "add x1,x1,x2": 1,
    "add x1,x1,x2,lsl #3": 2,
    "add x1,x1,w2,sxtw": 2,
    "bfi x1,x2,#3,#4": 2,
    "cmp x1,x2; csel x1,x3,x4,eq": 2,
    "mul w1,w1,w2": 3,
    "smull x1,w1,w2": 3,
    "mul x1,x1,x2": 5,
    "umulh x1,x1,x2": 6,
    "udiv x1,x1,x2": 12,
    "mul v0.4h,v0.4h,v2.4h": 4,
    "mul v0.8h,v1.8h,v0.h[7]": 5,
    "pmull v0.8h,v0.8b,v2.8b": 4,
    "sshr v0.8h,v0.8h,#1": 3,
    "srshr v0.8h,v0.8h,#1": 4,
    "sxtl v0.4s,v0.4h": 3,
    "xtn2 v0.8h,v1.4s": 3,
    "sqxtn v0.4h,v0.4s": 4,
    "sli v0.8h,v1.8h,#1": 4,
    "sshl v0.4h,v0.4h,v1.4h": 3,
    "bsl v0.16b,v1.16b,v2.16b": 3,
    "addv h0,v0.8h": 7,
    "tbl v0.16b,{v0.16b,v1.16b},v2.16b": 9,
    "umov w1,v0.h[0]; dup v0.8h,w1": 13,
    "fmov x1,d0; fmov d0,x1": 10,
    "str x1,[x0]; ldr x1,[x0]": 5,
}
# And these are bound by one pipe: cycles for each, and what the last one adds.
STREAMS = {
    "madd w1,w2,w3,w1": (1, 3),
    "madd x1,x2,x3,x1": (3, 3),
    "sqdmlal v0.4s,v1.4h,v2.4h": (2, 3),
    "ssra v0.8h,v1.8h,#1": (1, 4),
    "ldp x1,x2,[x0]": (1, 4),
    "ldp d1,d2,[x0]": (1, 5),
    "ldp q1,q2,[x0]": (2, 5),
    "stp x1,x2,[x0]": (2, 1),
    "stur q0,[x0,#2]": (4, 1),
}


def zeros(names, size=64):
    return {name: np.zeros(size, np.uint8) for name in names}


def cycles_of(bodies):
    board = assembled(**{f"f{i}": f".rept 100\n{body}\n.endr" for i, body in enumerate(bodies)})
    costs = board.observe([Call(f"f{i}", "c") for i in range(len(bodies))], zeros("c")).costs
    return {body: cost.cycles for body, cost in zip(bodies, costs, strict=True)}


def test_the_calibrated_vectors():
    assert cycles_of(CALIBRATED) == CALIBRATED


def test_latencies():
    assert cycles_of(CHAINS) == {body: 1 + 100 * latency for body, latency in CHAINS.items()}


def test_throughputs():
    assert cycles_of(STREAMS) == {body: 100 * each + end for body, (each, end) in STREAMS.items()}


def test_stores_miss_only_beyond_32_kilobytes():
    def touching(lines):
        return f"mov x1,#{lines}\n1: str x1,[x0],#64\nsubs x1,x1,#1\nb.ne 1b"

    board = assembled(fits=touching(512), spills=touching(513))
    fits, spills = board.observe([Call("fits", "c"), Call("spills", "c")], zeros("c", 2**16)).costs
    assert fits.cycles < 2 * 512
    assert 9 * 513 <= spills.cycles <= 9 * 513 + 3


@cache
def faulty():
    return assembled(
        fine="mov x9,#1; movi v7.8h,#1; mov v8.d[1],x9; str x9,[x0,#56]",
        registers="mov x19,#1; mov x29,#1; movi v15.8h,#1",
        stack="sub sp,sp,#16",
        beyond="stur x1,[x0,#57]",
        before="strb w1,[x0,#-1]",
        operand="str x1,[x1]",
        caller="str x1,[sp]",
        crash="mov x1,#0; ldr x1,[x1]",
        undefined="udf #0",
        leaves="mov x0,#0; mov x8,#93; svc #0",
        unknown=".arch armv8-a+crc; crc32x w1,w1,x2",
        by_branch="add x1,x1,#1; br x30",
        hangs="1: b 1b",
    )


@pytest.mark.parametrize(
    ("symbol", "message"),
    [
        ("registers", "must restore x19, x29, d15, and did not"),
        ("stack", "must restore sp,"),
        ("beyond", r"outside its output, 64 bytes from its start .* at `stur x1"),
        ("before", "outside its output, -1 bytes from its start"),
        ("operand", "outside its output, in argument 2"),
        ("caller", "outside its output, in memory that is not its own"),
        ("crash", r"memory that is not there.*`ldr x1, \[x1\]`, 0x\w+ \(crash\+0x4\)"),
        ("undefined", "an undefined instruction, at .*undefined"),
        ("leaves", "ended the program"),
    ],
)
def test_faults(symbol, message):
    with pytest.raises(Fault, match=message):
        faulty().run([Call("fine", "ca"), Call(symbol, "ca")], zeros("ca"))


@pytest.mark.slow
def test_a_hang():
    with pytest.raises(Fault, match=r"within 0.5 seconds, at `b .*hangs"):
        assembled(0.5, hangs="1: b 1b").run([Call("hangs", "c")], zeros("c"))


def test_an_unknown_instruction_runs_but_is_not_timed():
    assert faulty().run([Call("unknown", "c"), Call("fine", "c")], zeros("c"))["c"][56] == 1
    with pytest.raises(InputError, match=r"no timing for `crc32x w1, w1, x2`, .*\(unknown\+0x0\)"):
        faulty().observe([Call("unknown", "c")], zeros("c"))


def test_a_return_by_branch():
    assert faulty().observe([Call("by_branch", "c")], zeros("c")).costs[0].instructions == 2


def test_traces_show_secret_branches_and_addresses_outside_public_functions():
    branch = "ldrb w1,[x0]; cbz w1,1f; nop; 1:"
    board = assembled(
        constant="ldrb w1,[x0]; add w1,w1,#1",
        branches=branch,
        indexes="ldrb w1,[x0]; ldrb w1,[x0,x1]",
        public_branches=branch,
        declares="mov x9,x30; bl public_branches; mov x30,x9",
        leaks_later="mov x9,x30; bl public_branches; mov x30,x9; b branches",
    )
    names = ["constant", "branches", "indexes", "declares", "leaks_later"]
    one, other = (
        board.observe([Call(name, "c") for name in names], {"c": np.full(8, x, np.uint8)})
        for x in (0, 1)
    )
    assert list(np.equal(one.traces, other.traces, dtype=object)) == [1, 0, 0, 1, 0]
    assert other.costs[3].instructions == one.costs[3].instructions + 1
    assert set(one.costs[3].functions) == {"declares", "public_branches"}


def test_the_harness_copies_and_fills():
    source = """#include <string.h>
    void f(char *c, const char *a, const size_t *n) {
      memset(c, 7, n[0]), memcpy(c + 1, a, n[1]), memmove(c + 3, c, n[2]), memmove(c, c + 1, n[3]);
    }"""
    a, expected = np.arange(100, dtype=np.uint8), np.zeros(100, np.uint8)
    expected[:99], expected[1:65] = 7, a[:64]
    expected[3:43] = expected[:40].copy()
    expected[:37] = expected[1:38].copy()
    buffers = zeros("c", 100) | {"a": a, "n": np.array([99, 64, 40, 37], np.uint64)}
    assert list(CortexA72({"f.c": source}).run([Call("f", "can")], buffers)["c"]) == list(expected)


def test_a_portable_kernel():
    kernel = Kernel.named("17, x^8+1", target="cortex-a72")
    assert list(kernel([0, 1], [1, 2, 0, 0, 0, 0, 0, 3])) == [-3, 1, 2, 0, 0, 0, 0, 0]
    found = kernel.measure()
    assert sum(found.stages.values()) == sum(found.functions.values()) == found.cycles > 0
    assert (found.target, found.basis, found) == ("cortex-a72", "modelled", kernel.measure())


def test_a_profile_by_pipe():
    board = assembled(f=f"{BARRETT}; sshr v0.8h,v0.8h,#1; str q0,[x0]")
    _, report = board.metered([Call("f", "c")], zeros("c"))
    row = profile(board.elf, report).rows[0]
    assert [row[key] for key in ("function", "dispatch", "F0", "F1", "S")] == ["f", 3, 6, 1, 2]


def program(ending="return 0", *flags):
    source = {"linux.c": (PROGRAMS / "linux.c").read_text()}
    flags = ["-O2", f"-DENDING={ending}", *(flags or ["-static"]), "-lm"]
    return kernel_cache.build(AARCH64_CC, flags, source, ".elf")


@pytest.mark.parametrize("above", [0, 24, 1000])
def test_the_stack_starts_at_a_page_whatever_the_emulator_puts_above_it(
    above, tmp_path, monkeypatch
):
    # Its exit status says whether SP was aligned, and any but 0 is an error.
    lines = ".global _start; _start: bl f; mov x0, sp; tst x0, 4095; cset x0, ne; mov x8, 93; svc 0"
    source = {"start.S": f"{lines}; f: ret\n"}
    built = kernel_cache.build(AARCH64_CC, ["-nostdlib", "-static"], source, ".elf")
    emulator = tmp_path / "qemu"
    emulator.write_text(f'#!/bin/sh\nexec "{QEMU_AARCH64.path()}" -E A={"x" * above} "$@"\n')
    emulator.chmod(0o755)
    monkeypatch.setenv(QEMU_AARCH64.variable, str(emulator))
    assert measure_elf(built, "f").instructions == 1


def test_calls_of_differing_cost():
    found = measure_elf(program(), "spin")
    assert (found.calls, found.instructions, found.code) == (4, (2 * 107 + 4) / 4, 12)
    assert found.minimum < found.median < found.cycles < 100 < found.maximum < 110
    assert "guesses" not in found.error


def test_memory():
    found = measure_elf(program(), "with_data")
    assert (found.stack, found.static, found.tables) == (0, 400, 128)
    found = measure_elf(program(), "recursive")
    assert (found.calls, found.stack) == (1, 10 * 32)


@pytest.mark.slow
def test_a_large_frame_below_one_of_unknown_size():
    assert measure_elf(program(), "large_frame").stack == 100000
    assert 105000 < measure_elf(program("return 0", "-static-pie"), "allocating").stack < 105100


def test_the_c_library_and_floating_point():
    found = measure_elf(program(), "with_the_library")
    assert sum(found.stages.values()) == sum(found.functions.values()) == found.cycles
    assert max(found.stages, key=found.stages.get) == "qsort"
    assert any(name.startswith("__memset") for name in found.stages)
    assert "guesses" in found.error


@pytest.mark.slow
def test_only_the_first_thread_of_the_first_process_is_metered():
    assert measure_elf(program("return in_parallel()"), "spin").calls == 4 + 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "symbol", "error", "message"),
    [
        ([], "unused", InputError, "never called unused"),
        ([], "memcpy", InputError, "only chooses a function"),
        ([], "spun", InputError, "Did you mean spin"),
        (["leaving()"], "leaving", InputError, "ended inside leaving"),
        (["leaving()"], "main", InputError, "no timing for `svc #0`"),
        (["return 3"], "spin", Fault, "exited with status 3"),
        (["return 0", "-pie"], "spin", InputError, "link it with -static"),
        (["return 0", "-c"], "spin", InputError, "not a linked program"),
    ],
)
def test_programs_that_cannot_be_measured(arguments, symbol, error, message):
    with pytest.raises(error, match=message):
        measure_elf(program(*arguments), symbol)


def test_a_program_for_another_processor():
    library = kernel_cache.build(CC, ["-shared"], {"f.c": "void f(void) {}"}, ".so")
    with pytest.raises(InputError, match=r"not for the Cortex-A72|not a linked program"):
        measure_elf(library, "f")


def test_another_machines_code_is_not_shown_as_aarch64():
    elf = assembled(f="nop").elf
    address = metering.address_of(elf, "f")
    assert qemu.where(elf, address) == f"`nop`, {address:#x} (f+0x0)"
    elf.machine = "another"
    assert qemu.where(elf, address) == f"{address:#x} (f+0x0)"
    assert qemu.disassemble(elf, address) == "an unknown instruction"
