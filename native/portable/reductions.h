/* Reductions with no branch and no division. They rely on >> keeping the sign and on narrowing
 * casts wrapping around, as in every compiler that ringlab uses. */
#ifndef RINGLAB_REDUCTIONS_H
#define RINGLAB_REDUCTIONS_H

#include <stdint.h>

/* An AVR would copy a table that is merely const into its RAM. */
#if defined(__AVR__) && !defined(__STRICT_ANSI__)
#define IN_FLASH __flash
#else
#define IN_FLASH
#endif

/* a / 2^16 modulo m, where m * inverse = 1 modulo 2^16.
 * In: |a| + 2^15 m < 2^31. Out: at most |a| / 2^16 + m / 2. */
static inline int16_t montgomery16(int32_t a, int32_t m, int16_t inverse) {
  int16_t k = (int16_t)((uint32_t)a * (uint32_t)inverse);
  return (int16_t)((a - k * m) >> 16);
}

/* a / 2^32 modulo m, where m * inverse = 1 modulo 2^32.
 * In: |a| + 2^31 m < 2^63. Out: at most |a| / 2^32 + m / 2. */
static inline int32_t montgomery32(int64_t a, int32_t m, int32_t inverse) {
  int32_t k = (int32_t)((uint32_t)a * (uint32_t)inverse);
  return (int32_t)((a - (int64_t)k * m) >> 32);
}

/* a modulo m, where v = round(2^shift / m) < 2^15.
 * In: any word. Out: at most m / 2 + m 2^(14 - shift). */
static inline int16_t barrett16(int16_t a, int32_t m, int32_t v, int shift) {
  return (int16_t)(a - m * ((a * v + ((int32_t)1 << (shift - 1))) >> shift));
}

/* a modulo m, where v = round(2^shift / m) < 2^31.
 * In: any word. Out: at most m / 2 + m 2^(30 - shift). */
static inline int32_t barrett32(int32_t a, int32_t m, int32_t v, int shift) {
  return (int32_t)(a - m * (((int64_t)a * v + ((int64_t)1 << (shift - 1))) >> shift));
}

/* The residue of a in -m/2 <= r < m/2, for any m, where 2 <= m / 2^drop < 4 and
 * v = round(2^(drop + 32) / m). In: |a| <= 2^30 m. The estimate leaves at most 5m / 4, which one
 * correction on each side mends. */
static inline int32_t centre(int64_t a, int64_t m, int64_t v, int drop) {
  int64_t r = a - m * (((a >> drop) * v + ((int64_t)1 << 31)) >> 32);
  r += m & ((r + (m >> 1)) >> 63);
  r -= m & ((((m - 1) >> 1) - r) >> 63);
  return (int32_t)r;
}

/* a * sign for a sign of -1, 0 or 1, by masks. In: a > -2^31, unless words wrap. */
static inline int32_t by_sign(uint32_t a, uint32_t sign) {
  uint32_t present = -(sign & 1), negative = -(sign >> 1 & 1);
  return (int32_t)(((a ^ negative) - negative) & present);
}

/* From -m <= a < m to 0 <= r < m. */
static inline int32_t positive(int32_t a, int32_t m) {
  return a + (m & (a >> 31));
}

#endif
