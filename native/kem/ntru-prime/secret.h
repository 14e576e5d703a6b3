/* The secret f of Streamlined NTRU Prime, which is in Short or in product form. */
#ifndef SECRET_H
#define SECRET_H

#include "ring.h"

/* Draw f, and write it as the secret key has it. */
void sample_secret(poly *f, uint8_t encoded[F_BYTES]);
/* a = a f in R/q. */
void secretmul(poly *a, const uint8_t encoded[F_BYTES]);

#endif
