/* Each coefficient is one dot product of neighbours in memory, which compilers vectorise. */
#include "arithmetic.h"
#include "jump.h"

static inline int16_t invert_dot(const int16_t *x, const int16_t *row) {
  int32_t sum = 0;
#ifndef __AVR__
#pragma GCC unroll 6
#endif
  for (int j = 0; j < 2 * JUMP; j++)
    sum += product(x[j], row[j]);
  return reduce(sum);
}

void invert_apply(int16_t *x, const matrix *m, int n) {
  const matrix rows = *m;
  for (; n--; x += 2) {
    int16_t top = invert_dot(x, rows.top), bottom = invert_dot(x + 2, rows.bottom);
    x[0] = top;
    x[1] = bottom;
  }
}
