/* The hashes of both schemes, and the choice between a genuine secret and the rejection value. */
#ifndef HASH_H
#define HASH_H

#include "arithmetic.h"

#define HASH_BYTES 32

/* The byte that goes first. */
enum { REJECTED, ACCEPTED, CONFIRM, INPUT, KEY, SHORT };

/* The first half of SHA-512(domain, in). out may be in. */
void hash(uint8_t out[HASH_BYTES], uint8_t domain, const uint8_t *in, size_t n);
/* The same of (domain, first, rest). */
void hash_both(uint8_t out[HASH_BYTES], uint8_t domain, const uint8_t first[HASH_BYTES],
               const uint8_t *rest, size_t n);

/* The shared secret: from `input` if ct equals `again`, and from `fallback` if not. */
void hash_session(uint8_t ss[HASH_BYTES], const uint8_t ct[CT_BYTES], const uint8_t again[CT_BYTES],
                  const uint8_t input[HASH_BYTES], const uint8_t fallback[HASH_BYTES]);

#endif
