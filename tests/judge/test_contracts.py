"""Real code is judged as it is: with its own names, types, tables, ranges and workloads."""

import pytest

from ringlab import Kernel, Strategy, Workload
from ringlab.judge import check
from support.judged import A72, HOST, M4, RING, TARGETS, kinds

GAUSS = "17, x^2+1"
FORWARD = """
#include <stdint.h>
const int16_t roots[2] = {4, 13};
typedef struct { uint16_t coefficients[2]; } poly;
static void evaluate(int16_t *out, uint16_t u, uint16_t v, const int16_t *w) {
  for (int i = 0; i < 2; i++) out[i] = (u + (uint32_t)v * w[i]) % 17;
}
void in_place(int16_t *x) { evaluate(x, x[0], x[1], roots); }
void structure(poly *p) { in_place((int16_t *)p); }
void with_table(int16_t *x, const int16_t *w) { evaluate(x, x[0], x[1], w); }
void widening(const int8_t *in, int32_t *out) {
  out[0] = in[0] + 4 * in[1], out[1] = in[0] - 4 * in[1];
}
void with_root(int16_t *x, int root) {
  int u = x[0], v = x[1] * root;
  x[0] = u + v, x[1] = u - v;
}
void with_six(int one, int two, int three, int four, volatile int five, int16_t *x) {
  five -= one + two + three + four;
  with_root(x, five);
}
"""


def forward(call, target=M4, **options):
    return check(FORWARD, GAUSS, target, transform=call, **options)


@pytest.mark.slow
def test_a_convention_that_explains_the_failures_is_named():
    [fault] = forward("in_place").faults
    assert "It fails only on negative inputs" in fault.message
    assert "--input-range 0..16" in fault.message
    assert forward("in_place", input_range="0..16").proof.covers == "every a in 0..16"
    [fault] = forward("with_root(x, 4)", input_range=9000).faults
    assert "negative" not in fault.message
    assert "only on inputs outside -8..8" in fault.message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("call", "called", "covers"),
    [
        ("structure", "structure(a)", "0..16"),
        ("widening", "widening(a, c)", "-8..8"),
        ("with_table(uint16_t *x, roots)", "with_table(a, roots)", "0..16"),
    ],
)
def test_the_types_come_from_the_prototype_or_the_call(call, called, covers):
    verdict = forward(call)
    assert (verdict.proof.status, verdict.call) == ("proved", called)
    assert verdict.proof.covers == f"every a in {covers}"


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_an_argument_may_be_an_integer(target):
    assert forward("with_root(x, -4)", target).transform["roots"] == [13, 4]


@pytest.mark.slow
@pytest.mark.parametrize("target", [HOST, M4, A72])
def test_six_arguments_arrive_in_registers_or_on_the_stack(target):
    verdict = forward("with_six(1, 2, 3, 5, 15, x)", target)
    assert (verdict.proof.status, verdict.transform["roots"]) == ("proved", [4, 13])


def test_a_table_that_was_not_named_is_suggested():
    assert '"with_table(x, roots)"' in forward("with_table").notes[0]


@pytest.mark.slow
def test_assembly_takes_its_types_from_a_header():
    lines = ".syntax unified; .global f; f: ldrd r1, r2, [r0]; add r3, r1, r2, lsl #2;"
    lines += "sub r1, r1, r2, lsl #2; strd r3, r1, [r0]; bx lr"
    files = {"f.S": lines.replace(";", "\n"), "f.h": "void f(long x[2]);"}
    assert check(files, GAUSS, M4, transform="f").proof.status == "proved"
    assert not check({"f.S": files["f.S"]}, GAUSS, M4, transform="f").sound


PRODUCT = """
#include <stdint.h>
void mul(const uint16_t *a, const B *b, uint16_t *c) {
  c[0] = (uint32_t)a[0] * b[0] - (uint32_t)a[1] * b[1];
  c[1] = (uint32_t)a[0] * b[1] + (uint32_t)a[1] * b[0];
}
"""


@pytest.mark.slow
def test_lazy_results_get_their_cycles_once_their_range_is_given():
    options = {"function": "mul", "flags": "-O2 -DB=int8_t", "small": True}
    [fault] = check(PRODUCT, "2048, x^2+1", M4, **options).faults
    assert (fault.kind, "--output-range" in fault.message) == ("range", True)
    verdict = check(PRODUCT, "2048, x^2+1", M4, output_range="-4096..4095", **options)
    assert (verdict.call, verdict.proof.status) == ("mul(a, b, c)", "proved")
    assert verdict.measurement.cycles > 0


NARROW = """
#include "polymul.h"
void polymul_matrix(polymul_t *c, const polymul_t *a, const polymul_b_t *b) {
  for (int i = 0; i < POLYMUL_ROWS; i++, c += POLYMUL_STRIDE) {
    int16_t real = 0, imaginary = 0;
    for (int j = 0; j < POLYMUL_COLUMNS; j++, a += POLYMUL_STRIDE) {
      const polymul_b_t *s = b + j * POLYMUL_STRIDE;
      real += a[0] * s[0] - a[1] * s[1], imaginary += a[0] * s[1] + a[1] * s[0];
    }
    c[0] = real, c[1] = imaginary;
  }
}
"""


@pytest.mark.slow
def test_a_matrix_is_right_for_its_workload_and_for_no_wider_one():
    def judged(b):
        workload = Workload(b=b, shape=(2, 3))
        return check(NARROW, "3329, x^2+1", M4, workload, output_range=32767)

    # Six terms of 1664 times 3 fit 16 bits, and of 1664 times 4 they do not.
    assert judged(3).proof.status == "proved"
    assert kinds(judged(4)) == ["wrong"]
    assert "If it needs a narrow b, give --b-range" in judged(None).faults[0].message


@pytest.mark.slow
@pytest.mark.parametrize(
    "workload", [Workload(b=1), Workload(a=9, b=2, b_weight=3, shape=(2, 2))], ids=str
)
def test_an_export_supplies_its_own_workload(workload):
    files = Kernel(Strategy(RING, workload).lift(65537), M4)._source.files
    verdict = check(files, RING, M4, proof_time=0.01)
    assert (verdict.faults, verdict.workload) == ([], workload)
    assert not check(files, RING, M4, Workload(1664, 1664), proof_time=0.01).sound
