/* The KEM: hash the message, or a secret and the ciphertext if that does not decrypt. */
#include "kem.h"
#include "ntru.h"
#include "sha3.h"

#define SECRET_BYTES 32

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
  ALIGNED uint8_t seed[SEED_BYTES];
  randombytes(seed, sizeof seed);
  pke_keygen(pk, sk, seed);
  randombytes(sk + PKE_SK_BYTES, SECRET_BYTES);
  return 0;
}

/* In a frame of its own, so that the seed is gone before the kernel needs the stack. */
static __attribute__((noinline)) void sample_fresh_message(ternary *r, ternary *m) {
  ALIGNED uint8_t seed[SEED_BYTES];
  randombytes(seed, sizeof seed);
  sample_message(r, m, seed);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
  ternary r, m;
  uint8_t rm[2 * TRITS_BYTES];
  sample_fresh_message(&r, &m);
  encode_trits(rm, &r);
  encode_trits(rm + TRITS_BYTES, &m);
  sha3_256(ss, rm, sizeof rm);
  pke_encrypt(ct, &r, &m, pk);
  return 0;
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
  uint8_t rm[2 * TRITS_BYTES], other[SECRET_BYTES];
  uint8_t invalid = pke_decrypt(rm, ct, sk);
  sha3_256(ss, rm, sizeof rm);

  keccak_state state;
  keccak_init(&state, SHA3_256_RATE);
  keccak_absorb(&state, sk + PKE_SK_BYTES, SECRET_BYTES);
  keccak_absorb(&state, ct, WIDE_BYTES);
  keccak_finish(&state, SHA3_DOMAIN);
  keccak_squeeze(&state, other, sizeof other);

  for (int i = 0; i < SECRET_BYTES; i++)
    ss[i] ^= invalid & (ss[i] ^ other[i]);
  return 0;
}
