"""Each kind of fault is named in a kernel that has it, and a near miss passes."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ringlab import InputError, Kernel, MissingTool, Ring, Workload
from ringlab.cli import main
from ringlab.course.profile import profile
from ringlab.errors import BuildError
from ringlab.judge import check
from ringlab.judge.cases import product_cases
from ringlab.kernels import catalogue
from ringlab.targets import process, tools
from ringlab.targets.host import IS_X86, _about_processor, has_avx2
from support.paths import PROGRAMS, ROOT

SCHOOLBOOK, NTT = ((PROGRAMS / name).read_text() for name in ("schoolbook.c", "ntt.c"))
RING = "3329, x^16+1"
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


POKE = "C ((volatile polymul_t *){0})[{1}] = ((volatile polymul_t *){0})[{1}]"
SINK = "C static volatile unsigned sink, table[4], three = 3; "
REVERSED = "(k >> 3 | (k & 4) >> 1 | (k & 2) << 1 | (k & 1) << 3)"

# The targets, the fault's kind, what its message says, a kernel that has it, and a near miss.
PAIRS = [
    (
        [M4],
        "wrong",
        r"coefficient 5 is 1, and should be 0",
        {"RESULT": "c[k] = centred(r) + (k == 5)"},
        {"RESULT": "c[k] = centred(r) + (k == 16)"},
    ),
    (
        [AVR],
        "wrong",
        "reads c before writing it",
        {"RESULT": "c[k] += centred(r)"},
        {"BEFORE": "__builtin_memset(c, 0, 2 * N)", "RESULT": "c[k] += centred(r)"},
    ),
    (
        [A72],
        "factor",
        r"up to the factor 2⁻¹⁶ \(169 modulo 3329\)",
        {"RESULT": "c[k] = centred(residue(r * 169))"},
        {"RESULT": "c[k] = centred(residue(residue(r * 169) * 2285))"},
    ),
    (
        [HOST],
        "permutation",
        "bit-reversed order",
        {"RESULT": f"c[{REVERSED}] = centred(r)"},
        "C for (int k = 0; k < 2 * N; k++) { int i = k % N / 2, j = N - 1 - i;"
        "polymul_t t = c[i]; c[i] = c[j]; c[j] = t; }",
    ),
    (
        [AVR],
        "range",
        r"outside the range -1664\.\.1664: coefficient \d+ is -1665 in place of 1664",
        {"RESULT": "c[k] = plus_if_negative(r - 1664, Q) - 1665"},
        {"RESULT": "c[k] = plus_if_negative(r - 1665, Q) - 1664"},
    ),
    (
        [M4],
        "register",
        "restored: r9, s16, s31, sp$",
        "mov r9, r0; vmov s16, r0; vmov s31, r0; sub sp, #8",
        "mov r12, r0; vmov s0, r0; vmov s15, r0; vpush {s16}; vmov s16, r0; vpop {s16}",
    ),
    (
        [A72],
        "register",
        r"restored: x19, d8 \(the low half of v8\), x29, fpcr, sp$",
        "mov x19, x0; mov v8.d[0], x0; mov x29, x0; mov x9, 1 << 24; msr fpcr, x9; sub sp, sp, 16",
        "mov x18, x0; mov v8.d[1], x0; mov v15.d[1], x0; movi v7.2d, 0; movi v16.2d, 0",
    ),
    (
        [HOST],
        "register",
        "restored: rbx, r15, the direction flag, rsp$",
        "mov ebx, ebx; inc r15; std; pop rax; push rax; push rax",
        "inc r11; inc rsi; pxor xmm6, xmm6; pxor xmm15, xmm15; std; cld",
    ),
    (
        [AVR],
        "register",
        r"restored: r1 \(which must be zero\), r2, r17, r28$",
        "ldi r18, 99; mul r18, r18; inc r2; inc r17; inc r28",
        "ldi r18, 99; mul r18, r18; clr r1; inc r27; inc r30",
    ),
    (
        TARGETS,
        "write",
        r"to c\[16\], at .*kernel\.c:\d+",
        POKE.format("c", "N"),
        POKE.format("c", 15),
    ),
    ([M4, AVR], "write", r"to c\[-1\]", POKE.format("c", -1), None),
    ([M4], "write", "4 bytes below the stack", "str r0, [sp, #-4]", "str r0, [sp, #-4]!; pop {r0}"),
    ([HOST], "write", "136 bytes below", "mov [rsp - 136], rax", "mov [rsp - 128], rax"),
    ([A72], "write", "8 bytes into its caller's", "str x0, [sp, #8]", "ldr x0, [sp, #8]"),
    (
        [M4, AVR],
        "input",
        r"writes to b\[3\]",
        "C ((polymul_t *)b)[3] ^= 1",
        "C volatile polymul_t copy[N]; copy[3] = b[3]; copy[3] ^= 1",
    ),
    ([HOST, A72], "input", r"writes to a\[15\]", POKE.format("a", 15), None),
    ([M4], "misaligned", "ldm", "adds r1, #2; ldm r1, {r2, r3}", "adds r1, #2; ldr r2, [r1]"),
    ([HOST], "misaligned", "movaps", "movaps xmm0, [rsi + 2]", "movups xmm0, [rsi + 2]"),
    ([A72], "misaligned", "ldar", "add x1, x1, 2; ldar x2, [x1]", "ldur q0, [x1, 2]"),
    (
        [A72],
        "misaligned",
        "stack pointer",
        "str x0, [sp, -8]!; ldr x0, [sp], 8",
        "sub sp, sp, 16; str x0, [sp, 8]; add sp, sp, 16",
    ),
    (
        [M4, A72],
        "crash",
        r"memory that is not there.*0x7f000000.*kernel\.c",
        "C *(volatile int *)0x7f000000",
        "C ((volatile polymul_t *)a)[N]",
    ),
    ([M4], "crash", "an undefined instruction, at `udf", "udf #1", None),
    ([M4], "crash", "locked the processor up, at `udf", "cpsid f; udf #1", None),
    (
        [M4],
        "crash",
        "no code, at `pop {pc}`.*stack pointer",
        "ldr r0, =0x3001; push {r0}; pop {pc}",
        None,
    ),
    ([M4, AVR], "crash", "it ended the program", "C __builtin_exit(0)", None),
    ([HOST], "crash", r"not there.*address 0x7f000000", "mov eax, [0x7f000000]", None),
    ([HOST], "crash", "stack pointer", "push rbx", None),
    ([AVR], "crash", "memory that is not there", "lds r0, 0x4100", "lds r0, 0x40ff"),
    (
        [M4, AVR],
        "hang",
        r"time limit of 0\.5 s.*kernel\.c",
        "C for (volatile unsigned i = 1; i; i += 2) {}",
        "C for (volatile unsigned i = 1; i < 9; i += 2) {}",
    ),
    ([HOST, A72], "hang", r"time limit of 0\.5 s.*kernel\.c", "C for (;;) {}", None),
    (
        [M4],
        "branch",
        r"a branch depends on the operands, at `.*` \(kernel\.c:\d+, polymul\+",
        SINK + "if (a[3] == 0) for (unsigned i = 0; i < three; i++) sink++",
        SINK + "if (three == 3) for (unsigned i = 0; i < three; i++) sink++",
    ),
    (
        [M4],
        "branch",
        "bmi",
        "ldr r1, [r1]; tst r1, r1; bmi 1f; nop; 1:",
        "ldr r1, [r1]; tst r1, r1; it mi; addmi r1, #1",
    ),
    (
        [A72],
        "branch",
        "tbz",
        "ldr w1, [x1]; tbz w1, 0, 1f; nop; 1:",
        "ldr w1, [x1]; tst w1, 1; csel w1, w1, w2, eq",
    ),
    (
        [HOST],
        "branch",
        "js",
        "cmp word ptr [rsi], 0; js 1f; nop; 1:",
        "cmp word ptr [rsi], 0; cmovs eax, ecx",
    ),
    (
        [HOST, M4, A72],
        "address",
        "an address depends on the operands",
        SINK + "sink = table[b[1] & 3]",
        SINK + "sink = table[three] & b[1]",
    ),
    (
        [HOST, M4, A72],
        "division",
        r"a division depends on the operands, at `u?div",
        SINK + "sink = 100 / three; sink = a[2] / three",
        SINK + "sink = a[2] * (100 / three)",
    ),
    (
        [M4],
        "division",
        "vdiv",
        SINK + "sink = 9e9f / (a[0] + 9e3f)",
        SINK + "sink = a[0] + 9.f / three",
    ),
    (
        [HOST],
        "division",
        "div word ptr",
        "movzx eax, word ptr [rsi]; or eax, 1; push rax; mov ax, -1; mov dx, 0; div word ptr [rsp];"
        "pop rax",
        "mov rax, [rsi]; mov rdx, rax; push 7; mov ax, -1; mov dx, 0; div word ptr [rsp]; pop rax",
    ),
    (
        [HOST],
        "division",
        "div rcx",
        "movzx edx, byte ptr [rsi]; mov eax, 1; mov ecx, 999; div rcx; mov eax, 0; mov edx, 0",
        "mov rax, [rsi]; mov edx, 5; mov eax, 1; mov ecx, 999; div rcx",
    ),
    (
        [HOST],
        "division",
        "divss",
        "mov eax, 1; movd xmm1, eax; movups xmm0, [rsi]; divss xmm0, xmm1",
        "mov eax, 1; movd xmm1, eax; movups xmm0, [rsi]; movss xmm0, xmm1; divss xmm0, xmm1",
    ),
    (
        [HOST],
        "division",
        "fdiv",
        "fild word ptr [rsi]; fldpi; fdivp; fstp st(0)",
        "fild word ptr [rsi]; fld1; fldpi; fdivp; fmulp; fstp st(0)",
    ),
    (
        [HOST],
        "address",
        "bt qword ptr",
        "movzx eax, byte ptr [rsi]; bt [rsi], rax",
        "movzx eax, byte ptr [rsi]; bt rcx, rax; bts ecx, eax; btr r8w, ax; btc r9, rax",
    ),
    (
        [HOST],
        "address",
        "mov ecx",
        "movzx eax, byte ptr [rsi]; mov ecx, [rsi + rax]; mov ecx, 0",
        "movzx eax, byte ptr [rsi]; lea rcx, [rsi + rax]; mov ecx, 0",
    ),
    (
        [HOST],
        "input",
        r"writes to a\[0\], at `rep movsb",
        "mov rdi, rsi; mov ecx, 4; rep movsb",
        "mov rsi, rdi; mov ecx, 4; rep movsb",
    ),
    ([HOST], "input", r"writes to a\[0\], at `lock", "lock or dword ptr [rsi], 0", None),
    (
        [AVR],
        "cycles",
        r"cycle count depends on the operands, at outer\.s:\d+",
        "ld r18, X; tst r18; brmi 1f; nop; nop; 1:",
        "ld r18, X; tst r18; brmi 1f; nop; 1: andi r18, 7; add r26, r18; ld r0, X",
    ),
    (
        [AVR],
        "cycles",
        "in a division",
        SINK + "sink = a[2] / three",
        SINK + "sink = table[a[2] & 3]",
    ),
    (
        [M4],
        "state",
        "two calls on the same operands",
        SINK + "for (unsigned i = sink++ % 2; i < three; i++) table[0]++",
        SINK + "if (!sink) for (; sink < three; sink++) table[sink] = 1",
    ),
]
EACH = [(target, *pair) for targets, *pair in PAIRS for target in targets]
NAMES = [f"{kind}-{target}" for target, kind, *_ in EACH]


@pytest.mark.parametrize(("target", "kind", "says", "faulty", "near_miss"), EACH, ids=NAMES)
def test_the_fault_is_named_and_the_near_miss_passes(target, kind, says, faulty, near_miss):
    verdict = check(planted(target, faulty), RING, target, timeout=0.5 if kind == "hang" else 20)
    assert [fault.kind for fault in verdict.faults] == [kind]
    assert re.search(says, verdict.faults[0].message)
    assert json.loads(json.dumps(verdict.as_dict()))["sound"] is False
    assert verdict.measurement is None
    if near_miss:
        verdict = check(planted(target, near_miss), RING, target)
        assert verdict.faults == []
        assert verdict.measurement.cycles > 0


def kinds(verdict):
    return [fault.kind for fault in verdict.faults]


def test_an_overflow_that_random_operands_miss_is_found_with_its_input(monkeypatch):
    monkeypatch.setattr("ringlab.judge.watch.BUDGET", 1)
    # 256 products of 1664 by 1664 need 31 bits and a sign, and random ones need 27.
    lazy = in_c(RESULT="c[k] = centred(r) + (((sum + (1u << 29)) >> 30) != 0)")
    [fault] = check(lazy, "kyber768", flags="-O3").faults
    assert "none of them uniformly random" in fault.message
    a, b = (fault.details["input"][name] for name in "ab")
    sage = Ring("kyber768").sage()
    true = (sage(a) * sage(b)).list()[fault.details["index"]].lift_centered()
    assert fault.details["expected"] == true != fault.details["got"]


def test_faults_together_are_told_apart():
    result = "c[N - 1 - k] = centred(residue(r * 2285)) + ((a[0] | b[0]) == 0)"
    verdict = check(in_c(RESULT=result, AFTER="c[N] = 0"), RING, AVR)
    assert kinds(verdict)[:4] == ["factor", "permutation", "wrong", "write"]
    assert "2¹⁶ (2285 modulo 3329)" in verdict.faults[0].message
    assert verdict.faults[1].details["order"] == list(range(16))[::-1]


def test_the_binary_is_judged_and_not_the_source():
    source = in_c(RESULT="c[k] = centred(((uint32_t)sum + (Q << 18)) % Q)")
    assert kinds(check(source, RING, M4, flags="-Os")) == ["division"]
    assert check(source, RING, M4).sound


def test_a_branch_on_one_value_in_thousands_is_found():
    source = after("static volatile int n; for (int i = 0; i < N; i++) if (a[i] == 1234) n += n")
    assert kinds(check(source, "3329, x^128+1", M4)) == ["branch"]


def test_small_promises_a_ternary_operand():
    source = in_c(RESULT="c[k] = centred(r) + ((unsigned)(b[k] + 1) > 2)")
    assert check(source, RING, M4, small=True).sound
    assert kinds(check(source, RING, M4)) == ["wrong"]


def test_a_slow_kernel_gets_fewer_inputs_and_the_verdict_says_so(monkeypatch):
    monkeypatch.setattr("ringlab.judge.watch.BUDGET", 1)
    verdict = check(SCHOOLBOOK, RING, M4)
    assert verdict.inputs == 14
    shown = str(replace(verdict, measurement=None))
    assert "passed on 14 random and worst-case inputs. A passed sample is not a proof" in shown


@pytest.mark.parametrize("ring", ["2, x+1", "2048, x^5-1", "2147483647, x^3-x-1", "15, x^2+x+7"])
@pytest.mark.parametrize("small", [False, True])
def test_the_operands_keep_to_the_interface(ring, small):
    ring = Ring(ring)
    _, a, b = map(np.array, zip(*product_cases(ring, small), strict=True))
    assert (a == ring.representatives(a)).all()
    assert (abs(b) <= 1 if small else b == ring.representatives(b)).all()
    assert {a.min(), a.max()} == ({-(ring.q // 2), ring.q // 2} if ring.q % 2 else {0, ring.q - 1})


@pytest.mark.parametrize(
    ("ring", "target"),
    [("kyber768", M4), ("kyber768", HOST), ("3, x^653-x-1", AVR)],
)
def test_our_exported_kernels_pass_at_their_own_cost(tmp_path, monkeypatch, ring, target):
    monkeypatch.setattr("ringlab.judge.avr.BUDGET", 1)
    kernel = Kernel.named(ring, None, target)
    files = [
        p for p in kernel.export(tmp_path) if p.parent == tmp_path and p.suffix in (".c", ".S")
    ]
    flags = kernel._library.flags if target != HOST else "-O1"
    verdict = check(files, ring, target, flags=flags)
    assert verdict.faults == []
    if target != HOST:
        assert verdict.measurement.cycles == pytest.approx(kernel.measure().cycles, rel=0.01)
        assert verdict.measurement.stack == kernel.measure().stack
    with pytest.raises(InputError, match="has POLYMUL_Q"):
        check(files[0], "7, x^2+1", target)


def transform(name, ring="3329, x^16+1", target=M4, flags=""):
    root = pow(17, 256 // Ring(ring).n, 3329)
    return check(NTT, ring, target, flags=f"-O2 -DDEGREE=2 -DROOT={root} {flags}", transform=name)


def test_a_transform_passes_in_any_order_and_scale():
    plain, other = transform("ntt").transform, transform("reversed", flags="-DSCALE=2285")
    root = pow(17, 16, 3329)
    assert plain["roots"][:4] == [root, root, 3329 - root, 3329 - root]
    assert (plain["direction"], plain["degree"], plain["scale"]) == ("forward", 2, 1)
    assert other.transform["roots"] == plain["roots"][::-1]
    assert other.transform["powers"] == [1, 0] * 8
    assert "the scale 2¹⁶" in " ".join(str(other).split())
    assert other.measurement.cycles > 0


def test_an_inverse_passes_unless_it_overflows():
    ring = "3329, x^64+1"
    found = transform("inverse", ring, HOST).transform
    assert (found["direction"], found["scale"]) == ("inverse", 32)
    # Five layers of sums reach 32 times 1664.
    [fault] = transform("inverse", ring, flags="-DLAZY").faults
    assert "extreme" in fault.details["input"]["name"]


@pytest.mark.parametrize(
    ("name", "flags", "says"),
    [
        ("ntt", "'-DTWIDDLE(i)=(twiddle(i) + (i == 7))'", "does not divide f"),
        ("ntt", "'-DTWIDDLE(i)=twiddle(i - (i == 7))'", "wrong forward transform"),
        ("round_trip", "-DSCALE=1534", r"correct up to the factor 2¹⁶"),
    ],
)
def test_a_wrong_transform_is_refused(name, flags, says):
    [fault] = transform(name, flags=flags).faults
    assert re.search(says, fault.message)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run `ringlab check` for the Cortex-M4 in a scratch folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status):
        assert main(["check", *words, "--ring", RING, "--target", M4]) == status
        return "".join(capsys.readouterr())

    return run


def test_the_command_takes_files_as_people_keep_them(run):
    Path("my code").mkdir()
    Path("my code/name.h").write_text("#define NAME inner\n")
    Path("my code/call.inc").write_text(".macro go\nb inner\n.endm\n")
    warned = '#include "name.h"\n/* é */ static int unused; int main(void) { return 0; }\n'
    Path("my code/A.C").write_text(warned + SCHOOLBOOK, encoding="utf-16", newline="\r\n")
    lines = '#include "polymul.h"\n.include "call.inc"\n.global polymul\npolymul: go\n'
    Path("my code/b.S").write_text(f"{lines}.if POLYMUL_LEN != 16\n.err\n.endif", "utf-8-sig")
    found = json.loads(run("my code/A.C", "my code/b.S", "--flags", "-Wall", "--json", status=0))
    assert (found["sound"], found["faults"], found["basis"]) == (True, [], "modelled")
    assert "unused" in found["warnings"]
    assert found["cycles"] > found["best"]["cycles"] > 0


def test_the_command_reports_a_fault_with_status_1(run):
    Path("a.c").write_text(in_c(RESULT="c[k] = 1"))
    assert "input: zero operands" in run("a.c", status=1)


@pytest.mark.parametrize(
    ("name", "text", "words", "says"),
    [
        ("a.c", "void polymul(void) { x }", [], "a.c:1:22: error"),
        ("a.s", "frob r0", [], "bad instruction `frob r0'"),
        ("a.c", "void f(void); void polymul(void) { f(); }", [], "undefined reference to `f'"),
        ("a.s", "polymul: bx lr", [], "`.global polymul`"),
        ("a.c", "void poly_mul(void) {}", [], "They have poly_mul"),
        ("a.c", "int polymul = 1;", [], "polymul is data"),
        ("a.py", "pass", [], "neither C"),
        ("a.h", "", [], "nothing to check"),
        ("a.c", "", ["b.c"], "cannot read b.c"),
        ("a.c", "", ["--flags", "-fno-such"], "-fno-such"),
        ("a.c", "", ["--flags", "'"], "cannot read the flags"),
        ("a.c", "", ["--flags", "-O2 -c"], "leave -c out"),
        ("a.c", "", ["--flags", "-o a.o"], "leave -o out"),
        ("a.c", "", ["--flags", "-mcpu=cortex-m3"], "add -mfloat-abi=soft"),
        ("a.c", "", ["--timeout", "nan"], "time limit"),
        ("a.c", "", ["--transform", "a b"], "name the transform's function"),
    ],
)
def test_unusable_input_has_status_2(run, name, text, words, says):
    Path(name).write_text(text)
    assert says in run(name, *words, status=2)


@pytest.mark.parametrize(
    ("given", "options", "says"),
    [
        ({"": "int x;"}, {}, "plain file name"),
        ({"a\0.c": "int x;"}, {}, "plain file name"),
        ("a\0.c", {}, "a file or source text"),
        (SCHOOLBOOK, {"flags": b"-O2"}, "each must be text"),
        (SCHOOLBOOK, {"small": Workload(None, 2)}, "True or False"),
        (".data\n.global polymul\npolymul: ret", {}, "put `.text` before it"),
        (
            SCHOOLBOOK + "__attribute__((constructor)) void f() { __builtin_trap(); }",
            {},
            "not reach",
        ),
    ],
    ids=["no name", "bad name", "bad path", "bytes", "workload", "in data", "constructor"],
)
def test_unusable_arguments_are_refused(given, options, says):
    with pytest.raises(InputError, match=says):
        check(given, RING, **options)


def test_a_target_with_no_judge_is_refused(monkeypatch):
    monkeypatch.setitem(catalogue.TARGETS, "risc-v", catalogue.TARGETS[M4])
    with pytest.raises(InputError, match="for risc-v cannot be judged; those for host, "):
        check(SCHOOLBOOK, RING, "risc-v")


@pytest.mark.parametrize(("other", "says"), [("absent", "not found"), ("true", "cannot load")])
def test_an_unusable_emulator_is_a_missing_tool(monkeypatch, other, says):
    monkeypatch.setenv(tools.QEMU_ARM.variable, other)
    with pytest.raises(MissingTool, match=says):
        check(SCHOOLBOOK, RING, M4)


@pytest.mark.parametrize("other", ["absent", "true"])
def test_an_unusable_valgrind_is_a_missing_tool(monkeypatch, tmp_path, other):
    (tmp_path / "true").write_text("#!/bin/sh\necho valgrind-0\n")
    (tmp_path / "true").chmod(0o700)
    monkeypatch.setenv(tools.VALGRIND.variable, str(tmp_path / other))
    with pytest.raises(MissingTool, match="Install it with"):
        check(SCHOOLBOOK, RING)


def test_odd_names_are_files_and_a_glob_is_a_list(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("-a {1}.c").write_text(SCHOOLBOOK)
    assert check("-a {1}.c", RING, AVR).sound
    assert check(tmp_path.glob("*.c"), RING, AVR).sound


def beside(lines, source=SCHOOLBOOK):
    """A verdict with the user's own polymul.h."""
    usual = "#include <stdint.h>\n#define POLYMUL_Q 3329\n#define POLYMUL_N 16\n"
    usual += "typedef int16_t polymul_t;\n"
    return check({"a.c": source, "polymul.h": usual + lines}, RING, AVR)


