#include "mod3.h"

#include "words.h"

/* Two bits for each coefficient. The sign of a zero means nothing. */
typedef struct {
  word nonzero, negative;
} slice;

/* a * x + c. */
INLINE slice slice_push(slice a, int8_t c) {
  return (slice){a.nonzero << 1 | (c & 1), a.negative << 1 | (c >> 1 & 1)};
}

/* Coefficient i of a, over the constant term of b. */
INLINE int8_t slice_quotient(slice a, unsigned i, slice b) {
  int nonzero = a.nonzero >> i & 1;
  return nonzero - 2 * (nonzero & (a.negative >> i ^ b.negative));
}

/* The c, in every position, for which g + c * f has no constant term. That of f is not 0. */
INLINE slice slice_clearing(slice g, slice f) {
  return (slice){-(g.nonzero & 1), ((g.negative ^ f.negative) & 1) - 1};
}

/* a + c * b. Where c * b is not 0, the sum differs from a in sign, or is 0 if they are opposite. */
INLINE slice slice_add_multiple(slice a, slice b, slice c) {
  word added = b.nonzero & c.nonzero, opposite = a.negative ^ b.negative ^ c.negative;
  word turned = added & (opposite ^ a.nonzero);
  return (slice){(added ^ a.nonzero) | turned, a.negative ^ turned};
}

INLINE slice slice_pick(word mask, slice a, slice b) {
  return (slice){word_pick(mask, a.nonzero, b.nonzero), word_pick(mask, a.negative, b.negative)};
}

INLINE slice slice_down(slice a, slice above) {
  return (slice){word_down(a.nonzero, above.nonzero), word_down(a.negative, above.negative)};
}

INLINE slice slice_up(slice a, slice below) {
  return (slice){word_up(a.nonzero, below.nonzero), word_up(a.negative, below.negative)};
}

#include "divsteps.h"

int invert_mod3(int8_t *out, const int8_t *a) {
  static const int8_t modulus[DEGREE + 1] = {INVERT_MODULUS};
  return divsteps(out, a, modulus);
}
