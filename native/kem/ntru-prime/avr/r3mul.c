/* The product in R/3, by a kernel for that ring (CDG19, section 3.1). */
#include "mod3mul.h"
#include "ring.h"

void r3mul(poly *a, const poly *b) {
  poly copy = *a;
  mod3mul(a->at, copy.at, b->at);
  clear_tail(a);
}
