/* The machine word that a bitsliced polynomial is cut into. */
#include <stdint.h>

#include "inversion_size.h"

typedef INVERT_WORD word;

#define INLINE static inline __attribute__((always_inline))

#if INVERT_SLICED && __GNUC__ >= 8
#define FOUR_AT_A_TIME _Pragma("GCC unroll 4")
#else
#define FOUR_AT_A_TIME
#endif

/* How many coefficients share a word. */
#define SLICE (INVERT_SLICED ? 8 * (int)sizeof(word) : 1)

/* Divides a row of bits by x, and multiplies it by x, given the neighbouring word. */
INLINE word word_down(word w, word above) {
  return INVERT_SLICED ? (word)(w >> 1 | above << (SLICE - 1)) : above;
}

INLINE word word_up(word w, word below) {
  return INVERT_SLICED ? (word)(w << 1 | below >> (SLICE - 1)) : below;
}

/* After `word_choose(mask)`, `word_pick(mask, a, b)` is b if the mask is set, and a if it is 0. */
#if defined(__ARM_FEATURE_SIMD32)
/* The mask is kept in the GE flags. */
INLINE void word_choose(word mask) {
  __asm__ volatile("uadd8 %0, %0, %0" : "+r"(mask));
}

INLINE word word_pick(word mask, word a, word b) {
  __asm__ volatile("sel %0, %1, %2" : "=r"(mask) : "r"(b), "r"(a));
  return mask;
}
#else
INLINE void word_choose(word mask) {
  (void)mask;
}

INLINE word word_pick(word mask, word a, word b) {
  return a ^ (mask & (a ^ b));
}
#endif
