/* Kyber's transform and its inverse at any size, for the tests of `check --transform`. ROOT has the
 * order 2n/DEGREE. */
#include "polymul.h"

#ifndef SCALE
#define SCALE 1
#endif
#ifndef TWIDDLE
#define TWIDDLE(i) twiddle(i)
#endif

enum { N = POLYMUL_N, Q = POLYMUL_Q, LEAVES = N / DEGREE };

/* Montgomery's, so it divides by 2^16. */
static int16_t times(int16_t x, int16_t y) {
  int32_t product = (int32_t)x * y;
  uint16_t inverse = Q;
  for (int i = 0; i < 3; i++)
    inverse = (uint16_t)(inverse * (2u - Q * inverse));
  return (int16_t)((product - (int32_t)(int16_t)((uint32_t)product * inverse) * Q) >> 16);
}

#define LIFTED(x) (int16_t)(((int32_t)(x) << 16) % Q)

static int16_t power(int exponent) {
  int16_t result = LIFTED(1);
  while (exponent--)
    result = times(result, LIFTED(ROOT));
  return result;
}

static int twiddle(int i) {
  int reversed = 0;
  for (int bit = 1; bit < LEAVES; bit *= 2, i /= 2)
    reversed = 2 * reversed + i % 2;
  return reversed;
}

void ntt(polymul_t *x) {
  for (int half = N / 2, block = 1; half >= DEGREE; half /= 2)
    for (int start = 0; start < N; start += 2 * half, block++) {
      int16_t zeta = power(TWIDDLE(block));
      for (int i = start; i < start + half; i++) {
        int16_t t = times(zeta, x[i + half]);
        x[i + half] = x[i] - t;
        x[i] += t;
      }
    }
  for (int i = 0; i < N; i++)
    x[i] = times(x[i], LIFTED(SCALE));
}

/* It leaves the factor n/DEGREE. */
void inverse(polymul_t *x) {
  for (int half = DEGREE, first = LEAVES / 2; half < N; half *= 2, first /= 2)
    for (int start = 0, block = first; start < N; start += 2 * half, block++) {
      int16_t zeta = power(2 * LEAVES - TWIDDLE(block));
      for (int i = start; i < start + half; i++) {
        int16_t difference = x[i] - x[i + half];
        x[i] += x[i + half];
#ifndef LAZY
        x[i] = times(x[i], LIFTED(1));
#endif
        x[i + half] = times(zeta, difference);
      }
    }
}

void reversed(polymul_t *out, const polymul_t *in) {
  polymul_t x[N];
  for (int i = 0; i < N; i++)
    x[i] = in[i];
  ntt(x);
  for (int i = 0; i < N; i++)
    out[i] = x[N - 1 - i];
}

void round_trip(polymul_t *x) {
  ntt(x);
  inverse(x);
}
