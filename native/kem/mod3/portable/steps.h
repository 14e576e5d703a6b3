INLINE slice slice_pick(word second, slice a, slice b) {
  EACH_PLANE(k) a.plane[k] ^= second & (a.plane[k] ^ b.plane[k]);
  return a;
}

/* a shifted left, with the top bits of the slice before it coming in. */
INLINE slice slice_shift(slice a, slice before) {
  if (SLICE == 1)
    return before;
  EACH_PLANE(k) a.plane[k] = a.plane[k] << 1 | before.plane[k] >> (SLICE - 1);
  return a;
}

static int invert_steps(state *s) {
  int lead = -1;
  for (unsigned done = 0; done < STEPS; done++) {
    slice factor = slice_clearing(s->fg[0]), before = {{0}};
    int swap = lead >> SIGN_BIT & -(int)(factor.plane[0] & 1);
    lead = (lead ^ swap) - swap - 1;

    /* No more coefficients of f and g matter than there are steps to go. */
    for (pair *at = s->fg + WORDS(LEAST(STEPS - done, DEGREE + 1)); at != s->fg;) {
      pair p = *--at;
      slice sum = slice_add_multiple(p.changed, p.kept, factor);
      *at = (pair){slice_pick(swap, p.kept, p.changed), slice_shift(sum, before)};
      before = sum;
    }

    /* v and r gain one coefficient at each step. */
    before = (slice){{0}};
    for (pair *at = s->vr; at != s->vr + WORDS(LEAST(done + 1, DEGREE + 1)); at++) {
      pair p = *at;
      slice v = slice_shift(p.kept, before);
      *at = (pair){slice_pick(swap, v, p.changed), slice_add_multiple(p.changed, v, factor)};
      before = p.kept;
    }
  }
  return lead;
}
