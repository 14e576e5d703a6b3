/* The whole product, from the parts that polymul.h declares. */
#include "polymul.h"

void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b) {
  polymul_a_hat a_hat;
  polymul_b_hat b_hat;
#if POLYMUL_IN_PLACE
  polymul_c_hat *c_hat = &a_hat;
#else
  polymul_c_hat c_hat[1];
#endif
  polymul_forward_a(&a_hat, a);
  polymul_forward_b(&b_hat, b);
  polymul_multiply(c_hat, &a_hat, &b_hat);
  polymul_inverse(c, c_hat);
}
