/* Bernstein and Yang's constant-time inversion, by 2d - 1 division steps on bitsliced polynomials.
 *
 * f starts as the modulus and g as the operand, both reversed. A step adds to g the multiple of f
 * that clears its constant term, and divides it by x; if g was the shorter one and had a constant
 * term, the old g becomes f. The cofactors v and r follow along.
 *
 * The includer supplies the field: a `slice` of SLICE coefficients, and the functions on it. */

#define DEGREE INVERT_DEGREE
#define STEPS (2 * DEGREE - 1)
#define WORDS(coefficients) (((coefficients) + SLICE - 1) / SLICE)
#define LEAST(a, b) ((a) < (b) ? (a) : (b))

typedef struct {
  slice kept, changed; /* Of f and g, or of v and r. */
} pair;

/* With `left` steps to go, only so many coefficients of f and g can still reach the bottom. */
INLINE void step_operands(pair *fg, unsigned left, slice factor, word swap) {
  slice above = {0};
  pair *at = fg + WORDS(LEAST(left, DEGREE + 1));
  FOUR_AT_A_TIME
  do {
    pair old = *--at;
    slice sum = slice_add_multiple(old.changed, old.kept, factor);
    at->kept = slice_pick(swap, old.kept, old.changed);
    at->changed = slice_down(sum, above);
    above = sum;
  } while (at != fg);
}

/* v and r grow by one coefficient at each step. */
INLINE void step_cofactors(pair *vr, unsigned done, slice factor, word swap) {
  slice below = {0};
  pair *end = vr + WORDS(LEAST(done + 1, DEGREE));
  FOUR_AT_A_TIME
  do {
    pair old = *vr;
    slice raised = slice_up(old.kept, below);
    below = old.kept;
    vr->kept = slice_pick(swap, raised, old.changed);
    vr->changed = slice_add_multiple(old.changed, raised, factor);
  } while (++vr != end);
}

/* Returns 0 if a is a unit, and otherwise -1. */
INLINE int divsteps(int8_t *out, const int8_t *a, const int8_t modulus[DEGREE + 1]) {
  pair fg[WORDS(DEGREE + 1)], vr[WORDS(DEGREE + 1)];
  const slice zero = {0};
  for (int i = 0; i < WORDS(DEGREE + 1); i++) {
    slice f = zero, g = zero;
    for (int j = LEAST(SLICE * i + SLICE - 1, DEGREE); j >= SLICE * i; j--) {
      f = slice_push(f, modulus[DEGREE - j]);
      g = slice_push(g, j < DEGREE ? a[DEGREE - 1 - j] : 0);
    }
    fg[i].kept = f, fg[i].changed = g;
    vr[i].kept = vr[i].changed = zero;
  }
  vr[0].changed = slice_push(zero, 1);

  int delta = 1; /* How much longer f is than g. */
  for (unsigned done = 0; done < STEPS; done++) {
    slice factor = slice_clearing(fg[0].changed, fg[0].kept);
    int swap = (-delta >> (8 * sizeof delta - 1)) & -(int)(factor.nonzero & 1);
    delta = (delta ^ swap) - swap + 1;
    word_choose(swap);
    step_operands(fg, STEPS - done, factor, swap);
    step_cofactors(vr, done, factor, swap);
  }

  /* f is now the greatest common divisor, and v is the reversed inverse times f. */
  for (unsigned j = 0; j < DEGREE; j++)
    out[DEGREE - 1 - j] = slice_quotient(vr[j / SLICE].kept, j % SLICE, fg[0].kept);
  return (delta | -delta) >> (8 * sizeof delta - 1);
}
