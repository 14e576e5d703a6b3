"""A matrix kernel may lift each product alone, and add the results."""

import pytest

from ringlab import Workload, check

SOURCE = """
#include <stdint.h>
static int16_t reduced(int32_t x) {
  volatile int16_t r = x - 257 * (int32_t)(((int64_t)x * 16711935 + (1ll << 31)) >> 32);
  return r;
}
/* Modulo x^2 + 1. Modulo 257, 16 times 241 is 1. */
void polymul_matrix(int16_t *c, const int16_t *a, const int16_t *b) {
  for (int i = 0; i < 2; i++) {
    int32_t sum[2] = {0, 0};
    for (int j = 0; j < 2; j++) {
      int32_t u = reduced(16 * a[4 * i + 2 * j]), v = reduced(16 * a[4 * i + 2 * j + 1]);
      sum[0] += reduced(241 * (u * b[2 * j] - v * b[2 * j + 1]));
      sum[1] += reduced(241 * (v * b[2 * j] + u * b[2 * j + 1]));
    }
    c[2 * i] = sum[0] & 1023;
    c[2 * i + 1] = sum[1] & 1023;
  }
}
"""


@pytest.mark.slow
@pytest.mark.parametrize(("top", "status"), [(64, "proved"), (65, "refuted")])
def test_the_modulus_must_hold_one_product_and_not_their_sum(top, status):
    workload = Workload(a=top, b=1, shape=(2, 2))
    verdict = check(SOURCE, "1024, x^2+1", "cortex-m4", workload=workload, input_range=top)
    assert verdict.proof.status == status, verdict.proof.reason
