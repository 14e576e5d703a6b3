/* Products in R/q, by whole calls. These kernels have no transform worth sharing, and a whole call
 * needs less of the 16 kB than its parts do. */
#include "ring.h"

void modqmul(poly *a, const poly *b) {
  poly copy = *a;
  polymul(a->at, copy.at, b->at);
  clear_tail(a);
}

void modqmul_transform(transformed *b_hat, const poly *b) {
  *b_hat = *b;
}

void modqmul_transformed(poly *a, const transformed *b_hat) {
  modqmul(a, b_hat);
}
