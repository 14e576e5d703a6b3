/* Sums of products modulo q. A sum is centred, so it is no larger than a product may be. */
#include "barrett.h"
#include "polymul.h"

void polymul_accumulate(polymul_c_hat *c_hat, const polymul_a_hat *a_hat,
                        const polymul_b_hat *b_hat) {
  _Alignas(4) polymul_c_hat product;
  polymul_multiply(&product, a_hat, b_hat);
  for (unsigned i = 0; i < sizeof product.leaf0 / sizeof *product.leaf0; i++) {
    int32_t sum = c_hat->leaf0[i] + product.leaf0[i];
    int32_t quotient = (int32_t)(((int64_t)sum * BARRETT + (INT64_C(1) << 31)) >> 32);
    c_hat->leaf0[i] = (int16_t)(sum - quotient * POLYMUL_Q);
  }
}
