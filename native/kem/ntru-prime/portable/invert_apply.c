/* Each coefficient is one dot product of neighbours in memory, which compilers vectorise. */
#include "arithmetic.h"
#include "jump.h"

#ifdef __AVR__
int32_t invert_dot(const int16_t *x, const int16_t *row);
#else
static inline int32_t invert_dot(const int16_t *x, const int16_t *row) {
  int32_t sum = 0;
#pragma GCC unroll 6
  for (int j = 0; j < 2 * JUMP; j++)
    sum += x[j] * row[j];
  return sum;
}
#endif

void invert_apply(int16_t *x, const matrix *m, int n) {
  const matrix rows = *m;
  for (; n--; x += 2) {
    int16_t top = reduce(invert_dot(x, rows.top)), bottom = reduce(invert_dot(x + 2, rows.bottom));
    x[0] = top;
    x[1] = bottom;
  }
}
