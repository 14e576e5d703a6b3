"""Files, flags, headers and tools as users have them, and errors for those that are unusable."""

import json
from pathlib import Path

import pytest

from ringlab import InputError, Kernel, MissingTool, Workload
from ringlab.cli import main
from ringlab.errors import BuildError
from ringlab.judge import check
from ringlab.kernels import catalogue
from ringlab.targets import process, tools
from support.judged import (
    A72,
    AVR,
    HOST,
    M4,
    RING,
    SCHOOLBOOK,
    after,
    in_c,
    kinds,
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ring", "target"),
    [("kyber768", M4), ("kyber768", HOST), ("3, x^653-x-1", AVR)],
)
def test_our_exported_kernels_pass_at_their_own_cost(tmp_path, monkeypatch, ring, target):
    monkeypatch.setattr("ringlab.judge.running.avr.BUDGET", 1)
    kernel = Kernel.named(ring, None, target)
    files = [
        p for p in kernel.export(tmp_path) if p.parent == tmp_path and p.suffix in (".c", ".S")
    ]
    flags = kernel._library.flags if target != HOST else "-O1"
    verdict = check(files, ring, target, flags=flags, proof_time=0.01)
    assert verdict.faults == []
    if target != HOST:
        assert verdict.measurement.cycles == pytest.approx(kernel.measure().cycles, rel=0.01)
        assert verdict.measurement.stack == kernel.measure().stack
    with pytest.raises(InputError, match="has POLYMUL_Q"):
        check(files[0], "7, x^2+1", target)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run `ringlab check` for the Cortex-M4 in a scratch folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status):
        assert main(["check", *words, "--ring", RING, "--target", M4]) == status
        return "".join(capsys.readouterr())

    return run


@pytest.mark.slow
def test_the_command_takes_files_as_people_keep_them(run):
    Path("my code").mkdir()
    Path("my code/name.h").write_text("#define NAME inner\n")
    Path("my code/call.inc").write_text(".macro go\nb inner\n.endm\n")
    warned = '#include "name.h"\n/* é */ static int unused; int main(void) { return 0; }\n'
    Path("my code/A.C").write_text(warned + SCHOOLBOOK, encoding="utf-16", newline="\r\n")
    lines = '#include "polymul.h"\n.include "call.inc"\n.global polymul\npolymul: go\n'
    Path("my code/b.S").write_text(f"{lines}.if POLYMUL_LEN != 4\n.err\n.endif", "utf-8-sig")
    found = json.loads(run("my code/A.C", "my code/b.S", "--flags", "-Wall", "--json", status=0))
    assert (found["sound"], found["faults"], found["basis"]) == (True, [], "modelled")
    assert "unused" in found["warnings"]
    assert found["proof"]["status"] == "proved"
    assert found["cycles"] > found["best"]["cycles"] > 0


@pytest.mark.slow
def test_the_command_reports_a_fault_with_status_1(run):
    Path("a.c").write_text(in_c(RESULT="c[k] = 1"))
    assert "input: zero operands" in run("a.c", "--save-input", "zero.json", status=1)
    assert json.loads(Path("zero.json").read_text()) == {"a": [0] * 4, "b": [0] * 4}
    found = json.loads(run("a.c", "--replay", "zero.json", "--json", status=1))
    assert found["faults"][0]["input"]["name"] == "the replayed input"
    assert found["proof"]["status"] == "refuted"