def test_a_header_of_ones_own_may_ask_for_a_tail():
    lines = "typedef polymul_t polymul_b_t;\n# define POLYMUL_LEN (20u) /* padded */"
    assert beside(lines, after("c[19] = 0")).sound
    assert kinds(beside(lines, after("c[20] = 0"))) == ["write"]


@pytest.mark.parametrize(
    ("lines", "says"),
    [
        ("typedef int8_t polymul_b_t;", "polymul_b_t is 8 bits wide"),
        ("typedef struct { int f[3]; } polymul_b_t;", "polymul_b_t is a structure"),
        ("#define POLYMUL_LEN (POLYMUL_N + 4)", "as a decimal number"),
    ],
)
def test_a_header_with_another_interface_gets_no_verdict(lines, says):
    with pytest.raises(InputError, match=says):
        beside(lines)


@pytest.mark.parametrize("flags", ["-mfloat-abi=softfp", "-mfloat-abi=soft --specs=nosys.specs"])
def test_machine_flags_replace_ours_and_find_their_library(flags):
    specs = process.run([tools.ARM_CC.path(), "-print-file-name=nosys.specs"]).stdout
    if "nosys" in flags and not specs.startswith("/"):
        pytest.skip("these specs are newlib's")
    source = after("static volatile long long x = 1LL << 40, three = 3, y; y = x / three")
    measurement = check(source, RING, M4, flags=f"-O2 {flags}").measurement
    assert "hard" not in measurement.flags
    assert "__udivmoddi4" in measurement.functions


