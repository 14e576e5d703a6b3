/* A constant-time product modulo x^n + 1, for q below 2^12 and n up to 256. The tests of `check`
 * plant their faults through the macros. */
#include "polymul.h"

#ifndef NAME
#define NAME polymul
#endif
#ifndef BEFORE
#define BEFORE
#endif
#ifndef AFTER
#define AFTER
#endif
#ifndef SUM
#define SUM uint32_t
#endif
#ifndef RESULT
#define RESULT c[k] = centred(r)
#endif

enum { N = POLYMUL_N, Q = POLYMUL_Q };

static uint32_t plus_if_negative(uint32_t x, uint32_t m) {
  return x + (m & (uint32_t)((int32_t)x >> 31));
}

/* For x below 2^19 q. */
static uint32_t residue(uint32_t x) {
  for (uint32_t m = (uint32_t)Q << 18; m >= Q; m >>= 1)
    x = plus_if_negative(x - m, m);
  return x;
}

static polymul_t centred(uint32_t r) {
  return (polymul_t)(plus_if_negative(r - Q / 2 - 1, Q) - Q / 2);
}

void NAME(polymul_t *c, const polymul_t *a, const polymul_b_t *b) {
  BEFORE;
  for (int k = 0; k < N; k++) {
    SUM sum = 0;
    for (int i = 0; i < N; i++) {
      /* Hidden from avr-gcc, whose signed widening product branches. */
      volatile uint32_t x = (uint32_t)a[i], y = (uint32_t)b[i <= k ? k - i : k - i + N];
      uint32_t term = x * y;
      sum += i <= k ? term : -term;
    }
    uint32_t r = residue((uint32_t)sum + ((uint32_t)Q << 18));
    RESULT;
  }
  AFTER;
}
