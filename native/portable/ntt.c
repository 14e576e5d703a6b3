/* The functions of ntt.h. The layers are those of polymul.h, whose word PLACE(i) is value i but
 * for a factor: THERE after the forward layers, and BACK before the inverse ones.
 *
 * REDUCE divides by R, the size of a word. A sum of D products of words below q comes out below
 * q, since D q < R / 2; so does any word times a centred constant. */
#include "ntt.h"

#include "aligned.h"
#include "reductions.h"

#include "ntt_constants.h"

enum { D = POLYMUL_NTT_DEGREE, FACTORS = POLYMUL_N / D };

static inline word times(word a, word b) {
  return REDUCE((wide)a * b);
}

/* In: |a| < q. */
static inline word lifted(word a) {
  return (word)positive(a, POLYMUL_Q);
}

static inline word centred(word a) {
  word r = lifted(a);
  return (word)(r - (POLYMUL_Q & ((int32_t)(POLYMUL_Q / 2 - r) >> 31)));
}

static inline polymul_value_t written(word a) {
  return (polymul_value_t)(POLYMUL_NTT_CENTRED ? centred(a) : lifted(a));
}

/* c = a b / R modulo x^D - root. */
static inline void base_product(word *c, const polymul_value_t *a, const polymul_value_t *b,
                                word root) {
  for (int k = 0; k < D; k++) {
    wide sum = 0;
    for (int i = k + 1; i < D; i++)
      sum += (wide)a[i] * b[D + k - i];
    if (k < D - 1)
      sum = (wide)REDUCE(sum) * root;
    for (int i = 0; i <= k; i++)
      sum += (wide)a[i] * b[k - i];
    c[k] = REDUCE(sum);
  }
}

void polymul_ntt_forward(polymul_value_t *values, const polymul_t *a) {
  ALIGNED polymul_a_hat hat;
  polymul_forward_a(&hat, a);
  for (int i = 0; i < POLYMUL_N; i++)
    values[i] = written(times(hat.leaf0[PLACE(i)], THERE));
}

void polymul_ntt_inverse(polymul_t *a, const polymul_value_t *values) {
  ALIGNED polymul_c_hat hat;
  for (int i = 0; i < POLYMUL_N; i++)
    hat.leaf0[PLACE(i)] = centred(times(values[i], BACK));
  polymul_inverse(a, &hat);
}

/* PRODUCT is R / SCALE: a base product has lost R, and has the scale twice. */
static inline void products(polymul_value_t *c, const polymul_value_t *a, const polymul_value_t *b,
                            int add) {
  for (int j = 0; j < FACTORS; j++, a += D, b += D, c += D) {
    word product[D];
    base_product(product, a, b, roots[j]);
    for (int i = 0; i < D; i++)
      c[i] = written(REDUCE((wide)product[i] * PRODUCT + (add ? (wide)c[i] * ONE : 0)));
  }
}

void polymul_ntt_multiply(polymul_value_t *c, const polymul_value_t *a, const polymul_value_t *b) {
  products(c, a, b, 0);
}

void polymul_ntt_accumulate(polymul_value_t *c, const polymul_value_t *a,
                            const polymul_value_t *b) {
  products(c, a, b, 1);
}

/* Faddeev and LeVerrier's recurrence, which finds a b whose product with a is a number, and
 * returns that. The trace is D times the constant term, so steps[k] is 1 - D / k. */
static word adjugate(polymul_value_t *result, const polymul_value_t *a, word root) {
  polymul_value_t b[D] = {ONE};
  word product[D];
  for (int k = 1; k < D; k++) {
    base_product(product, a, b, root);
    product[0] = times(product[0], steps[k]);
    for (int i = 0; i < D; i++)
      b[i] = (polymul_value_t)product[i];
  }
  base_product(product, a, b, root);
  for (int i = 0; i < D; i++)
    result[i] = b[i];
  return product[0];
}

/* By Fermat's theorem, whose exponent is public. 0 gives 0. */
static word reciprocal(word a) {
  word power = ONE;
  for (uint32_t rest = POLYMUL_Q - 2; rest; rest >>= 1, a = times(a, a))
    if (rest & 1)
      power = times(power, a);
  return power;
}

/* One reciprocal serves all the factors. The values are taken as R times something, which
 * RECIPROCAL = (SCALE / R)^2 makes good. */
int polymul_ntt_invert(polymul_value_t *c, const polymul_value_t *a) {
  word norms[FACTORS], before[FACTORS], all = ONE;
  for (int j = 0; j < FACTORS; j++) {
    norms[j] = adjugate(c + D * j, a + D * j, roots[j]);
    before[j] = all;
    all = times(all, norms[j]);
  }
  word rest = times(reciprocal(all), RECIPROCAL);
  for (int j = FACTORS - 1; j >= 0; j--) {
    word factor = times(rest, before[j]);
    rest = times(rest, norms[j]);
    for (int i = 0; i < D; i++)
      c[D * j + i] = written(times(c[D * j + i], factor));
  }
  return (int)(-(uint32_t)lifted(all) >> 31);
}
