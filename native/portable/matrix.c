/* A matrix times a vector, from the parts that polymul.h declares. Each entry of the vector is
 * transformed once, and each row is transformed back once. */
#include "aligned.h"
#include "polymul.h"

void polymul_matrix(polymul_t *c, const polymul_t *a, const polymul_b_t *b) {
  struct {
    ALIGNED polymul_b_hat hat;
  } vector[POLYMUL_COLUMNS];
  ALIGNED polymul_a_hat entry;
  ALIGNED polymul_c_hat sum;
  for (int j = 0; j < POLYMUL_COLUMNS; j++, b += POLYMUL_STRIDE)
    polymul_forward_b(&vector[j].hat, b);
  for (int i = 0; i < POLYMUL_ROWS; i++, c += POLYMUL_STRIDE) {
    for (int j = 0; j < POLYMUL_COLUMNS; j++, a += POLYMUL_STRIDE) {
      polymul_forward_a(&entry, a);
      if (j == 0)
        polymul_multiply(&sum, &entry, &vector[j].hat);
      else
        polymul_accumulate(&sum, &entry, &vector[j].hat);
    }
    polymul_inverse(c, &sum);
  }
}
