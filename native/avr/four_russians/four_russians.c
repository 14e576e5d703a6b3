/* a b for a ternary b, by the method of the Four Russians: no product, and one addition for DIGITS
 * pairs of coefficients. Each tile of a gets a table of all its signed sums, and b picks the rows.
 * No branch depends on b but addresses do, which is safe only because the AVR has no cache. */
#include <string.h>

#include "constants.h"
#include "polymul.h"

enum { TILE = DIGITS * LANES };
typedef uint16_t Table[PATTERNS][LANES];

void polymul_tabulate(Table table, const int16_t *tile);
void polymul_add_rows(Table table, const uint16_t *offsets, uint16_t *sums);

void polymul_forward_a(polymul_a_hat *a_hat, const polymul_t *a) {
  memcpy(a_hat, a, sizeof *a_hat);
}

/* Step i takes the row of the pattern (b[i], b[i - LANES], ...). The last steps empty the window.
 */
__attribute__((noinline)) void polymul_forward_b(polymul_b_hat *b_hat, const polymul_b_t *b) {
  for (int lane = 0; lane < LANES; lane++) {
    uint8_t t0 = 0, t1 = 0, t2 = 0;
    for (int i = lane; i < STEPS; i += LANES) {
      uint8_t trit = (uint8_t)b[i], row = (uint8_t)(PATTERNS / 2 + trit + 3 * t2);
      /* t2 is the value of the last three trits, t1 of the last two, and t0 of the last one. */
      t2 = (uint8_t)(trit + 3 * t1), t1 = (uint8_t)(trit + 3 * t0), t0 = trit;
      b_hat->leaf0[i] = row * sizeof(uint16_t[LANES]);
    }
  }
  b_hat->leaf0[STEPS] = UINT16_MAX;
}
_Static_assert(DIGITS == 4, "polymul_forward_b remembers three trits");

void polymul_accumulate(polymul_c_hat *c_hat, const polymul_a_hat *a_hat,
                        const polymul_b_hat *b_hat) {
  Table table;
  for (int i = 0; i < PADDED; i += TILE) {
    polymul_tabulate(table, a_hat->leaf0 + i);
    polymul_add_rows(table, b_hat->leaf0, c_hat->leaf0 + i);
  }
}

__attribute__((noinline)) void polymul_multiply(polymul_c_hat *c_hat, const polymul_a_hat *a_hat,
                                                const polymul_b_hat *b_hat) {
  memset(c_hat, 0, sizeof *c_hat);
  polymul_accumulate(c_hat, a_hat, b_hat);
}

/* a is used where it is, and until the end c holds the offsets. */
void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b) {
  polymul_c_hat c_hat;
  polymul_forward_b((polymul_b_hat *)c, b);
  polymul_multiply(&c_hat, (const polymul_a_hat *)a, (polymul_b_hat *)c);
  polymul_inverse(c, &c_hat);
}
