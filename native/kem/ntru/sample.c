#include "ntru.h"

#include "bits.h"

/* Independent coefficients: each a byte modulo 3. */
static void sample_iid(ternary *restrict a, const uint8_t *restrict bytes) {
  for (int i = 0; i < N - 1; i++)
    a->c[i] = (int16_t)(centred_mod3(bytes[i]) & MINUS_ONE);
  clear_from(a, N - 1);
}

#if HRSS
/* The same, with every other sign flipped if the neighbours correlate negatively. */
static void sample_plus(ternary *a, const uint8_t *bytes) {
  sample_iid(a, bytes);
  int correlation = 0;
  for (int i = 0; i < N - 1; i++)
    correlation += value_of(a->c[i]) * value_of(a->c[i + 1]);
  int negate = correlation >> 15;
  for (int i = 0; i < N; i += 2)
    a->c[i] = (int16_t)(((a->c[i] ^ negate) - negate) & MINUS_ONE);
}

#define sample_f sample_plus
#define sample_g sample_plus
#define sample_m sample_iid
#else
#include "sort.h"

/* A fixed weight: the coefficients ride in the low bits of random words, which are sorted. The
 * specification sorts them as signed numbers, hence the flipped top bit. */
static void sample_fixed(ternary *a, const uint8_t *bytes) {
  ALIGNED uint32_t words[SORT_LEN];
  for (int i = 0; i < N - 1; i += 4, bytes += 15) {
    WHOLLY_UNROLLED
    for (int j = 0; j < 4; j++)
      words[i + j] = bits_at(bytes, 30 * j, 30) << 2 ^ UINT32_C(1) << 31;
  }
  for (int i = 0; i < NTRU_WEIGHT / 2; i++)
    words[i] |= 1, words[i + NTRU_WEIGHT / 2] |= 2;
  sort_uint32(words);
  for (int i = 0; i < N - 1; i++)
    a->c[i] = from_residue(words[i] & 3);
  clear_from(a, N - 1);
}

#define sample_f sample_iid
#define sample_g sample_fixed
#define sample_m sample_fixed
#endif

void sample_keys(ternary *f, ternary *g, const uint8_t seed[SEED_BYTES]) {
  sample_f(f, seed);
  sample_g(g, seed + N - 1);
}

void sample_message(ternary *r, ternary *m, const uint8_t seed[SEED_BYTES]) {
  sample_iid(r, seed);
  sample_m(m, seed + N - 1);
}
