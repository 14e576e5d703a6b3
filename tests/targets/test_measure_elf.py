"""Measuring a function in anybody's program."""

import random
import shutil
from contextlib import suppress
from functools import cache

import pytest

from ringlab import Fault, InputError
from ringlab.targets import cache as kernel_cache
from ringlab.targets.cortex_m4 import measure_elf
from ringlab.targets.elf import Elf
from ringlab.targets.tools import ARM_CC, CC
from support.foreign import CORE, program


@cache
def work(symbol, *flags, **options):
    return measure_elf(program("work.c", *flags, **options), symbol)


def figures(found):
    return found.cycles, found.instructions, found.stack, found.static, found.code, found.tables


def test_calls_of_differing_cost():
    found = work("spin")
    # n iterations take 3n + 2 cycles, for n = 1, 100, 2 and 4.
    assert (found.calls, found.minimum, found.median, found.maximum) == (4, 5, 11, 302)
    assert (found.cycles, found.instructions) == ((5 + 302 + 8 + 14) / 4, (2 * 107 + 4) / 4)
    assert (found.stack, found.static, found.code, found.tables) == (0, 0, 6, 0)
    assert (found.basis, found.target, found.kernel) == ("modelled", "cortex-m4", "spin")
    assert found.compiler.startswith("GCC")


def test_a_tail_call_belongs_to_its_caller_and_can_be_measured_itself():
    assert work("tail").stages == {"tail": 3, "leaf": 4}
    assert (work("leaf").cycles, work("leaf").calls) == (4, 1)


def test_a_static_function():
    assert work("hidden").cycles == 4


def test_recursion_is_one_call():
    found = work("recursive")
    assert (found.calls, found.stack, found.instructions) == (1, 80, 9 * 5 + 3)


def test_calls_through_a_table_of_pointers_that_follows_the_vectors():
    callee, caller = work("pointed_at"), work("by_pointer")
    assert callee.calls == 5
    assert caller.stages["pointed_at"] == 5 * callee.cycles
    assert sum(caller.stages.values()) == sum(caller.functions.values()) == caller.cycles


def test_alloca():
    assert 4000 <= work("allocating").stack <= 4032
    assert work("allocating").static == 0


def test_whole_tables_and_global_arguments_count():
    assert (work("looks_up").tables, work("looks_up").static) == (100, 100)


@pytest.mark.parametrize("symbol", ["local_buffers", "static_buffers", "allocating", "looks_up"])
def test_where_ram_and_the_stack_lie_changes_nothing(symbol):
    assert figures(work(symbol, "-DSTACK_IN_BSS", ram=0x200000)) == figures(work(symbol))


def test_newlib_with_semihosting(tmp_path):
    text = f"""
        #include <stdio.h>
        #include <stdlib.h>
        #include <setjmp.h>
        static jmp_buf back;
        __attribute__((noipa)) void throw(void) {{ longjmp(back, 1); }}
        __attribute__((noipa)) int catch(void) {{ if (!setjmp(back)) throw(); return 7; }}
        __attribute__((noipa)) void say(FILE *file) {{ fprintf(file, "%d ", catch()); }}
        int main(void) {{
          FILE *file = fopen("{tmp_path / "said.txt"}", "w");
          say(stdout), say(file), say(file);
          free(malloc(100));
          return fclose(file);
        }}"""
    elf = program(text, "-DNEWLIB")
    found, inner = measure_elf(elf, "say"), measure_elf(elf, "catch")
    assert (tmp_path / "said.txt").read_text() == "7 7 "
    assert (found.calls, inner.calls, inner.minimum) == (3, 3, inner.maximum)
    assert found.stages["catch"] == inner.cycles
    assert sum(found.stages.values()) == pytest.approx(found.cycles)
    assert found.cycles > 500


@pytest.mark.slow
@pytest.mark.parametrize("table", [[], ["-DRELOCATED"]], ids=["in flash", "relocated"])
def test_interrupts_are_left_out(table):
    # Both programs hold the same code at the same alignment.
    flags = "-falign-functions=4", *table
    quiet = measure_elf(program("busy.c", *flags), "work")
    for _ in range(3):
        found = measure_elf(program("busy.c", *flags, "-DSYSTICK=1000"), "work")
        assert (found.minimum, found.maximum) == (quiet.cycles, quiet.cycles)
        assert (figures(found), found.stages) == (figures(quiet), quiet.stages)


def test_a_relocated_handler_that_first_runs_after_an_indirect_call():
    # The interrupt is made pending just before the call, and QEMU takes it just after.
    text = """
        __attribute__((naked)) void callee(void) { __asm__("nop; bx lr"); }
        __attribute__((naked, aligned(4))) void f(void) {
          __asm__("push {r4, lr}; ldr r0, =0xE000ED04; ldr r1, =" PEND "; ldr r2, =callee;"
                  "str r1, [r0]; blx r2; blx r2; pop {r4, pc}; .ltorg");
        }
        int main(void) { f(); return 0; }"""
    quiet, found = (
        measure_elf(program(text, "-DRELOCATED", f'-DPEND="{bits}"'), "f")
        for bits in ("0x12", "0x4000012")
    )
    assert found.stages["callee"] == quiet.stages["callee"] == 8
    assert found.instructions == quiet.instructions


