/* Bernstein and Yang's constant-time inversion takes 2d - 1 division steps, for degree d.
 *
 * f starts as the polynomial modulus and g as the operand, both reversed. A step adds to g the
 * multiple of f that clears its constant term, and divides it by x. If g was the shorter one and
 * had a constant term, the old g becomes f. The cofactors v and r follow along, with v multiplied
 * by x instead. In the end f is the greatest common divisor, and v is f times the reversed inverse.
 *
 * Here is the arithmetic of a step, on a word's worth of coefficients. These are sliced into
 * PLANES words: one modulo 2, and two modulo 3. */

#define DEGREE INVERT_DEGREE
#define STEPS (2 * DEGREE - 1)
#define EACH_PLANE(k) for (int k = 0; k < PLANES; k++)

/* Plane 0 says whether a coefficient is not 0, and plane 1 holds its sign, which 0 ignores. */
typedef struct {
  word plane[PLANES];
} slice;

typedef struct {
  slice kept, changed; /* One slice of each of f and g, or of v and r. */
} pair;

#ifdef __AVR__
static const __flash int8_t modulus[DEGREE + 1] = {INVERT_MODULUS};
#else
static const int8_t modulus[DEGREE + 1] = {INVERT_MODULUS};
#endif

/* The c, in every position, for which g + c * f has no constant term. f always has one. */
INLINE slice slice_clearing(pair fg) {
  slice c = {{word_spread(fg.changed.plane[0])}};
#if PLANES == 2
  c.plane[1] = ~word_spread(fg.changed.plane[1] ^ fg.kept.plane[1]);
#endif
  return c;
}

/* a + c * b. Modulo 3, adding a unit flips a's sign if a is that unit, or is a 0 of the other sign.
 * Either way the sum is not 0. */
INLINE slice slice_add_multiple(slice a, slice b, slice c) {
  word added = b.plane[0] & c.plane[0];
#if PLANES == 2
  word turned = added & (a.plane[0] ^ a.plane[1] ^ b.plane[1] ^ c.plane[1]);
  return (slice){{(a.plane[0] ^ added) | turned, a.plane[1] ^ turned}};
#else
  return (slice){{a.plane[0] ^ added}};
#endif
}

/* The coefficient with these low bits. */
INLINE int8_t coefficient(unsigned nonzero, unsigned negative) {
  return (int8_t)((nonzero & 1) - 2 * (nonzero & negative & (PLANES - 1)));
}
