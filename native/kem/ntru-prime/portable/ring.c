/* Products in R/q, from the multiplier's parts: so a product may replace its operand. */
#include "ring.h"

void modqmul_transform(transformed *b_hat, const poly *b) {
  polymul_forward_b(b_hat, b->at);
}

void modqmul_transformed(poly *a, const transformed *b_hat) {
  ALIGNED polymul_a_hat a_hat;
#if POLYMUL_IN_PLACE
  polymul_c_hat *c_hat = &a_hat;
#else
  ALIGNED polymul_c_hat c_hat[1];
#endif
  polymul_forward_a(&a_hat, a->at);
  polymul_multiply(c_hat, &a_hat, b_hat);
  polymul_inverse(a->at, c_hat);
  clear_tail(a);
}

void modqmul(poly *a, const poly *b) {
  ALIGNED transformed b_hat;
  modqmul_transform(&b_hat, b);
  modqmul_transformed(a, &b_hat);
}
