/* NTRU, HPS and HRSS, in Rq = Z_q[x]/(x^n - 1) and its quotients Sq and S3 by Phi = 1 + ... +
 * x^(n-1). No branch or address depends on a secret, and nothing is divided. */
#ifndef NTRU_H
#define NTRU_H

#include <stdint.h>

#include "ntru_parameters.h"

#include "fullmul.h"
#if NTRU_TWO_KERNELS
#include "smallmul.h"
#define MINUS_ONE (-1)
#else
#define SMALLMUL_LEN FULLMUL_LEN
#define smallmul fullmul
#define MINUS_ONE (Q - 1)
#endif

#define N NTRU_N
#define Q (1 << NTRU_LOG_Q)
#define LEN (FULLMUL_LEN > SMALLMUL_LEN ? FULLMUL_LEN : SMALLMUL_LEN)
#define HRSS (NTRU_WEIGHT == 0)

#define TRITS_BYTES ((N + 3) / 5)
#define WIDE_BYTES (((N - 1) * NTRU_LOG_Q + 7) / 8)
#define SEED_BYTES (N - 1 + (HRSS ? N - 1 : (N - 1) / 4 * 15))
#define PKE_SK_BYTES (2 * TRITS_BYTES + WIDE_BYTES)

#define INLINED static inline __attribute__((always_inline))
#ifdef __AVR__
#define ALIGNED
#define WHOLLY_UNROLLED
#else
#define ALIGNED _Alignas(32)
#define WHOLLY_UNROLLED _Pragma("GCC unroll 16")
#endif

/* Coefficients lie in 0..q - 1, and are followed by zeros, as a kernel wants them. */
typedef struct {
  ALIGNED int16_t c[LEN];
} poly;

/* A ternary polynomial has degree below n - 1, and holds 0, 1 and MINUS_ONE: the kernel's -1. */
typedef poly ternary;

INLINED void clear_from(poly *a, int first) {
  for (int i = first; i < LEN; i++)
    a->c[i] = 0;
}

/* Between a ternary coefficient and its value, and its residue 0, 1 or 2. */
INLINED int value_of(int coefficient) {
  return (coefficient & 1) - (coefficient & 2);
}

INLINED unsigned residue_of(unsigned coefficient) {
  return (coefficient & 1) + (coefficient >> 1 & 1);
}

INLINED int16_t from_residue(unsigned residue) {
  return (int16_t)((residue | -(residue >> 1)) & MINUS_ONE);
}

/* The residue of x modulo 3, in -1..1, for x < 2^16 - 1. */
INLINED int centred_mod3(uint16_t x) {
  uint16_t third =
      (uint16_t)((uint32_t)(uint16_t)(x + 1) * 43691 >> 17); /* 2^17 / 3, rounded up. */
  return (int16_t)(x - 3 * third);
}

/* ring.c. No output may be an input. */
void ring_product(poly *c, const poly *a, const poly *b);
void ring_small_product(poly *c, const poly *a, const ternary *b);
void ring_to_s3(poly *a, int16_t minus_one);
void ring_to_sq(poly *a);
void ring_scale(poly *a);
void ring_add_lift(poly *c, const ternary *m, int sign);

/* invert.c. */
void invert_s3(ternary *out, const ternary *a);
void invert_sq(poly *out, const poly *a, poly *scratch, poly *more_scratch);

/* sample.c. */
void sample_keys(ternary *f, ternary *g, const uint8_t seed[SEED_BYTES]);
void sample_message(ternary *r, ternary *m, const uint8_t seed[SEED_BYTES]);

/* encode.c. */
void encode_trits(uint8_t out[TRITS_BYTES], const ternary *a);
void decode_trits(ternary *a, const uint8_t in[TRITS_BYTES]);
void encode_wide(uint8_t out[WIDE_BYTES], const poly *a);
void decode_sq(poly *a, const uint8_t in[WIDE_BYTES]);
void decode_rq(poly *a, const uint8_t in[WIDE_BYTES]);

/* pke.c: the deterministic encryption under the KEM. Decryption returns 0, or 0xff if invalid. */
void pke_keygen(uint8_t *pk, uint8_t *sk, const uint8_t seed[SEED_BYTES]);
void pke_encrypt(uint8_t *ct, const ternary *r, const ternary *m, const uint8_t *pk);
uint8_t pke_decrypt(uint8_t rm[2 * TRITS_BYTES], const uint8_t *ct, const uint8_t *sk);

#endif
