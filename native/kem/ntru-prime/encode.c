/* The mixed-radix encodings join digits in pairs, level by level, and shed the low bytes of each.
 * Where the bytes go depends on p and q alone, so parameters.h has the whole plan. */
#include "encode.h"

/* Each caller gets its own copy, so that a profile tells them apart. */
#define INLINE static inline __attribute__((always_inline))

/* Pairs that are treated alike. All levels lie in one array of DIGITS digits. */
typedef struct {
  uint16_t pairs, joined; /* where the pairs lie, and where their joined digits do */
  uint16_t count;
  uint16_t low, high; /* the two radices; high is 1 for a digit with no partner */
  uint8_t shed;       /* bytes from each pair */
  uint8_t shift;      /* t / low = t reciprocal / 2^(32 + shift), for every t < 2^29 */
  uint32_t reciprocal;
} run;

/* Every target is little-endian, so memcpy moves low bytes first. */
INLINE void join(uint8_t *restrict out, uint16_t *restrict joined, const uint16_t *restrict pairs,
                 const run r, size_t shed) {
  uint16_t weight = r.high > 1 ? r.low : 0;
  UNROLLED for (unsigned n = r.count; n; n--, out += shed, joined++, pairs += 2) {
    uint32_t t = pairs[0] + (uint32_t)weight * pairs[1];
    uint16_t bytes = (uint16_t)t;
    __builtin_memcpy(out, &bytes, shed);
    *joined = (uint16_t)(t >> 8 * shed);
  }
}

/* t < 2 low high, whatever the bytes are. */
INLINE void split(uint16_t *restrict pairs, const uint16_t *restrict joined,
                  const uint8_t *restrict in, const run r, size_t shed) {
  UNROLLED for (unsigned n = r.count; n; n--, pairs += 2, joined++, in += shed) {
    uint16_t bytes = 0;
    __builtin_memcpy(&bytes, in, shed);
    uint32_t t = (uint32_t)*joined << 8 * shed | bytes;
    unsigned quotient = (unsigned)(high_product(t, r.reciprocal) >> r.shift);
    pairs[0] = (uint16_t)((unsigned)t - quotient * r.low);
    pairs[1] = (uint16_t)below((int)quotient, r.high);
  }
}

INLINE void mix(uint8_t *out, uint16_t *digits, const run *plan, size_t runs) {
  for (const run *r = plan; r < plan + runs; out += r->shed * r->count, r++) {
    uint16_t *pairs = digits + r->pairs, *joined = digits + r->joined;
    if (r->shed == 2)
      join(out, joined, pairs, *r, 2);
    else if (r->shed == 1)
      join(out, joined, pairs, *r, 1);
    else
      join(out, joined, pairs, *r, 0);
  }
}

INLINE void unmix(uint16_t *digits, const uint8_t *end, const run *plan, size_t runs) {
  digits[plan[runs - 1].joined] = 0;
  while (runs--) {
    const run *r = plan + runs;
    uint16_t *pairs = digits + r->pairs, *joined = digits + r->joined;
    end -= r->shed * r->count;
    if (r->shed == 2)
      split(pairs, joined, end, *r, 2);
    else if (r->shed == 1)
      split(pairs, joined, end, *r, 1);
    else
      split(pairs, joined, end, *r, 0);
  }
}

#define PLAN(runs) runs, sizeof runs / sizeof *runs

#ifdef FULL_RUNS
static const run full[] = {FULL_RUNS};

void encode_full(uint8_t out[FULL_BYTES], const poly *a) {
  ALIGNED uint16_t digits[DIGITS];
  UNROLLED for (int i = 0; i < P; i++) digits[i] = (uint16_t)(a->at[i] + HALF);
  mix(out, digits, PLAN(full));
}

void decode_full(poly *a, const uint8_t in[FULL_BYTES]) {
  ALIGNED uint16_t digits[DIGITS];
  unmix(digits, in + FULL_BYTES, PLAN(full));
  UNROLLED for (int i = 0; i < P; i++) a->at[i] = (int16_t)(digits[i] - HALF);
  clear_tail(a);
}
#endif

static const run rounded[] = {ROUNDED_RUNS};

void encode_rounded(uint8_t out[ROUNDED_BYTES], const poly *a) {
  ALIGNED uint16_t digits[DIGITS];
  UNROLLED for (int i = 0; i < P; i++) digits[i] = (uint16_t)third((unsigned)(a->at[i] + HALF + 1));
  mix(out, digits, PLAN(rounded));
}

void decode_rounded(poly *a, const uint8_t in[ROUNDED_BYTES]) {
  ALIGNED uint16_t digits[DIGITS];
  unmix(digits, in + ROUNDED_BYTES, PLAN(rounded));
  UNROLLED for (int i = 0; i < P; i++) a->at[i] = (int16_t)(3 * digits[i] - HALF);
  clear_tail(a);
}

/* The last byte's spare bits are 0, where the tail's zeros would give ones. */
void encode_small(uint8_t out[restrict SMALL_BYTES], const poly *a) {
  UNROLLED for (int i = 0; i < SMALL_BYTES; i++) {
    const int16_t *x = a->at + 4 * i;
    out[i] = (uint8_t)(x[0] + 4 * x[1] + 16 * x[2] + 64 * x[3] + 0x55);
  }
  out[P / 4] &= (1 << 2 * (P % 4)) - 1;
}

void decode_small(poly *a, const uint8_t in[restrict SMALL_BYTES]) {
  UNROLLED for (int i = 0; i < SMALL_BYTES; i++) {
    int16_t *x = a->at + 4 * i;
    x[0] = (int16_t)((in[i] & 3) - 1);
    x[1] = (int16_t)((in[i] >> 2 & 3) - 1);
    x[2] = (int16_t)((in[i] >> 4 & 3) - 1);
    x[3] = (int16_t)((in[i] >> 6) - 1);
  }
  clear_tail(a);
}
