/* Batcher's merge exchange (Knuth's Algorithm 5.2.2M), on SORT_ITEMS of the target's `item`.
 *
 * Pass p leaves x[i] <= x[i + p] for all i. For each i without bit p, it orders the pair
 * (i, i + p), and then (i + p, i + q) for the powers of two q > p, the largest first. As in
 * Bernstein's djbsort, all those of one i run together, so that x[i + p] stays in a register. */
#include "exchange.h"
#include "sort.h"

#define ITEMS (SORT_LEN / LANES)
#define TOP (SORT_TOP / LANES) /* The largest power of two below ITEMS. */

/* A loop over the powers of two from `first` down, while they exceed `floor`. Vectors are worth
 * unrolling for, which the compiler does wholly only if it sees a count. */
#if LANES > 1
#define POWERS(v, first, floor)                                                                    \
  _Pragma("GCC unroll 12") for (unsigned v = first, count = 0; count < 12;                         \
                                count++, v /= 2) if (v > floor)
#else
#define POWERS(v, first, floor) for (unsigned v = first; v > floor; v /= 2)
#endif

/* The next index without bit p. */
#define NEXT(i, p) (((i) + (p) + 1) & ~(p))

static inline __attribute__((always_inline)) void sort_pass(item *x, unsigned p) {
  for (unsigned i = 0; i + p < ITEMS; i = NEXT(i, p)) {
    item low = x[i], high = x[i + p];
    sort_exchange(&low, &high);
    x[i] = low, x[i + p] = high;
  }
  unsigned i = 0;
  POWERS(far, TOP, p)
  for (; i + far < ITEMS; i = NEXT(i, p)) {
    item *at = x + i, low = at[p];
    POWERS(q, far, p) {
      item high = at[q];
      sort_exchange(&low, &high);
      at[q] = high;
    }
    at[p] = low;
  }
}

static void sort_items(item *x) {
  POWERS(p, TOP, 0)
  sort_pass(x, p);
}
