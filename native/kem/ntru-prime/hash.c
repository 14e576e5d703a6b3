#include "hash.h"
#include "sha512.h"

static void hash_parts(uint8_t *out, uint8_t domain, const uint8_t *first, size_t size,
                       const uint8_t *rest, size_t n) {
  sha512_state state;
  uint8_t whole[64];
  sha512_init(&state);
  sha512_absorb(&state, &domain, 1);
  sha512_absorb(&state, first, size);
  sha512_absorb(&state, rest, n);
  sha512_finish(&state, whole);
  __builtin_memcpy(out, whole, HASH_BYTES);
}

void hash(uint8_t out[HASH_BYTES], uint8_t domain, const uint8_t *in, size_t n) {
  hash_parts(out, domain, in, n, in, 0);
}

void hash_both(uint8_t out[HASH_BYTES], uint8_t domain, const uint8_t first[HASH_BYTES],
               const uint8_t *rest, size_t n) {
  hash_parts(out, domain, first, HASH_BYTES, rest, n);
}

/* 0xff if the ciphertexts differ, and else 0. */
static __attribute__((noinline)) uint8_t hash_differ(const uint8_t *a, const uint8_t *b) {
  unsigned bits = 0, x, y;
  UNROLLED for (size_t i = 0; i < CT_BYTES - CT_BYTES % sizeof x; i += sizeof x) {
    __builtin_memcpy(&x, a + i, sizeof x);
    __builtin_memcpy(&y, b + i, sizeof y);
    bits |= x ^ y;
  }
  for (size_t i = CT_BYTES - CT_BYTES % sizeof x; i < CT_BYTES; i++)
    bits |= a[i] ^ b[i];
  return (uint8_t)-((bits | -bits) >> (8 * sizeof bits - 1));
}

void hash_session(uint8_t ss[HASH_BYTES], const uint8_t ct[CT_BYTES], const uint8_t again[CT_BYTES],
                  const uint8_t input[HASH_BYTES], const uint8_t fallback[HASH_BYTES]) {
  /* volatile, so that no compiler sees that it has two values and branches on them. */
  volatile uint8_t differs = hash_differ(ct, again);
  uint8_t rejected = differs, chosen[HASH_BYTES];
  for (int i = 0; i < HASH_BYTES; i++)
    chosen[i] = input[i] ^ (rejected & (input[i] ^ fallback[i]));
  hash_both(ss, ACCEPTED & ~rejected, chosen, ct, CT_BYTES);
}