@pytest.mark.slow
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
        ("a.c", "void f(void) {} void g(void) {}", [], "They have g, f"),
        ("a.c", "", ["--proof-time", "-1"], "the proof's time limit"),
        ("a.c", "", ["--input-range", "-5..-1"], "must run upwards"),
        ("a.c", "", ["--output-range", "wide"], "the output range is written as"),
        ("a.c", "", ["--transform", "f", "--function", "g"], "and not both"),
        ("a.c", "", ["--transform", "f(a, b)"], "and no b"),
        ("a.c", "", ["--transform", "f(a, 1 + 1)"], "cannot read the argument"),
        ("a.c", "", ["--transform", "f", "--shape", "2x2"], "has no shape"),
        ("a.c", "int zetas[2]; void f() {}", ["--transform", "f(x, zeta)"], "They have zetas"),
        ("a.c", "void f(short *x, int n) {}", ["--transform", "f"], "write its call"),
        ("a.c", "void f(short *x, int n) {}", ["--transform", "f(x)"], "has 2 parameters"),
        ("a.c", "void f(float *x) {}", ["--transform", "f"], "only arrays of integers"),
        ("a.c", "void f() {}", ["--transform", "f(x, 1, 2, 3, 4, 5, 6)"], "at most 6 arguments"),
        ("a.c", "void f() {}", ["--transform", "f(x, 0x100000000)"], "does not fit a register"),
        ("a.c", "void polymul() {}", ["--input-range", "40000"], "does not fit its type"),
        ("a.c", "void polymul() {}", ["--replay", "a.c"], "not JSON"),
        ("a.c", "", ["--timeout", "nan"], "time limit"),
        ("a.c", "", ["--transform", "a b"], "name the transform's function"),
    ],
)
def test_unusable_input_has_status_2(run, name, text, words, says):
    Path(name).write_text(text)
    assert says in run(name, *words, status=2)


@pytest.mark.slow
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


@pytest.mark.slow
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
    usual = "#include <stdint.h>\n#define POLYMUL_Q 3329\n#define POLYMUL_N 4\n"
    usual += "typedef int16_t polymul_t;\n"
    return check({"a.c": source, "polymul.h": usual + lines}, RING, AVR)


def test_a_header_of_ones_own_may_ask_for_a_tail():
    lines = "typedef polymul_t polymul_b_t;\n# define POLYMUL_LEN (20u) /* padded */"
    assert beside(lines, after("c[19] = 0")).sound
    assert kinds(beside(lines, after("c[20] = 0"))) == ["write"]


@pytest.mark.parametrize(
    ("lines", "says"),
    [
        (
            "typedef int8_t polymul_b_t;",
            "-1664..1664, which does not fit its type, int8_t",
        ),
        ("typedef struct { int f[3]; } polymul_b_t;", "an operand is a structure"),
        ("#define POLYMUL_LEN (POLYMUL_N + 4)", "as a decimal number"),
    ],
)
def test_a_header_with_another_interface_gets_no_verdict(lines, says):
    with pytest.raises(InputError, match=says):
        beside(lines)


@pytest.mark.slow
@pytest.mark.parametrize("flags", ["-mfloat-abi=softfp", "-mfloat-abi=soft --specs=nosys.specs"])
def test_machine_flags_replace_ours_and_find_their_library(flags):
    specs = process.run([tools.ARM_CC.path(), "-print-file-name=nosys.specs"]).stdout
    if "nosys" in flags and not specs.startswith("/"):
        pytest.skip("these specs are newlib's")
    source = after("static volatile long long x = 1LL << 40, three = 3, y; y = x / three")
    measurement = check(source, RING, M4, flags=f"-O2 {flags}").measurement
    assert "hard" not in measurement.flags
    assert "__udivmoddi4" in measurement.functions


@pytest.mark.slow
@pytest.mark.parametrize("target", [M4, A72])
def test_a_constructor_may_fill_a_table_with_the_maths_library(target):
    fill = "static volatile double one; __attribute__((constructor)) void fill(void)"
    fill += "{ one = __builtin_cos(one); }\n"
    assert check(fill + in_c(RESULT="c[k] = centred(r) * (int)one"), RING, target).sound


@pytest.mark.slow
def test_the_cortex_m4_has_a_heap_an_output_and_errno():
    headers = "".join(f"#include <{name}.h>\n" for name in ("errno", "stdio", "stdlib"))
    first_call = 'static int *volatile p; if (!p) { p = malloc(64); puts("ready"); } *p = errno = 1'
    assert check(headers + after(first_call), RING, M4).faults == []


def test_text_that_does_not_compile_names_no_folder():
    with pytest.raises(BuildError, match=r"failed:\nkernel\.c: In function"):
        check("void polymul(void) { x }", RING)
