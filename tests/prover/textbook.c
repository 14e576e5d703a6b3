/* A product modulo x^N + 1 and Q by a transform that stops at degree 2, with one of the usual
 * reductions. The test defines the method, Q, N, the words' types and the tables.
 *
 * Each method gives times(a, b), which is a b / R modulo Q for some R of its own; plus and minus;
 * tidy, which keeps a sum from growing; enter, from a centred residue; and leave, back to one. */
#include <stdint.h>

#include "constants.h"

#if defined(SUBTRACT_BY_MASK)
static inline word below_q(word a) {
  word t = (word)(a - Q);
  return (word)(t + (-(word)(t >> (BITS - 1)) & Q));
}
#elif defined(SUBTRACT_BY_XOR)
static inline word below_q(word a) {
  word t = (word)(a - Q), mask = (word)((small)t >> (BITS - 1));
  return (word)(t ^ ((t ^ a) & mask));
}
#elif defined(SUBTRACT_BY_MINIMUM)
static inline word below_q(word a) {
  word t = (word)(a - Q);
  return t < a ? t : a;
}
#elif defined(SUBTRACT_BY_COMPARISON)
static inline word below_q(word a) {
  return (word)(a - (Q & -(word)(a >= Q)));
}
#endif

#if defined(UNSIGNED)
static inline word plus(word a, word b) {
  return below_q((word)(a + b));
}
static inline word minus(word a, word b) {
  return below_q((word)(a + Q - b));
}
static inline word tidy(word a) {
  return a;
}
static inline word enter(small a) {
  return (word)(a + (a >> (BITS - 1) & Q));
}
static inline small leave(word a) {
  return (small)(below_q((word)(a + Q / 2)) - Q / 2);
}
#else
static inline word plus(word a, word b) {
  return (word)(a + b);
}
static inline word minus(word a, word b) {
  return (word)(a - b);
}
static inline word tidy(word a) {
  return (word)(a - Q * (((wide)a * TIDY + ((wide)1 << (TIDY_SHIFT - 1))) >> TIDY_SHIFT));
}
static inline word enter(small a) {
  return a;
}
static inline small leave(word a) {
  return tidy(tidy(a));
}
#endif

static inline word times(word a, word b) {
  wide c = (wide)a * b;
#if defined(MONTGOMERY) && defined(UNSIGNED)
  word m = (word)((uint32_t)c * -INVERSE);
  return below_q((word)((c + (wide)m * Q) >> BITS));
#elif defined(MONTGOMERY)
  word m = (word)((uint32_t)c * INVERSE);
  return (word)((c - (wide)m * Q) >> BITS);
#elif defined(BARRETT) && defined(UNSIGNED)
  return below_q((word)(c - Q * (wide)((uint64_t)c * ((1ull << 32) / Q) >> 32)));
#elif defined(BARRETT)
  return (word)(c - Q * (wide)(((int64_t)c * ((1ll << 32) / Q) + (1ll << 31)) >> 32));
#elif defined(PLANTARD) && defined(UNSIGNED)
  return below_q((word)((((c * INVERSE) >> 16) + 1) * Q >> 16));
#elif defined(PLANTARD)
  return (word)((((int32_t)((uint32_t)c * INVERSE) >> 16) + 8) * Q >> 16);
#elif defined(REMAINDER)
  return (word)(c % Q);
#endif
}

static void forward(word *x, const small *a) {
  for (int i = 0; i < N; i++)
    x[i] = enter(a[i]);
  for (int half = N / 2, k = 1; half >= 2; half /= 2)
    for (int start = 0; start < N; start += 2 * half, k++)
      for (int i = start; i < start + half; i++) {
        word t = times(x[i + half], zetas[k]);
        x[i + half] = minus(x[i], t);
        x[i] = plus(x[i], t);
      }
  for (int i = 0; i < N; i++)
    x[i] = tidy(x[i]);
}

static void inverse(small *c, word *x) {
  for (int half = 2; half < N; half *= 2)
    for (int start = 0, k = N / (2 * half); start < N; start += 2 * half, k++)
      for (int i = start; i < start + half; i++) {
        word t = x[i];
        x[i] = tidy(plus(t, x[i + half]));
        x[i + half] = times(minus(t, x[i + half]), inverses[k]);
      }
  for (int i = 0; i < N; i++)
    c[i] = leave(times(x[i], SCALE));
}

void polymul(small *c, const small *a, const small *b) {
  word x[N], y[N], z[N];
  forward(x, a);
  forward(y, b);
  for (int i = 0; i < N; i += 2) {
    z[i] = plus(times(x[i], y[i]), times(times(x[i + 1], y[i + 1]), roots[i / 2]));
    z[i + 1] = plus(times(x[i], y[i + 1]), times(x[i + 1], y[i]));
  }
  inverse(c, z);
}
