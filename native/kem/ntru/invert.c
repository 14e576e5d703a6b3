/* Phi is irreducible modulo 2 and modulo 3, so all that key generation inverts is a unit. */
#include "mod2.h"
#include "mod3.h"
#include "ntru.h"

void invert_s3(ternary *out, const ternary *a) {
  int8_t values[N - 1];
  for (int i = 0; i < N - 1; i++)
    values[i] = (int8_t)value_of(a->c[i]);
  invert_mod3(values, values);
  for (int i = 0; i < N - 1; i++)
    out->c[i] = values[i] & MINUS_ONE;
  clear_from(out, N - 1);
}

/* Newton's step doubles the number of right bits: better = y * (2 - a * y). */
static void invert_further(poly *better, const poly *y, const poly *a, poly *scratch) {
  ring_product(scratch, a, y);
  scratch->c[0] -= 2;
  for (int i = 0; i < N; i++)
    scratch->c[i] = -scratch->c[i] & (Q - 1);
  ring_product(better, y, scratch);
}

/* One of the elements of Rq that are 1 / a modulo Phi. */
void invert_sq(poly *out, const poly *a, poly *scratch, poly *more_scratch) {
  int8_t *bits = (int8_t *)scratch;
  for (int i = 0; i < N - 1; i++)
    bits[i] = (a->c[i] ^ a->c[N - 1]) & 1;
  invert_mod2(bits, bits);
  for (int i = 0; i < N - 1; i++)
    out->c[i] = bits[i];
  clear_from(out, N - 1);
  for (int right = 1; right < NTRU_LOG_Q; right *= 4) {
    invert_further(more_scratch, out, a, scratch);
    invert_further(out, more_scratch, a, scratch);
  }
}