@pytest.mark.parametrize("target", [M4, A72])
def test_a_constructor_may_fill_a_table_with_the_maths_library(target):
    fill = "static volatile double one; __attribute__((constructor)) void fill(void)"
    fill += "{ one = __builtin_cos(one); }\n"
    assert check(fill + in_c(RESULT="c[k] = centred(r) * (int)one"), RING, target).sound


def test_the_cortex_m4_has_a_heap_an_output_and_errno():
    headers = "".join(f"#include <{name}.h>\n" for name in ("errno", "stdio", "stdlib"))
    first_call = 'static int *volatile p; if (!p) { p = malloc(64); puts("ready"); } *p = errno = 1'
    assert check(headers + after(first_call), RING, M4).faults == []


def test_a_failed_assertion_is_quoted():
    [fault] = check("#include <assert.h>\n" + after("assert(N == 5)"), RING).faults
    assert re.search(r"abort; program: kernel\.c:\d+: polymul: Assertion `N == 5'", fault.message)


def test_the_manual_lists_the_whole_verdict():
    page = (ROOT / "docs" / "checking.md").read_text()
    rows = re.findall(r"^\| (`.*?) \|", page.split("## The verdict")[1].split("\n#")[0], re.M)
    listed = set(re.findall(r"\w+", " ".join(rows)))
    verdict = check(in_c(RESULT="c[k] = 1"), RING, AVR)
    assert listed == {name for name in dir(verdict) if name[0] != "_"}
    headline = {"cycles", "basis", "stack", "static", "code", "tables"}
    assert set(verdict.as_dict()) == listed - {"table", "as_dict"} | headline
    assert [name for name in dir(verdict.faults[0]) if name[0] != "_"] == [
        "details",
        "kind",
        "message",
    ]


