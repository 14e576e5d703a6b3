/* The rings R/q and R/3 modulo x^p - x - 1. */
#ifndef RING_H
#define RING_H

#include "arithmetic.h"
#include "polymul.h"

#ifdef __AVR__
#define ALIGNED
#else
#define ALIGNED _Alignas(32)
#endif

/* Centred coefficients, and then zeros: as many as any multiplier or vector loop may read. */
enum { LENGTH = ROUND_UP(POLYMUL_LEN, 16) };
typedef struct {
  ALIGNED int16_t at[LENGTH];
} poly;

static inline void clear_tail(poly *a) {
  for (int i = P; i < LENGTH; i++)
    a->at[i] = 0;
}

/* a = a b in R/q. Every product of both schemes has a ternary b. */
void modqmul(poly *a, const poly *b);
/* The same, after polymul_forward_b. */
void modqmul_transformed(poly *a, const polymul_b_hat *b);
/* a = a b in R/3. */
void r3mul(poly *a, const poly *b);
/* a = 1 / (3 a) in R/q. In: 0 < 3 |a| < q / 2. */
void invert_modq(poly *a);

#endif
