/* Returns 0 if polymul gives every product in vectors.h, and else the number of one that fails. */
#include "polymul.h"
#include "vectors.h"

static _Alignas(32) polymul_t a[POLYMUL_LEN], c[POLYMUL_LEN];
static _Alignas(32) polymul_b_t b[POLYMUL_LEN];

int main(void) {
  for (long row = 0; row < VECTORS; row++) {
    for (long i = 0; i < POLYMUL_N; i++) {
      a[i] = (polymul_t)vectors_a[row * POLYMUL_N + i];
      b[i] = (polymul_b_t)vectors_b[row * POLYMUL_N + i];
    }
    polymul(c, a, b);
    for (long i = 0; i < POLYMUL_N; i++)
      if (c[i] != vectors_c[row * POLYMUL_N + i])
        return (int)row + 1;
  }
  return 0;
}
