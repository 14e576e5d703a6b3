/* f = f1 f2 + f3 (CDG19, section 3.2). The key holds the positions of their terms, in 16 bits each,
 * and the signs alternate. */
#include "kem.h"
#include "secret.h"

enum { TERMS = W1 + W2 + W3 };

/* Distinct positions by Fisher and Yates's shuffle, from its last exchange to its first. */
static void sample_positions(uint16_t *positions, const uint32_t *words, int n) {
  for (int i = n - 1; i >= 0; i--) {
    positions[i] = (uint16_t)(i + (uint16_t)high_product(words[i], (uint32_t)(P - i)));
    for (int j = i + 1; j < n; j++)
      positions[j] ^= (positions[j] ^ i) & ~nonzero((int16_t)(positions[j] ^ positions[i]));
  }
}

void sample_secret(poly *f, uint8_t encoded[F_BYTES]) {
  uint32_t words[TERMS];
  uint16_t positions[TERMS];
  randombytes((uint8_t *)words, sizeof words);
  sample_positions(positions, words, W1);
  sample_positions(positions + W1, words + W1, W2);
  sample_positions(positions + W1 + W2, words + W1 + W2, W3);
  __builtin_memcpy(encoded, positions, F_BYTES);
  __builtin_memset(f, 0, sizeof *f);
  f->at[0] = 1;
  secretmul(f, encoded);
}

static int16_t decode_position(const uint8_t *encoded, int k) {
  return (int16_t)(encoded[2 * k] | (uint16_t)encoded[2 * k + 1] << 8);
}

static int16_t decode_sign(int k) {
  return k % 2 ? -1 : 1;
}

#ifdef __AVR__
/* The AVR has no cache, so a load's time does not show its address. In: positions below p. */
#include "sparsemul.h"

void secretmul(poly *a, const uint8_t encoded[F_BYTES]) {
  union {
    sparsemul_b_t parts;
    sparsemul_term terms[TERMS];
  } f;
  for (int k = 0; k < TERMS; k++)
    f.terms[k] = (sparsemul_term){decode_position(encoded, k), decode_sign(k)};
  poly copy = *a;
  sparsemul(a->at, copy.at, &f.parts);
  clear_tail(a);
}

#else
/* Elsewhere no address may depend on a position, so these are three dense products. */

static void secretmul_part(poly *a, const uint8_t *encoded, int terms) {
  poly part = {{0}};
  for (int k = 0; k < terms; k++) {
    int16_t position = decode_position(encoded, k);
    for (int i = 0; i < P; i++)
      part.at[i] |= decode_sign(k) & ~nonzero((int16_t)(position ^ i));
  }
  modqmul(a, &part);
}

void secretmul(poly *a, const uint8_t encoded[F_BYTES]) {
  poly rest = *a;
  secretmul_part(a, encoded, W1);
  secretmul_part(a, encoded + 2 * W1, W2);
  secretmul_part(&rest, encoded + 2 * (W1 + W2), W3);
  for (int i = 0; i < P; i++)
    a->at[i] = centred((int16_t)(a->at[i] + rest.at[i]));
}

#endif