def test_text_that_does_not_compile_names_no_folder():
    with pytest.raises(BuildError, match=r"failed:\nkernel\.c: In function"):
        check("void polymul(void) { x }", RING)


def test_a_kernel_that_exits_has_not_returned():
    [fault] = check(after("__builtin_exit(0)"), RING, A72).faults
    assert "ended the program with status 0" in fault.message


@pytest.mark.skipif(not has_avx2(), reason="the kernel is for AVX2")
def test_a_gather_is_an_address():
    gather = "_mm256_i32gather_epi32(table, _mm256_set1_epi32(a[0] & 1), 4)"
    source = "#include <immintrin.h>\n" + after(
        f"static int table[2]; volatile __m256i x = {gather}"
    )
    assert kinds(check(source, RING, flags="-O2 -mavx2")) == ["address"]


def test_a_division_that_one_value_changes_is_found():
    source = after("volatile int x = 100, y = 1 + (a[0] == -1); x /= y")
    assert kinds(check(source, RING, M4)) == ["division"]


def test_canaries_guard_the_inputs_that_are_not_traced(monkeypatch):
    monkeypatch.setattr("ringlab.judge.watch.BUDGET", 1)
    verdict = check(after("if (a[0] == -1 && !a[1]) c[N + 1] ^= 1"), RING)
    assert verdict.traced < verdict.inputs
    assert verdict.faults[-1].message == "a write outside the output, to c[17]"


