/* NewHope's inner encryption, which is not secure against chosen ciphertexts. */
#ifndef RINGLAB_CPA_H
#define RINGLAB_CPA_H

#include "poly.h"

#define POLY_BYTES BYTES(VALUE_BITS)
#define SECRET_BYTES (SEED_ONLY ? SEED : POLY_BYTES)
#define PK_BYTES (POLY_BYTES + SEED)
#define CPA_BYTES (POLY_BYTES + BYTES(DV))

/* This may use all of the KEM's secret key as working space. The inner one is its beginning. */
void cpa_keygen(uint8_t *pk, uint8_t *sk, const uint8_t rho[SEED], const uint8_t sigma[SEED]);
void cpa_encrypt(sink *ct, const uint8_t *pk, const uint8_t m[SEED], const uint8_t coins[SEED]);
void cpa_decrypt(uint8_t m[SEED], const uint8_t *sk, const uint8_t *ct);

#endif