@pytest.mark.slow
@pytest.mark.parametrize("order", ["caller handler callee", "callee caller handler"])
@pytest.mark.parametrize("jump", ["bx r2", "b.w callee"])
def test_a_handler_next_to_the_code_that_it_interrupts(order, jump):
    # Entering or leaving the handler then looks like running straight on.
    bodies = {"caller": f"str r1, [r0]; {jump}", "handler": "nop; bx lr", "callee": "nop; bx lr"}
    code = "".join(f".thumb_func; {name}: {bodies[name]};" for name in order.split())
    text = f"""
        __asm__(".text; .p2align 2; {code}");
        void handler(void), callee(void), caller(int, int, void (*)(void));
        static _Alignas(256) void (*volatile table[16])(void) = {{[15] = handler}};
        int main(void) {{
          *(volatile void *volatile *)0xE000ED08 = table;
          caller(0xE000ED04, 0, callee), caller(0xE000ED04, 1 << 26, callee);
          return 0;
        }}"""
    found = measure_elf(program(text), "caller")
    assert (found.calls, found.instructions, found.minimum) == (2, 4, found.maximum)


def crashing(statement):
    return f"__attribute__((noipa)) void f(void) {{ {statement}; }} int main() {{ f(); return 0; }}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], r"stopped on an undefined instruction, at `udf.*\(f\+0x0\)"),
        (["-DON_FAULT=for(;;)"], r"stopped on an undefined instruction, at `udf.*\(f\+0x0\)"),
        (["-DON_FAULT=__builtin_trap()"], "stopped on an undefined instruction"),
    ],
    ids=["the handler exits with success", "the handler loops", "lock-up"],
)
def test_a_fault_is_noticed_whatever_its_handler_does(flags, message):
    with pytest.raises(Fault, match=message):
        measure_elf(program(crashing("__builtin_trap()"), *flags), "f")


def test_the_fpu_left_off():
    with pytest.raises(Fault, match="while the FPU is off, at `vmov"):
        measure_elf(program(crashing('__asm__("vmov s0, r0")'), "-DFPU_OFF"), "f")


@pytest.mark.slow
def test_a_hang_under_interrupts():
    with pytest.raises(Fault, match=r"did not end within 2 seconds, .*\(f\+0x0\)"):
        measure_elf(program(crashing("for (;;)"), "-DSYSTICK=1000"), "f", timeout=2)


def test_a_program_that_fails():
    with pytest.raises(Fault, match="exited with status 3"):
        measure_elf(program("int main(void) { return 3; }"), "main")


@pytest.mark.parametrize(
    ("flags", "symbol", "message"),
    [
        ([], "spim", "no function named 'spim'. Did you mean spin"),
        ([], "global_argument", "no function named"),
        ([], "never_called", "never called never_called"),
        ([], "reset", "ended inside reset"),
        (["-s"], "spin", "stripped"),
    ],
)
def test_a_symbol_that_cannot_be_measured(flags, symbol, message):
    with pytest.raises(InputError, match=message):
        work(symbol, *flags)


def test_two_static_functions_with_one_name():
    with pytest.raises(InputError, match="2 functions are named 'hidden'"):
        work("hidden", other="__attribute__((used)) static void hidden(void) {}")


def test_a_path_with_commas_and_spaces(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert measure_elf(shutil.copy(program("work.c"), "-a,b=c d.elf"), "leaf").cycles == 4


def test_files_that_are_no_program_for_the_board(tmp_path):
    whole, source = program("work.c").read_bytes(), {"f.c": "void spin(void) {}"}
    contents = [
        (b"", "not an ELF"),
        (b"int main;", "not an ELF"),
        (whole[:20], "damaged"),
        (whole[: len(whole) // 2], "damaged"),
        (whole[:-50], "damaged"),
        (whole[:18] + b"\x3e\0" + whole[20:], "a program for x64"),
        (kernel_cache.build(CC, ["-shared"], source, ".so").read_bytes(), "not for the|not an ELF"),
        (kernel_cache.build(ARM_CC, [*CORE, "-c"], source, ".o").read_bytes(), "not a linked"),
    ]
    for content, message in contents:
        (tmp_path / "file").write_bytes(content)
        with pytest.raises(InputError, match=message):
            measure_elf(tmp_path / "file", "spin")
    for path in tmp_path, tmp_path / "missing":
        with pytest.raises(InputError, match="cannot read"):
            measure_elf(path, "spin")


def test_damaged_headers_are_read_or_refused(tmp_path):
    whole, choose, refused = program("work.c").read_bytes(), random.Random(0), 200
    for _ in range(200):
        content = bytearray(whole)
        for _ in range(6):
            content[choose.randrange(-400, 52)] = choose.choice([0, 1, 8, 0x7F, 0xFF])
        (tmp_path / "file").write_bytes(content)
        with suppress(InputError):
            Elf(tmp_path / "file")
            refused -= 1
    assert 0 < refused < 200


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf")])
def test_a_time_limit_must_be_positive(timeout):
    with pytest.raises(InputError, match="positive number"):
        measure_elf(program("work.c"), "spin", timeout)
