/* The division steps of the inversion modulo 3, with one bit for each coefficient. */
#include "ntru.h"
#include "words.h"

typedef struct {
  word nonzero;
} slice;

INLINE slice slice_push(slice a, int8_t c) {
  return (slice){a.nonzero << 1 | c};
}

INLINE int8_t slice_quotient(slice a, unsigned i, slice b) {
  return a.nonzero >> i & b.nonzero & 1;
}

INLINE slice slice_clearing(slice g, slice f) {
  (void)f;
  return (slice){-(g.nonzero & 1)};
}

INLINE slice slice_add_multiple(slice a, slice b, slice c) {
  return (slice){a.nonzero ^ (b.nonzero & c.nonzero)};
}

INLINE slice slice_pick(word mask, slice a, slice b) {
  return (slice){word_pick(mask, a.nonzero, b.nonzero)};
}

INLINE slice slice_down(slice a, slice above) {
  return (slice){word_down(a.nonzero, above.nonzero)};
}

INLINE slice slice_up(slice a, slice below) {
  return (slice){word_up(a.nonzero, below.nonzero)};
}

#include "divsteps.h"

void invert_mod2(int8_t *out, const int8_t *a) {
  static const int8_t phi[DEGREE + 1] = {INVERT_MODULUS};
  divsteps(out, a, phi);
}
