#include "ntru.h"

void ring_product(poly *c, const poly *a, const poly *b) {
  fullmul(c->c, a->c, b->c);
  clear_from(c, N);
}

void ring_small_product(poly *c, const poly *a, const ternary *b) {
  smallmul(c->c, a->c, b->c);
  clear_from(c, N);
}

/* Centres the coefficients, and reduces modulo (3, Phi). The shift by q / 2 cancels. */
void ring_to_s3(poly *a, int16_t minus_one) {
  uint16_t offset = (uint16_t)(3 * (Q / 2) - (a->c[N - 1] ^ Q / 2));
  for (int i = 0; i < N; i++)
    a->c[i] = (int16_t)(centred_mod3((uint16_t)((a->c[i] ^ Q / 2) + offset)) & minus_one);
}

void ring_to_sq(poly *a) {
  int16_t top = a->c[N - 1];
  for (int i = 0; i < N; i++)
    a->c[i] = (a->c[i] - top) & (Q - 1);
}

/* Multiplies by G / g, which is 3 for HPS and 3(x - 1) for HRSS. */
void ring_scale(poly *a) {
  int16_t before = a->c[N - 1];
  for (int i = 0; i < N; i++) {
    int16_t now = a->c[i];
    a->c[i] = (int16_t)(3u * (unsigned)(HRSS ? before - now : now) & (Q - 1));
    before = now;
  }
}

#if HRSS
/* c += sign * (x - 1) * t, where (x - 1) * t = m + k * Phi modulo 3. At x = 1 this gives k, and
 * then t's coefficients are the running sums of -(m + k * Phi). */
void ring_add_lift(poly *c, const ternary *m, int sign) {
  int sum = 0;
  for (int i = 0; i < N; i++)
    sum += value_of(m->c[i]);
  int k = centred_mod3((uint16_t)(3 * N - (N % 3 == 1 ? sum : -sum)));
  int before = 0;
  sum = 3 * N; /* Stays in n..5n. */
  for (int i = 0; i < N; i++) {
    sum -= value_of(m->c[i]) + k;
    int t = centred_mod3((uint16_t)sum);
    c->c[i] = (c->c[i] + sign * (before - t)) & (Q - 1);
    before = t;
  }
}
#else
void ring_add_lift(poly *restrict c, const ternary *restrict m, int sign) {
  for (int i = 0; i < N; i++)
    c->c[i] = (c->c[i] + sign * m->c[i]) & (Q - 1);
}
#endif
