/* Kyber of round 2, and with FIPS_203 set ML-KEM: the Fujisaki-Okamoto transform of cpa.c.
 * The secret key is the inner one, the public key, its hash, and z.
 * The message borrows the room of the shared secret. */
#include "kem.h"
#include "cpa.h"

#define SK_PK SECRET_BYTES
#define SK_HASH (SK_PK + PK_BYTES)
#define SK_Z (SK_HASH + SEED)

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
  _Alignas(word) uint8_t seeds[2 * SEED];
  if (FIPS_203) {
    randombytes(seeds, 2 * SEED);
    copy_seed(sk + SK_Z, seeds + SEED);
    seeds[SEED] = K;
  } else {
    randombytes(seeds, SEED);
    randombytes(sk + SK_Z, SEED);
  }
  sha3_512(seeds, seeds, SEED + FIPS_203);
  cpa_keygen(pk, sk, seeds, seeds + SEED);
  __builtin_memcpy(sk + SK_PK, pk, PK_BYTES);
  sha3_256(sk + SK_HASH, pk, PK_BYTES);
  return 0;
}

/* Round 2 hashes the ciphertext into the secret. The coins, behind the key, make room. */
static void kem_secret(uint8_t *ss, uint8_t key[2 * SEED], const uint8_t *ct) {
  if (FIPS_203) {
    copy_seed(ss, key);
  } else {
    sha3_256(key + SEED, ct, CT_BYTES);
    shake256(ss, SEED, key, 2 * SEED);
  }
}

/* FIPS 203's modulus check: every 12-bit field of the public key must be below q. */
APART static int kem_check_public_key(const uint8_t *pk) {
  int32_t room = 0;
  for (const uint8_t *at = pk; at < pk + VECTOR_BYTES; at += 3)
    room |= (Q - 1 - (at[0] | (at[1] & 15) << 8)) | (Q - 1 - (at[1] >> 4 | at[2] << 4));
  return room >= 0;
}

/* FIPS 203's hash check, on the two public parts of the secret key. */
APART static int kem_check_secret_key(const uint8_t *sk) {
  _Alignas(word) uint8_t hash[SEED];
  uint8_t difference = 0;
  sha3_256(hash, sk + SK_PK, PK_BYTES);
  for (int i = 0; i < SEED; i++)
    difference |= hash[i] ^ sk[SK_HASH + i];
  return difference == 0;
}

/* If ML-KEM's key fails its check, this and the next return -1, and write nothing. */
int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
  _Alignas(word) uint8_t key[2 * SEED];
  uint8_t *m = ss;
  if (FIPS_203 && !kem_check_public_key(pk))
    return -1;
  randombytes(m, SEED);
  if (!FIPS_203)
    sha3_256(m, m, SEED);
  copy_seed(key, m);
  sha3_256(key + SEED, pk, PK_BYTES);
  sha3_512(key, key, 2 * SEED);
  cpa_encrypt(&(sink){.out = ct}, pk, m, key + SEED);
  kem_secret(ss, key, ct);
  return 0;
}

APART static void kem_rejection_key(uint8_t *key, const uint8_t *z, const uint8_t *ct) {
  keccak_state s;
  keccak_init(&s, SHAKE256_RATE);
  keccak_absorb(&s, z, SEED);
  keccak_absorb(&s, ct, CT_BYTES);
  keccak_finish(&s, SHAKE_DOMAIN);
  keccak_squeeze(&s, key, SEED);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
  _Alignas(word) uint8_t key[2 * SEED];
  uint8_t *m = ss;
  sink again = {.expected = ct};
  if (FIPS_203 && !kem_check_secret_key(sk))
    return -1;
  cpa_decrypt(m, sk, ct);
  copy_seed(key, m);
  copy_seed(key + SEED, sk + SK_HASH);
  sha3_512(key, key, 2 * SEED);
  cpa_encrypt(&again, sk + SK_PK, m, key + SEED);
  if (FIPS_203)
    kem_rejection_key(key + SEED, sk + SK_Z, ct);
  select_key(key, FIPS_203 ? key + SEED : sk + SK_Z, again.difference);
  kem_secret(ss, key, ct);
  return 0;
}
