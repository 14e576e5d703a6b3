/* a * (f1 * f2 + f3) as (a * f1) * f2 + a * f3, where f1, f2 and f3 are lists of signed positions.
 *
 * No branch depends on an operand, but addresses depend on the positions. So the positions stay
 * secret only on a processor with no data cache.
 *
 * In the ranges, A bounds the coefficients of a, and g is the most entries of one shifted copy that
 * the fold adds into one place: 1 for x^n - 1, and 2 for x^n - x - 1. ProductForm.bounds() has the
 * numbers, and a ProductForm whose sums might not fit 32 bits is refused. */
#include "polymul.h"
#include "reductions.h"

enum { N = POLYMUL_N, PLAIN = 2 * N - 1 };

/* sum += a * f, for `length` entries of a. Each term adds at most max |a[i]| to an entry. */
static void add_product(int32_t *restrict sum, const int32_t *restrict a, int length,
                        const polymul_term *f, int weight) {
  for (int k = 0; k < weight; k++) {
    int32_t *shifted = sum + f[k].position, negative = f[k].sign >> 1;
    for (int i = 0; i < length; i++)
      shifted[i] += (a[i] ^ negative) - negative;
  }
}

/* The fold is a sparse product too: of the high entries and the terms of x^n. It goes from the top
 * down, in blocks that never land on themselves. Out: the bound on the sum grows g times. */
static void fold(int32_t *sum) {
  static const polymul_term relation[] = {POLYMUL_RELATION};
  for (int top = PLAIN; top > N; top -= POLYMUL_BLOCK) {
    int start = top - POLYMUL_BLOCK > N ? top - POLYMUL_BLOCK : N;
    add_product(sum + start - N, sum + start, top - start, relation,
                sizeof relation / sizeof *relation);
  }
}

/* Out: at most A. */
void polymul_forward_a(polymul_a_hat *a_hat, const polymul_t *a) {
  for (int i = 0; i < N; i++)
    a_hat->wide[i] = a[i];
}

void polymul_forward_b(polymul_b_hat *b_hat, const polymul_b_t *b) {
  *b_hat = *b;
}

/* t = a * f1 is at most g w1 A once folded. Out: at most (g w1 w2 + w3) A. */
void polymul_multiply(polymul_c_hat *c_hat, const polymul_a_hat *a_hat,
                      const polymul_b_hat *b_hat) {
  int32_t t[PLAIN] = {0};
  add_product(t, a_hat->wide, N, b_hat->f1, POLYMUL_W1);
  fold(t);
  *c_hat = (polymul_c_hat){{0}};
  add_product(c_hat->plain, t, N, b_hat->f2, POLYMUL_W2);
  add_product(c_hat->plain, a_hat->wide, N, b_hat->f3, POLYMUL_W3);
}

/* The only reduction modulo q. It takes at most g (g w1 w2 + w3) A < 2^31. */
void polymul_inverse(polymul_t *c, polymul_c_hat *c_hat) {
  fold(c_hat->plain);
  for (int i = 0; i < N; i++) {
    int32_t r = centre(c_hat->plain[i], POLYMUL_Q, POLYMUL_RECIPROCAL, POLYMUL_DROP);
    c[i] = (polymul_t)(POLYMUL_Q % 2 ? r : positive(r, POLYMUL_Q));
  }
}
