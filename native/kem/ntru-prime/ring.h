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
typedef struct {
  ALIGNED int16_t at[LENGTH];
} poly;

#ifdef __AVR__
typedef poly transformed;
#else
typedef polymul_b_hat transformed;
#endif

static inline void clear_tail(poly *a) {
  for (int i = P; i < LENGTH; i++)
    a->at[i] = 0;
}

/* a = a b in R/q. Every product of both schemes has a ternary b. */
void modqmul(poly *a, const poly *b);
/* The same in two parts, for a b that is used twice. */
void modqmul_transform(transformed *b_hat, const poly *b);
void modqmul_transformed(poly *a, const transformed *b_hat);
/* a = a b in R/3. */
void r3mul(poly *a, const poly *b);
/* a = 1 / (3 a) in R/q. In: 0 < 3 |a| < q / 2. */
void invert_modq(poly *a);

#endif
