/* The portable steps.h, at 20 cycles for a word of a pair modulo 3, and 8 modulo 2.
 *
 * The rows of a step are unrolled, and entered at a place that depends on the step's number alone.
 * The GE flags say whether to swap. The carry flag shifts one plane, and `umaal` the other. A row
 * leaves its last word to the next, which stores it for free behind its own loads; so the first
 * row stores a stale word, where the state has one to spare. */
#include "inversion_size.h"
#ifndef PLANES
#define PLANES 2
#define invert_steps invert_steps_mod3
#else
#define invert_steps invert_steps_mod2
#endif
#define WORDS (INVERT_DEGREE / 32 + 1)
#define STEPS (2 * INVERT_DEGREE - 1)
#define PAIR (8 * PLANES)        /* Bytes of data, */
#define ROW (48 * PLANES - 16) /* and of code. */
  .syntax unified
  .thumb

/* Plane 0 and plane 1 of the kept and the changed polynomial, their sum, and the factor. */
kept0 .req r0
kept1 .req r1
changed0 .req r2
changed1 .req r3
sum0 .req r4
last .req r5
factor0 .req r6
factor1 .req r7
carry .req r8
one .req r9
base .req r10
lead .req r11
done .req r12
state .req lr

/* With `operands` the sum is shifted, and otherwise the kept polynomial. */
  .macro row operands, at, before
  ldr.w kept0, [base, #\at]
  ldr.w changed0, [base, #\at + PAIR / 2]
  .if PLANES == 2
  ldr.w kept1, [base, #\at + 4]
  ldr.w changed1, [base, #\at + 12]
  .endif
  str.w last, [base, #\before + PAIR - 4]
  .if !\operands
  adcs.w kept0, kept0, kept0
  .endif
  and.w sum0, kept0, factor0
  sel kept0, changed0, kept0
  str.w kept0, [base, #\at]
  .if PLANES == 1
  eor.w last, sum0, changed0
  .if \operands
  adcs.w last, last, last
  .endif
  .else
  .if !\operands
  umaal kept1, carry, kept1, one
  .endif
  eor.w last, kept1, factor1
  eor.w last, last, changed1
  eor.w last, last, changed0
  and.w last, last, sum0
  eor.w sum0, sum0, changed0
  orr.w sum0, sum0, last
  sel kept1, changed1, kept1
  .if \operands
  adcs.w sum0, sum0, sum0
  .endif
  str.w kept1, [base, #\at + 4]
  str.w sum0, [base, #\at + 8]
  eor.w last, last, changed1
  .if \operands
  umaal last, carry, last, one
  .endif
  .endif
  .endm

/* Runs the last r0 rows, or all if there are fewer, with no carry coming in. */
  .macro rows operands
  subs.w r0, r0, #WORDS
  and.w r0, r0, r0, asr #31
  .if \operands
  mov.w base, state
  .else
  addw base, state, #PAIR * (WORDS + 1)
  add.w base, base, r0, lsl #2 + PLANES
  .endif
  adr.w r1, 1f + 1
  mov.w r2, #ROW
  mls r1, r0, r2, r1
  adds.w carry, one, #0
  mov.w carry, #0
  bx r1
  .p2align 2
1:
  .set i, 0
  .rept WORDS
  .if \operands
  row 1, (PAIR * (WORDS - 1 - i)), (PAIR * (WORDS - i))
  .else
  row 0, (PAIR * i), (PAIR * (i - 1))
  .endif
  .set i, i + 1
  .endr
  .if . - 1b != WORDS * ROW
  .error "a row has changed its size"
  .endif
  str.w last, [base, #PAIR - 4 + PAIR * (WORDS - 1) * (1 - \operands)]
  .endm

  .text
  .p2align 2
  .global invert_steps
  .type invert_steps, %function
invert_steps:
  push.w {r4-r11, lr}
  mov.w state, r0
  mov.w lead, #-1
  mov.w one, #1
  mov.w done, #0
2:
  ldr.w changed0, [state, #PAIR / 2]
  .if PLANES == 2
  ldr.w kept1, [state, #4]
  ldr.w changed1, [state, #12]
  eor.w factor1, kept1, changed1
  mvn.w factor1, factor1, asr #31
  .endif
  asr.w factor0, changed0, #31
  and.w r0, factor0, lead, asr #31
  uadd8 r1, r0, r0
  eor.w lead, lead, r0
  mvn.w r0, r0
  add.w lead, lead, r0
  movw r0, #STEPS + 31
  sub.w r0, r0, done
  lsr.w r0, r0, #5
  rows 1
  add.w r0, one, done, lsr #5
  rows 0
  add.w done, done, #1
  movw r0, #STEPS
  cmp.w done, r0
  bne.w 2b
  mov r0, lead
  pop {r4-r11, pc}
  .size invert_steps, . - invert_steps
