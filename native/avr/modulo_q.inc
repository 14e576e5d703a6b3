/* Coefficients modulo a 13-bit q in two bytes, and CDG19's Algorithm 1. The AVR has no cache, so a
 * look-up takes the same time at any address. Constants need registers from 16 on. */
#include "constants.h"
#include "macros.inc"

/* A skip costs the cycle that the skipped instruction would have: four cycles either way. */
.macro ADD_IF_NEGATIVE x, m
  sbrc \x + 1, 7
  subi \x, lo8(-(\m))
  sbrc \x + 1, 7
  sbci \x + 1, hi8(-(\m))
.endm

/* Subtracts q if x >= q, as in line 8 of Algorithm 1. In: 0 <= x < 2q. Out: 0 <= x < q. */
.macro TRIM x
  SUBTRACT_CONSTANT \x, Q
  ADD_IF_NEGATIVE \x, Q
.endm

/* x = table[ZL]. tables.S has the layout. */
.macro LOOK_UP x, table, entries
  ldi ZH, hi8(\table)
  lpm \x, Z
  .if \entries > 128
    inc ZH
  .else
    subi ZL, -\entries
  .endif
  lpm \x + 1, Z
.endm

/* Lines 6 to 8, which alone are the variant for 17 bits. `carry top` puts the bits from 16 on into
 * ZL: `or` with their register, or `adc` with a zero.
 * In: below 2^12 RT3_ENTRIES. Out: 0 <= x < q. Uses 0, 1 and Z. */
.macro REDUCE_SHORT x, carry, top
  mov ZL, \x + 1
  andi ZL, 0xf0
  \carry ZL, \top
  swap ZL
  andi \x + 1, 0x0f
  LOOK_UP 0, polymul_rt3, RT3_ENTRIES
  BYTES add, adc, \x, 0, 2
  TRIM \x
.endm

/* Algorithm 1. In: s < 2^24 RT1_ENTRIES, in four registers. Out: 0 <= x < q. Uses 0, 1 and Z. */
.macro REDUCE x, s, zero
  mov ZL, \s + 3
  LOOK_UP \x, polymul_rt1, RT1_ENTRIES
  mov ZL, \s + 2
  LOOK_UP 0, polymul_rt2, RT2_ENTRIES
  BYTES add, adc, \x, 0, 2
  BYTES add, adc, \x, \s, 2
  REDUCE_SHORT \x, adc, \zero
.endm
