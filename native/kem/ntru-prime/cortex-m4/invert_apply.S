/* void invert_apply(int16_t *x, const matrix *m, int n), as jump.h describes it.
 *
 * A word holds a pair, so smlad is a whole term of a row. Three pairs are made at a time, from a
 * window of three words that slides along x: three loads feed six smlad. */
#include "jump.h"
#include "parameters.h"
  .syntax unified
  .thumb

x .req r0
m .req r1
end .req r2
top .req r12
bottom .req lr

/* Three sums gain their terms, or start with them. */
  .macro terms first, tap, s0, s1, s2, a, b, c
  .if \first
  smuad \s0, \a, \tap
  smuad \s1, \b, \tap
  smuad \s2, \c, \tap
  .else
  smlad \s0, \a, \tap, \s0
  smlad \s1, \b, \tap, \s1
  smlad \s2, \c, \tap, \s2
  .endif
  .endm

/* The window moves to pair j. The bottom row starts and ends one pair after the top row. */
  .macro slide j, a, b, c
  ldr.w \c, [x, #4 * (\j + 2)]
  .if \j < JUMP
  ldr.w top, [m, #4 * \j]
  .endif
  .if \j > 0
  ldr.w bottom, [m, #4 * (JUMP + \j - 1)]
  terms (\j == 1), bottom, r6, r7, r8, \a, \b, \c
  .endif
  .if \j < JUMP
  terms (\j == 0), top, r3, r4, r5, \a, \b, \c
  slide (\j + 1), \b, \c, \a
  .endif
  .endm

/* reduce() of arithmetic.h on two sums, which leaves each in a top half. */
  .macro finish low, high
  mul \low, \low, r9
  mul \high, \high, r9
  smlatb \low, \low, r10, r11
  smlatb \high, \high, r10, r11
  pkhtb \low, \high, \low, asr #16
  str \low, [x], #4
  .endm

  .text
  .p2align 2
  .global invert_apply
  .type invert_apply, %function
invert_apply:
  push.w {r4-r11, lr}
  add.w end, x, r2, lsl #2
1:
  ldr.w r9, [x]
  ldr.w r10, [x, #4]
  slide 0, r9, r10, r11
  movw r9, #:lower16:Q_INVERSE
  movt r9, #:upper16:Q_INVERSE
  movw r10, #Q
  movw r11, #(1 << 15) + Q / 2
  finish r3, r6
  finish r4, r7
  finish r5, r8
  cmp.w x, end
  bne.w 1b
  pop.w {r4-r11, pc}
  .size invert_apply, . - invert_apply
