/* Polynomials from random bytes: four for each coefficient, read as a little-endian word. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include "ring.h"

/* Short: ternary, and of weight w. */
void sample_short(poly *a);

/* Streamlined NTRU Prime: ternary, of any weight. */
void sample_small(poly *a);

/* NTRU LPRime: from the AES stream under a key. */
void sample_short_from(poly *a, const uint8_t secret[32]);
void sample_generator(poly *a, const uint8_t seed[32]);

#endif
