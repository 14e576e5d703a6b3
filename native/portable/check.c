/* Returns 0 if polymul gives every product in vectors.h, and else the number of one that fails. */
#include "polymul.h"
#include "vectors.h"

static _Alignas(32) polymul_t a[POLYMUL_LEN], c[POLYMUL_LEN];
#ifdef POLYMUL_W1 /* A product form: b is pairs of a position and a sign. */
enum { B_ENTRIES = sizeof(polymul_b_t) / sizeof(int16_t) };
static _Alignas(32) int16_t b[B_ENTRIES];
#else
enum { B_ENTRIES = POLYMUL_N };
static _Alignas(32) polymul_b_t b[POLYMUL_LEN];
#endif

int main(void) {
  for (long row = 0; row < VECTORS; row++) {
    for (long i = 0; i < POLYMUL_N; i++)
      a[i] = vectors_a[row * POLYMUL_N + i];
    for (long i = 0; i < B_ENTRIES; i++)
      b[i] = vectors_b[row * B_ENTRIES + i];
    polymul(c, a, (const polymul_b_t *)b);
    for (long i = 0; i < POLYMUL_N; i++)
      if (c[i] != vectors_c[row * POLYMUL_N + i])
        return (int)row + 1;
  }
  return 0;
}
