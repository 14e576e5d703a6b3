/* Arithmetic in the ring, on a kernel's parts.
 *
 * These schemes transmit the values of their own transform. If the chosen kernel has those values,
 * in any order, RING_DIRECT is 1 and its parts serve as they are. If not, a second kernel that has
 * them converts to coefficients and back. */
#ifndef RINGLAB_RING_H
#define RINGLAB_RING_H

#include "multiplier.h"
#include "polymul.h"

#define N POLYMUL_N
#define Q POLYMUL_Q

/* Centred coefficients, or values of at most Q, or what ring_forward or ring_multiply left. */
typedef struct {
  _Alignas(RING_ALIGNMENT) int16_t x[N];
} poly;

/* The operand that several products share. It is made in place, from `p`. */
typedef union {
  poly p;
  polymul_b_hat hat;
} factor;

/* From coefficients to values. */
void ring_forward(poly *a);

void ring_factor_of_coefficients(factor *b);
void ring_factor_of_values(factor *b);

/* c = a b and c += a b, for the values a, which are lost. The first may have c = a. */
void ring_multiply(poly *c, poly *a, const factor *b);
void ring_accumulate(poly *c, poly *a, const factor *b);

#if RING_SPAN
/* The same for the RING_SPAN values from `first` on, where each pointer is to those values. */
void polymul_multiply_span(int16_t *c, const int16_t *a, const int16_t *b, unsigned first);
void polymul_accumulate_span(int16_t *c, const int16_t *a, const int16_t *b, unsigned first);
#endif

/* From such a product to its coefficients, or to its values divided by RING_PRODUCT_FACTOR. */
void ring_product_coefficients(poly *c);
void ring_product_values(poly *c);

#endif
