/* NewHope's CCA form of round 2, and NewHope-Compact: the Fujisaki-Okamoto transform of cpa.c.
 * The secret key is the inner one, the public key, its hash, and z. A ciphertext ends in a hash
 * that confirms the message. */
#include "kem.h"
#include "cpa.h"

#define CT_BYTES (CPA_BYTES + SEED)
#define SK_PK SECRET_BYTES
#define SK_HASH (SK_PK + PK_BYTES)
#define SK_Z (SK_HASH + SEED)

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
  _Alignas(word) uint8_t seeds[2 * SEED];
  randombytes(seeds, SEED);
  shake256(seeds, 2 * SEED, seeds, SEED);
  cpa_keygen(pk, sk, seeds, seeds + SEED);
  __builtin_memcpy(sk + SK_PK, pk, PK_BYTES);
  shake256(sk + SK_HASH, SEED, pk, PK_BYTES);
  randombytes(sk + SK_Z, SEED);
  return 0;
}

/* In: the public key's hash in the middle of `key`. Out: the key, the coins, the confirmation. */
static void kem_encrypt(sink *ct, uint8_t key[3 * SEED], const uint8_t *pk, const uint8_t m[SEED]) {
  copy_seed(key, m);
  shake256(key, 3 * SEED, key, 2 * SEED);
  cpa_encrypt(ct, pk, m, key + SEED);
  if (ct->out)
    copy_seed(ct->out + CPA_BYTES, key + 2 * SEED);
  sink_close(ct, CPA_BYTES, (word *)(key + 2 * SEED), SEED / 4);
}

static void kem_secret(uint8_t *ss, uint8_t key[2 * SEED], const uint8_t *ct) {
  shake256(key + SEED, SEED, ct, CT_BYTES);
  shake256(ss, SEED, key, 2 * SEED);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
  _Alignas(word) uint8_t m[SEED], key[3 * SEED];
  randombytes(m, SEED);
  shake256(m, SEED, m, SEED);
  shake256(key + SEED, SEED, pk, PK_BYTES);
  kem_encrypt(&(sink){.out = ct}, key, pk, m);
  kem_secret(ss, key, ct);
  return 0;
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
  _Alignas(word) uint8_t m[SEED], key[3 * SEED];
  sink again = {.expected = ct};
  cpa_decrypt(m, sk, ct);
  copy_seed(key + SEED, sk + SK_HASH);
  kem_encrypt(&again, key, sk + SK_PK, m);
  select_key(key, sk + SK_Z, again.difference);
  kem_secret(ss, key, ct);
  return 0;
}
