#include "sample.h"
#include "kem.h"
#include "sort.h"

/* The low two bits of a word carry a coefficient, and the sort shuffles them. */
static void sample_shuffle(poly *a, uint32_t words[SORT_LEN]) {
  UNROLLED for (int i = 0; i < W; i++) words[i] &= ~(uint32_t)1;
  UNROLLED for (int i = W; i < P; i++) words[i] = (words[i] & ~(uint32_t)2) | 1;
  sort_uint32(words);
  UNROLLED for (int i = 0; i < P; i++) a->at[i] = (int16_t)((int16_t)(words[i] & 3) - 1);
  clear_tail(a);
}

void sample_short(poly *a) {
  ALIGNED uint32_t words[SORT_LEN];
  randombytes((uint8_t *)words, 4 * P);
  sample_shuffle(a, words);
}

#if STREAMLINED

void sample_small(poly *a) {
  ALIGNED uint32_t words[P];
  randombytes((uint8_t *)words, 4 * P);
  UNROLLED for (int i = 0; i < P; i++) a->at[i] =
      (int16_t)((int16_t)((words[i] & 0x3fffffff) * 3 >> 30) - 1);
  clear_tail(a);
}

#else
#include "aes.h"

void sample_short_from(poly *a, const uint8_t secret[32]) {
  ALIGNED uint32_t words[SORT_LEN];
  aes256_ctr((uint8_t *)words, 4 * P, secret);
  sample_shuffle(a, words);
}

void sample_generator(poly *a, const uint8_t seed[32]) {
  ALIGNED uint32_t words[P];
  public_aes256_ctr((uint8_t *)words, 4 * P, seed);
  UNROLLED for (int i = 0; i < P; i++) {
    uint32_t quotient = high_product(words[i], UINT32_MAX / Q); /* at most 1 too small */
    a->at[i] = (int16_t)(below((int)(words[i] - quotient * Q), Q) - HALF);
  }
  clear_tail(a);
}

#endif
