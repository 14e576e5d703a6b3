/* Division steps in Neon registers.
 *
 * Coefficient j is bit j / VECTORS of vector j % VECTORS, so dividing by x renames the vectors and
 * rotates only one of them. Rotation is division modulo x^BITS - 1. That suits g, which has no
 * constant term by then, and also r: dividing it in place of multiplying v leaves v rotated by as
 * many places as there were steps. So both pairs take the same step. The registers hold one pair,
 * and the steps are noted for f and g and then replayed for v and r. */
#include <arm_neon.h>

#include "inversion_size.h"

typedef uint64x2_t word;

#define INLINE static inline __attribute__((always_inline))

INLINE word word_spread(word w) {
  return vtstq_u64(vdupq_laneq_u64(w, 0), vdupq_n_u64(1));
}

#include "slices.h"

#define VECTORS (DEGREE / 128 + 1)
#define BITS (128 * VECTORS)
#define EACH_VECTOR(i) _Pragma("GCC unroll 16") for (int i = 0; i < VECTORS; i++)

INLINE void step(pair p[VECTORS], slice factor, word swap) {
  slice first = {{{0}}};
  EACH_VECTOR(i) {
    slice sum = slice_add_multiple(p[i].changed, p[i].kept, factor);
    EACH_PLANE(k) p[i].kept.plane[k] = vbslq_u64(swap, p[i].changed.plane[k], p[i].kept.plane[k]);
    *(i ? &p[i - 1].changed : &first) = sum;
  }
  EACH_PLANE(k) {
    word w = first.plane[k];
    p[VECTORS - 1].changed.plane[k] = vsraq_n_u64(vshlq_n_u64(vextq_u64(w, w, 1), 63), w, 1);
  }
}

/* The polynomial with the coefficients from `top` downwards. */
static void invert_slice_up(slice out[VECTORS], const int8_t *top, int count) {
  for (int i = 0; i < 2 * VECTORS; i++) {
    uint64_t bits[PLANES] = {0};
    for (int bit = 0, j = i / 2 + i % 2 * BITS / 2; bit < 64 && j < count; bit++, j += VECTORS)
      EACH_PLANE(k) bits[k] |= (uint64_t)(top[-j] >> k & 1) << bit;
    EACH_PLANE(k) out[i / 2].plane[k][i % 2] = bits[k];
  }
}

/* Returns 0 if a is a unit, and otherwise -1. */
INLINE int divsteps(int8_t *out, const int8_t *a) {
  slice f[VECTORS], g[VECTORS], v[VECTORS];
  uint8_t notes[STEPS][PLANES + 1];
  pair p[VECTORS];
  invert_slice_up(f, modulus + DEGREE, DEGREE + 1);
  invert_slice_up(g, a + DEGREE - 1, DEGREE);

  EACH_VECTOR(i) p[i] = (pair){f[i], g[i]};
  int64x2_t lead = vdupq_n_s64(-1); /* How much longer g is than f. */
  for (int done = 0; done < STEPS; done++) {
    slice factor = slice_clearing(p[0]);
    word swap = vcltzq_s64(lead) & factor.plane[0];
    lead = (lead ^ (int64x2_t)swap) + (int64x2_t)~swap;
    EACH_PLANE(k) notes[done][k] = vgetq_lane_u8((uint8x16_t)factor.plane[k], 0);
    notes[done][PLANES] = vgetq_lane_u8((uint8x16_t)swap, 0);
    step(p, factor, swap);
  }
  unsigned sign = p[0].kept.plane[PLANES - 1][0];
  int64_t excess = lead[0];

  EACH_VECTOR(i) p[i] = (pair){{{{0}}}, {{{i == 0}}}};
  for (int done = 0; done < STEPS; done++) {
    slice factor;
    EACH_PLANE(k) factor.plane[k] = (word)vld1q_dup_u8(&notes[done][k]);
    step(p, factor, (word)vld1q_dup_u8(&notes[done][PLANES]));
  }
  EACH_VECTOR(i) v[i] = p[i].kept;

  for (unsigned j = 0; j < DEGREE; j++) {
    unsigned at = (j + 2 * BITS - (STEPS - 1)) % BITS, bit = at / VECTORS;
    const word *planes = v[at % VECTORS].plane;
    out[DEGREE - 1 - j] = coefficient(planes[0][bit / 64] >> bit % 64,
                                      planes[PLANES - 1][bit / 64] >> bit % 64 ^ sign);
  }
  return (int)((excess | -excess) >> 63);
}
