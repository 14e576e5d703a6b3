/* Division steps on words in memory, each holding SLICE neighbouring coefficients. Those of f and
 * g run down from the top bit, and those of v and r up from the lowest: so all shifts go left. */
#include <stdint.h>

#include "inversion_size.h"

#if defined(__AVR__)
typedef uint8_t word;
#elif UINTPTR_MAX > UINT32_MAX
typedef uint64_t word;
#else
typedef uint32_t word;
#endif

#define INLINE static inline __attribute__((always_inline))
#define SLICE (INVERT_SLICED ? 8 * (int)sizeof(word) : 1)
#define WORDS(coefficients) (((coefficients) + SLICE - 1) / SLICE)
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define SIGN_BIT (8 * sizeof(int) - 1)

/* The constant term of f or g, in every position. */
INLINE word word_spread(word w) {
  return -(w >> (SLICE - 1) & 1);
}

#include "slices.h"

typedef struct {
  pair fg[WORDS(DEGREE + 1)], spare, vr[WORDS(DEGREE + 1)];
} state;

/* invert_steps(state *) takes all the steps, and returns how much longer g is than f. */
#include "steps.h"

/* Returns 0 if a is a unit, and otherwise -1. */
INLINE int divsteps(int8_t *out, const int8_t *a) {
  state s;
  for (int i = 0; i < WORDS(DEGREE + 1); i++) {
    pair p = s.vr[i] = (pair){{{0}}, {{0}}};
    for (int j = SLICE * i; j < SLICE * (i + 1); j++) {
      int f = j <= DEGREE ? modulus[DEGREE - j] : 0, g = j < DEGREE ? a[DEGREE - 1 - j] : 0;
      EACH_PLANE(k) {
        p.kept.plane[k] = p.kept.plane[k] << 1 | (f >> k & 1);
        p.changed.plane[k] = p.changed.plane[k] << 1 | (g >> k & 1);
      }
    }
    s.fg[i] = p;
  }
  s.vr[0].changed.plane[0] = 1;

  int lead = invert_steps(&s);

  unsigned sign = word_spread(s.fg[0].kept.plane[PLANES - 1]);
  for (unsigned j = 0; j < DEGREE; j++) {
    const word *v = s.vr[j / SLICE].kept.plane;
    out[DEGREE - 1 - j] = coefficient(v[0] >> j % SLICE, v[PLANES - 1] >> j % SLICE ^ sign);
  }
  return (lead | -lead) >> SIGN_BIT;
}
