/* Kyber's inner encryption, which is not secure against chosen ciphertexts. */
#ifndef RINGLAB_CPA_H
#define RINGLAB_CPA_H

#include "poly.h"

#define VECTOR_BYTES (K * BYTES(VALUE_BITS))
#define SECRET_BYTES (SEED_ONLY ? SEED : VECTOR_BYTES)
#define PK_BYTES (VECTOR_BYTES + SEED)
#define CT_BYTES (K * BYTES(DU) + BYTES(DV))

void cpa_keygen(uint8_t *pk, uint8_t *secret, const uint8_t rho[SEED], const uint8_t sigma[SEED]);
void cpa_encrypt(sink *ct, const uint8_t *pk, const uint8_t m[SEED], const uint8_t coins[SEED]);
void cpa_decrypt(uint8_t m[SEED], const uint8_t *secret, const uint8_t *ct);

#endif