def test_a_heap_is_no_fault_and_an_endless_stack_is():
    heap = after("int *volatile p = calloc(9, 4), *volatile r = malloc(1 << 19); free(p); free(r)")
    assert check(f"#include <stdlib.h>\n{heap}", RING).sound
    deep = "static int f(int x) { volatile char room[500]; room[0] = x; return f(x) + room[0]; }\n"
    [fault] = check(deep + after("f(1)"), RING).faults
    assert "stack overflow" in fault.message


@pytest.mark.skipif("avx512f" not in _about_processor(), reason="it takes AVX-512")
def test_what_the_emulator_cannot_trace_is_never_passed_in_silence():
    line = '__asm__("vpxord %zmm20, %zmm20, %zmm20")'
    with pytest.raises(InputError, match=r"no verdict.*vpxord"):
        check(after(line), RING)
    source = f"#ifdef __AVX512F__\n#define AFTER {line}\n#endif\n{SCHOOLBOOK}"
    [note] = check(source, RING, flags="-O2 -march=native").notes
    assert "another binary" in note


def test_only_a_sound_kernel_has_a_profile():
    verdict = check(SCHOOLBOOK, RING, M4)
    assert profile(verdict).cycles == verdict.measurement.cycles
    with pytest.raises(InputError, match="mend its faults"):
        profile(replace(verdict, _metered=None))
