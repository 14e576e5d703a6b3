/* memcpy and memset by words, as a Cortex-M4's C library has them. The board's own go by bytes. */
#include <stddef.h>
#include <stdint.h>

typedef uint32_t __attribute__((aligned(1), may_alias)) word;

void *memcpy(void *to, const void *from, size_t n) {
  word *w = to;
  const word *v = from;
  for (; n >= 16; n -= 16, w += 4, v += 4) {
    uint32_t a = v[0], b = v[1], c = v[2], d = v[3];
    w[0] = a, w[1] = b, w[2] = c, w[3] = d;
  }
  for (; n >= 4; n -= 4)
    *w++ = *v++;
  while (n--)
    ((uint8_t *)w)[n] = ((const uint8_t *)v)[n];
  return to;
}

void *memset(void *to, int value, size_t n) {
  word *w = to;
  uint32_t x = (uint8_t)value * UINT32_C(0x01010101);
  for (; n >= 16; n -= 16, w += 4)
    w[0] = w[1] = w[2] = w[3] = x;
  for (; n >= 4; n -= 4)
    *w++ = x;
  while (n--)
    ((uint8_t *)w)[n] = (uint8_t)x;
  return to;
}
