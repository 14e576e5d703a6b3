/* The product in R/3, by the kernel of R/q. Its coefficients are too small to wrap modulo q. */
#include "ring.h"

_Static_assert(2 * P <= HALF, "a product of ternary elements reaches 2 p");

void r3mul(poly *a, const poly *b) {
  modqmul(a, b);
  for (int i = 0; i < LENGTH; i++) {
    uint16_t x = (uint16_t)(a->at[i] + HALF + 1);
    a->at[i] = (int16_t)(x - 3 * third(x) - 1);
  }
}
