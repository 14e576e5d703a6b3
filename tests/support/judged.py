"""Small kernels for the tests of `check`, with faults planted in them."""

import pytest

from ringlab.targets.host import IS_X86
from support.paths import PROGRAMS

SCHOOLBOOK, NTT = ((PROGRAMS / name).read_text() for name in ("schoolbook.c", "ntt.c"))
RING = "3329, x^4+1"
HOST, M4, A72, AVR = TARGETS = "host", "cortex-m4", "cortex-a72", "avr"

# These call the C, put its arguments back, and then run some lines.
WRAPPERS = {
    HOST: ".intel_syntax noprefix; polymul: push rdi; push rsi; push rdx; call inner;"
    "pop rdx; pop rsi; pop rdi; {}; ret",
    M4: ".syntax unified; polymul: push {{r0-r2, lr}}; bl inner; pop {{r0-r2, lr}}; {}; bx lr",
    A72: "polymul: stp x0, x30, [sp, #-32]!; stp x1, x2, [sp, #16]; bl inner;"
    "ldp x1, x2, [sp, #16]; ldp x0, x30, [sp], #32; {}; ret",
    AVR: "polymul: push r24; push r25; push r22; push r23; call inner;"
    "pop r27; pop r26; pop r31; pop r30; {}; ret",
}


def in_c(**macros):
    return "".join(f"#define {name} {text}\n" for name, text in macros.items()) + SCHOOLBOOK


def after(code):
    return in_c(AFTER=f"do {{ {code}; }} while (0)")


def planted(target, code):
    """The schoolbook product with these macros, or followed by "C statements" or by assembly."""
    if isinstance(code, dict):
        return in_c(**code)
    if code.startswith("C "):
        return after(code[2:])
    if target == HOST and not IS_X86:
        pytest.skip("these lines are for x86-64")
    lines = ".text; .global polymul; " + WRAPPERS[target].format(code)
    return {"inner.c": in_c(NAME="inner"), "outer.s": lines.replace(";", "\n")}


def kinds(verdict):
    return [fault.kind for fault in verdict.faults]
