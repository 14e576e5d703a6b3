/* NIST's interface to a KEM. Buffers are aligned to 32 bytes, and do not overlap. */
#ifndef KEM_H
#define KEM_H

#include <stddef.h>
#include <stdint.h>

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk);
int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

void randombytes(uint8_t *out, size_t n);

#endif
