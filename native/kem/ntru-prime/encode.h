/* Polynomials as bytes. Every string decodes. */
#ifndef ENCODE_H
#define ENCODE_H

#include "ring.h"

#define SMALL_BYTES ((P + 3) / 4)

/* Ternary coefficients, four to a byte. */
void encode_small(uint8_t out[SMALL_BYTES], const poly *a);
void decode_small(poly *a, const uint8_t in[SMALL_BYTES]);

void encode_full(uint8_t out[FULL_BYTES], const poly *a);
void decode_full(poly *a, const uint8_t in[FULL_BYTES]);

/* Encoding rounds each coefficient to a multiple of 3. */
void encode_rounded(uint8_t out[ROUNDED_BYTES], const poly *a);
void decode_rounded(poly *a, const uint8_t in[ROUNDED_BYTES]);

#endif
