/* NTRU LPRime (ACC21, Algorithms 4 to 6). Nothing is ever tried again. */
#include "encode.h"
#include "hash.h"
#include "kem.h"
#include "sample.h"

/* Such a function is not inlined, so that its polynomials leave the stack when it returns. */
#define OWN_FRAME static __attribute__((noinline))

enum { SEED_BYTES = 32, INPUT_BITS = 256, INPUT_BYTES = INPUT_BITS / 8 };

typedef struct {
  uint8_t seed[SEED_BYTES], rounded[ROUNDED_BYTES];
} public_key;

typedef struct {
  uint8_t a[SMALL_BYTES];
  public_key pk;
  uint8_t rho[INPUT_BYTES], pk_hash[HASH_BYTES];
} secret_key;

typedef struct {
  uint8_t rounded[ROUNDED_BYTES], top[INPUT_BITS / 2], confirmation[HASH_BYTES];
} ciphertext;

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
  public_key *public = (public_key *)pk;
  secret_key *key = (secret_key *)sk;
  poly a, g;
  randombytes(public->seed, SEED_BYTES);
  sample_generator(&g, public->seed);
  sample_short(&a);
  modqmul(&g, &a);
  encode_rounded(public->rounded, &g);
  encode_small(key->a, &a);
  key->pk = *public;
  randombytes(key->rho, INPUT_BYTES);
  hash(key->pk_hash, KEY, pk, sizeof *public);
  return 0;
}

/* Top(c + bit (q - 1) / 2), in four bits. */
static inline uint8_t top(int16_t c, uint8_t bit) {
  /* Counted from -(q - 1) / 2, as below() wants it. */
  int sum = below(c + HALF + (HALF & -(int)bit), Q);
  return (uint8_t)(((uint32_t)(unsigned)sum * TAU1 + (int32_t)TAU1 * (TAU0 - HALF) + 16384) >> 15);
}

OWN_FRAME void encode_top(uint8_t *out, const poly *c, const uint8_t r[INPUT_BYTES]) {
  for (int i = 0; i < INPUT_BITS; i += 8) {
    uint8_t bits = r[i / 8];
    for (int j = i; j < i + 8; j += 2, bits >>= 2)
      *out++ = (uint8_t)(top(c->at[j], bits & 1) | top(c->at[j + 1], bits >> 1 & 1) << 4);
  }
}

/* The sign of Right(t) - c + 4 w + 1. */
static inline uint8_t bit_of(uint8_t t, int16_t c) {
  return negative(centred((int16_t)(TAU3 * t - TAU2 - c + 4 * W + 1))) & 1;
}

OWN_FRAME void decode_top(uint8_t r[INPUT_BYTES], const uint8_t *in, const poly *c) {
  for (int i = 0; i < INPUT_BITS; i += 8) {
    uint8_t bits = 0;
    for (int j = i; j < i + 8; j += 2, in++)
      bits = (uint8_t)(bits >> 2 | bit_of(*in & 15, c->at[j]) << 6 |
                       bit_of(*in >> 4, c->at[j + 1]) << 7);
    r[i / 8] = bits;
  }
}

/* Both products share one transform of b. */
OWN_FRAME void encrypt(ciphertext *ct, const uint8_t r[INPUT_BYTES], const public_key *pk,
                       const uint8_t pk_hash[HASH_BYTES]) {
  poly x;
  ALIGNED transformed b;
  uint8_t stream_key[HASH_BYTES];
  hash(stream_key, SHORT, r, INPUT_BYTES);
  sample_short_from(&x, stream_key);
  modqmul_transform(&b, &x);

  sample_generator(&x, pk->seed);
  modqmul_transformed(&x, &b);
  encode_rounded(ct->rounded, &x);

  decode_rounded(&x, pk->rounded);
  modqmul_transformed(&x, &b);
  encode_top(ct->top, &x, r);
  hash_both(ct->confirmation, CONFIRM, r, pk_hash, HASH_BYTES);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
  uint8_t r[INPUT_BYTES], pk_hash[HASH_BYTES];
  hash(pk_hash, KEY, pk, sizeof(public_key));
  randombytes(r, INPUT_BYTES);
  encrypt((ciphertext *)ct, r, (const public_key *)pk, pk_hash);
  hash_both(ss, ACCEPTED, r, ct, CT_BYTES);
  return 0;
}

OWN_FRAME void decrypt(uint8_t r[INPUT_BYTES], const ciphertext *ct, const secret_key *key) {
  poly a, b;
  decode_small(&a, key->a);
  decode_rounded(&b, ct->rounded);
  modqmul(&b, &a);
  decode_top(r, ct->top, &b);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
  const secret_key *key = (const secret_key *)sk;
  uint8_t r[INPUT_BYTES];
  ALIGNED ciphertext again;
  decrypt(r, (const ciphertext *)ct, key);
  encrypt(&again, r, &key->pk, key->pk_hash);
  hash_session(ss, ct, (const uint8_t *)&again, r, key->rho);
  return 0;
}
