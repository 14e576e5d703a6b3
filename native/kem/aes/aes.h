/* The first n < 2^16 bytes of AES-256's key stream in counter mode, from a counter of zero. */
#ifndef AES_H
#define AES_H

#include <stddef.h>
#include <stdint.h>

/* No branch or address depends on the key. */
void aes256_ctr(uint8_t *out, size_t n, const uint8_t key[32]);
/* For a key that is public. It may look up tables. */
void public_aes256_ctr(uint8_t *out, size_t n, const uint8_t key[32]);

#endif
