/* a (f1 f2 + f3) modulo x^n - x - 1, with no fold.
 *
 * Write a polynomial as u[1..n], with its constant term last, and continue it downwards by
 * u[d] = u[d + n] + u[d + n - 1]. Then x^j times it is u[1 - j..n - j]: a shift, and nothing else.
 * The positions become addresses, which is safe only because the AVR has no cache. */
#include "constants.h"
#include "polymul.h"

/* Where a shifted array starts, in bytes from the result. */
typedef struct {
  uint16_t distance;
  int8_t sign;
} Shift;

void polymul_positive(int16_t *c, const int16_t *a, int count);
void polymul_add(int16_t *c, const int16_t *a, const int16_t *b, int count);
void polymul_sparse(int16_t *c, const Shift *shifts, uint8_t count);

/* u[1] is entry FIRST of an a_hat. Rows past u[n] only fill the last block. */
enum { FIRST = N - 1 };

static void extend(int16_t *u) {
  polymul_add(u, u + N, u + N - 1, FIRST);
}

static Shift *aim(Shift *shift, const int16_t *c, const int16_t *u, const polymul_term *f,
                  int weight) {
  for (int k = 0; k < weight; k++)
    *shift++ = (Shift){(uintptr_t)(u + FIRST - f[k].position) - (uintptr_t)c, (int8_t)f[k].sign};
  return shift;
}

/* Out: 0..q-1, as in every array below. */
__attribute__((noinline)) void polymul_forward_a(polymul_a_hat *a_hat, const polymul_t *a) {
  int16_t *u = a_hat->extended;
  polymul_positive(u + FIRST, a + 1, ROWS);
  polymul_positive(u + FIRST + N - 1, a, 1);
  extend(u);
}

void polymul_forward_b(polymul_b_hat *b_hat, const polymul_b_t *b) {
  *b_hat = *b;
}

__attribute__((noinline)) void polymul_multiply(polymul_c_hat *c_hat, const polymul_a_hat *a_hat,
                                                const polymul_b_hat *b_hat) {
  int16_t t[FIRST + ROWS], *c = c_hat->rows;
  Shift shifts[MOST_TERMS];
  aim(shifts, t + FIRST, a_hat->extended, b_hat->f1, POLYMUL_W1);
  polymul_sparse(t + FIRST, shifts, POLYMUL_W1);
  extend(t);
  aim(aim(shifts, c, t, b_hat->f2, POLYMUL_W2), c, a_hat->extended, b_hat->f3, POLYMUL_W3);
  polymul_sparse(c, shifts, POLYMUL_W2 + POLYMUL_W3);
}

static int16_t centred(int16_t x) {
  return x - (Q & ((Q / 2 - x) >> 15));
}

/* c_hat may be c + 1. */
__attribute__((noinline)) void polymul_inverse(polymul_t *c, polymul_c_hat *c_hat) {
  const int16_t *u = c_hat->rows;
  c[0] = centred(u[N - 1]);
  for (int i = 1; i < N; i++)
    c[i] = centred(u[i - 1]);
}

void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b) {
  polymul_a_hat a_hat;
  polymul_forward_a(&a_hat, a);
  polymul_multiply((polymul_c_hat *)(c + 1), &a_hat, b);
  polymul_inverse(c, (polymul_c_hat *)(c + 1));
}
