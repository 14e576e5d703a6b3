/* Streamlined NTRU Prime (ACC21, Algorithms 1 to 3).
 *
 * The one public retry: g is drawn again if it has no inverse in R/3. */
#include "encode.h"
#include "hash.h"
#include "kem.h"
#include "mod3.h"
#include "sample.h"
#include "secret.h"

/* Such a function is not inlined, so that its polynomials leave the stack when it returns. */
#define OWN_FRAME static __attribute__((noinline))

typedef struct {
  uint8_t f[F_BYTES], g_inverse[SMALL_BYTES], pk[FULL_BYTES], rho[SMALL_BYTES], pk_hash[HASH_BYTES];
} secret_key;

/* Returns 0 if g is a unit of R/3. */
OWN_FRAME int invert_small(uint8_t encoded[SMALL_BYTES], const poly *g) {
  int8_t bytes[P];
  poly inverse;
  for (int i = 0; i < P; i++)
    bytes[i] = (int8_t)g->at[i];
  int failed = invert_mod3(bytes, bytes);
  for (int i = 0; i < P; i++)
    inverse.at[i] = bytes[i];
  clear_tail(&inverse);
  encode_small(encoded, &inverse);
  return failed;
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
  secret_key *key = (secret_key *)sk;
  poly g, h;
  do
    sample_small(&g);
  while (invert_small(key->g_inverse, &g));
  sample_secret(&h, key->f);
  invert_modq(&h);
  modqmul(&h, &g);
  encode_full(pk, &h);
  __builtin_memcpy(key->pk, pk, FULL_BYTES);
  randombytes(key->rho, SMALL_BYTES);
  hash(key->pk_hash, KEY, pk, FULL_BYTES);
  return 0;
}

/* ct = Round(h r) and the confirmation, and the hash of r. */
OWN_FRAME void encrypt(uint8_t *ct, uint8_t r_hash[HASH_BYTES], const poly *r, const uint8_t *pk,
                       const uint8_t pk_hash[HASH_BYTES]) {
  poly h;
  encode_small(ct, r); /* ct is still free */
  hash(r_hash, INPUT, ct, SMALL_BYTES);
  decode_full(&h, pk);
  modqmul(&h, r);
  encode_rounded(ct, &h);
  hash_both(ct + ROUNDED_BYTES, CONFIRM, r_hash, pk_hash, HASH_BYTES);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
  poly r;
  uint8_t r_hash[HASH_BYTES], pk_hash[HASH_BYTES];
  hash(pk_hash, KEY, pk, FULL_BYTES);
  sample_short(&r);
  encrypt(ct, r_hash, &r, pk, pk_hash);
  hash_both(ss, ACCEPTED, r_hash, ct, CT_BYTES);
  return 0;
}

/* From c f, r = (3 c f modulo q, then modulo 3) / g. */
OWN_FRAME void decrypt(poly *r, const uint8_t g_inverse[SMALL_BYTES]) {
  /* Centring 3 x adds q, -q or nothing, and q is 1 modulo 3. */
  UNROLLED for (int i = 0; i < LENGTH; i++) r->at[i] =
      negative((int16_t)(HALF / 3 - r->at[i])) - negative((int16_t)(HALF / 3 + r->at[i]));
  poly v;
  decode_small(&v, g_inverse);
  r3mul(r, &v);

  /* Any other weight than w gives 1 + x + ... + x^(w - 1). */
  int16_t weight = 0;
  UNROLLED for (int i = 0; i < LENGTH; i++) weight += r->at[i] & 1;
  volatile int16_t is_wrong = nonzero((int16_t)(weight - W));
  int16_t wrong = is_wrong;
  UNROLLED for (int i = 0; i < W; i++) r->at[i] = (int16_t)((r->at[i] & ~wrong) - wrong);
  UNROLLED for (int i = W; i < LENGTH; i++) r->at[i] &= ~wrong;
}

OWN_FRAME void confirm(uint8_t *ss, const uint8_t *ct, const poly *r, const secret_key *key) {
  ALIGNED uint8_t again[CT_BYTES];
  uint8_t r_hash[HASH_BYTES], rho_hash[HASH_BYTES];
  encrypt(again, r_hash, r, key->pk, key->pk_hash);
  hash(rho_hash, INPUT, key->rho, SMALL_BYTES);
  hash_session(ss, ct, again, r_hash, rho_hash);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
  const secret_key *key = (const secret_key *)sk;
  poly r;
  decode_rounded(&r, ct);
  secretmul(&r, key->f);
  decrypt(&r, key->g_inverse);
  confirm(ss, ct, &r, key);
  return 0;
}
