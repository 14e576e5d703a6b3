/* Returns 0 if polymul_matrix gives every result in vectors.h, and else the number of one that
 * fails. */
#include "polymul.h"
#include "vectors.h"

enum { ENTRIES = POLYMUL_ROWS * POLYMUL_COLUMNS };

static _Alignas(32) polymul_t a[ENTRIES * POLYMUL_STRIDE], c[POLYMUL_ROWS * POLYMUL_STRIDE];
static _Alignas(32) polymul_b_t b[POLYMUL_COLUMNS * POLYMUL_STRIDE];

/* Where coefficient i of polynomials that lie end to end goes in a buffer. */
static long place(long i) {
  return i / POLYMUL_N * POLYMUL_STRIDE + i % POLYMUL_N;
}

int main(void) {
  const long n = POLYMUL_N;
  for (long k = 0; k < VECTORS; k++) {
    for (long i = 0; i < ENTRIES * n; i++)
      a[place(i)] = vectors_a[k * ENTRIES * n + i];
    for (long i = 0; i < POLYMUL_COLUMNS * n; i++)
      b[place(i)] = vectors_b[k * POLYMUL_COLUMNS * n + i];
    polymul_matrix(c, a, b);
    for (long i = 0; i < POLYMUL_ROWS * n; i++)
      if (c[place(i)] != vectors_c[k * POLYMUL_ROWS * n + i])
        return (int)k + 1;
  }
  return 0;
}
