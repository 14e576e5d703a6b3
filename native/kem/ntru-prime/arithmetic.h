/* Arithmetic on coefficients, with no branch and no division. int may have 16 bits. */
#ifndef ARITHMETIC_H
#define ARITHMETIC_H

#include "parameters.h"
#include <stddef.h>
#include <stdint.h>

#define HALF ((Q - 1) / 2)
#define ROUND_UP(n, multiple) (((n) + (multiple) - 1) / (multiple) * (multiple))

/* On the Cortex-M4, counting and branching cost as much as a short loop body, so we unroll. */
#ifdef __thumb__
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define UNROLLED
#endif

/* -1 if x is negative, and else 0. */
static inline int16_t negative(int16_t x) {
  int16_t mask = x >> 15;
#if defined(__AVR__) && __GNUC__ >= 15
  /* avr-gcc 16.2 compiles y - (x >> 15) as y + (x >> 15), unless the shift is hidden from it. */
  __asm__("" : "+r"(mask));
#endif
  return mask;
}

/* -1 unless x is 0. */
static inline int16_t nonzero(int16_t x) {
  return negative((int16_t)(x | -x));
}

/* From 0 <= x < 2 m to 0 <= x < m. */
static inline int below(int x, int m) {
  return x - m + (m & (x - m) >> (8 * sizeof x - 1));
}

static inline int32_t product(int16_t a, int16_t b) {
#ifdef __AVR__
  /* The compiler's signed product branches on the signs. */
  uint16_t excess = (uint16_t)(b & negative(a)) + (uint16_t)(a & negative(b));
  __asm__("" : "+r"(a), "+r"(b));
  return (int32_t)((uint32_t)(uint16_t)a * (uint16_t)b - ((uint32_t)excess << 16));
#else
  return a * b;
#endif
}

static inline uint32_t high_product(uint32_t a, uint32_t b) {
#ifdef __AVR__
  /* The compiler's 64-bit product branches on its carries. */
  uint16_t a0 = (uint16_t)a, a1 = a >> 16, b0 = (uint16_t)b, b1 = b >> 16;
  __asm__("" : "+r"(a0), "+r"(a1), "+r"(b0), "+r"(b1));
  uint32_t first = (uint32_t)a1 * b0 + ((uint32_t)a0 * b0 >> 16);
  uint32_t second = (uint32_t)a0 * b1 + (uint16_t)first;
  return (uint32_t)a1 * b1 + (first >> 16) + (second >> 16);
#else
  return (uint32_t)((uint64_t)a * b >> 32);
#endif
}

/* Plantard's reduction: x / R modulo q, for R = -2^32. In: |x| < 2^31 - 2^15 q. Out: centred. */
static inline int16_t reduce(int32_t x) {
  int16_t t = (int16_t)((uint32_t)x * Q_INVERSE >> 16);
  return (int16_t)((product(t, Q) + ((int32_t)1 << 15) + HALF) >> 16);
}

/* x modulo q, centred. */
static inline int16_t centred(int16_t x) {
  return reduce(product(x, R_MOD_Q));
}

/* floor(x / 3), for x < 2^15. */
static inline unsigned third(unsigned x) {
  return (unsigned)((uint32_t)x * 21846u >> 16);
}

#endif
