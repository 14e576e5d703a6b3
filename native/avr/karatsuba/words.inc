/* The arithmetic that Karatsuba's levels and leaves need, in R/q and in R/3. A coefficient has WORD
 * bytes, and the sum of a leaf's column has SUM. */
#include "constants.h"

#define ZERO 2

#if Q == 3
#include "macros.inc"
/* Operands are 0, 1 or 2. A result is any byte: 3 divides 255, so a carry out of a byte can go
 * back in as 1, and the reduction modulo 3 waits until the end. */
#define FIRST_SUM 6

/* sum += a b. Uses 0 and 1. */
.macro MULTIPLY_ADD sum, a, b
  mul \a, \b
  BYTES add, adc, \sum, 0, SUM
.endm

/* Turns a sum into a result, in place. */
.macro NARROW sum
  .if SUM > 1
    PLUS \sum, (\sum + 1)
  .endif
.endm

.macro PLUS x, y
  add \x, \y
  adc \x, ZERO
.endm

.macro MINUS x, y
  sub \x, \y
  sbc \x, ZERO
.endm

.macro SETTLE x
.endm

#else
#include "modulo_q.inc"
/* Operands of a leaf, and all results, are in 0..q-1. */
#define FIRST_SUM 8

/* sum += a b. Uses 0, 1, 6 and 7. */
.macro MULTIPLY_ADD sum, a, b
  mul \a + 1, \b + 1
  movw 6, 0
  mul \a, \b
  BYTES add, adc, \sum, 0, 2
  BYTES adc, adc, (\sum + 2), 6, 2
  mul \a + 1, \b
  BYTES add, adc, (\sum + 1), 0, 2
  adc \sum + 3, ZERO
  mul \a, \b + 1
  BYTES add, adc, (\sum + 1), 0, 2
  adc \sum + 3, ZERO
.endm

/* Turns a sum into a result, in place. Uses 0, 1, 24, 25 and Z. */
.macro NARROW sum
  REDUCE 24, \sum, ZERO
  movw \sum, 24
.endm

.macro PLUS x, y
  BYTES add, adc, \x, \y, 2
.endm

.macro MINUS x, y
  BYTES sub, sbc, \x, \y, 2
.endm

/* In: -2q < x < 2q. Out: 0 <= x < q. */
.macro SETTLE x
  ADD_IF_NEGATIVE \x, (2 * Q)
  TRIM \x
.endm
#endif

/* Takes X back down and Y back up by `count` steps of `size` bytes. Uses 0, 1 and ZL. */
.macro REWIND count, size
  ldi ZL, \size
  mul \count, ZL
  BYTES sub, sbc, 26, 0, 2
  BYTES add, adc, 28, 0, 2
.endm
