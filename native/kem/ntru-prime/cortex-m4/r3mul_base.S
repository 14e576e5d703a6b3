/* void r3mul_base(uint32_t c[24], const uint32_t a[12], const uint32_t b[12])
 *
 * 48 x 48 coefficients, one to a byte, multiplied as two long integers: a umaal does 16 products.
 * In: at most 2, so a byte sums to at most 192 and never carries. Out: at most 27. */
  .syntax unified
  .thumb

#define WORDS 12

/* 16 is 1 modulo 3, so a byte may be replaced by the sum of its halves. */
  .macro fold x
  and.w lr, \x, #0xf0f0f0f0
  sub.w \x, \x, lr
  add.w \x, \x, lr, lsr #4
  .endm

/* Store word `at`, folded if no later strip adds to it. */
  .macro leave x, i, at
  .if \i == WORDS - 4 || \at < \i + 4
  fold \x
  .endif
  str.w \x, [r0, #4 * \at]
  .endm

/* Word j of b, times words i to i + 3 of a. w0 to w3 hold the sums from word i + j on. */
  .macro row i, j, w0, w1, w2, w3, carry
  .if \j < WORDS
  ldr.w r12, [r2, #4 * \j]
  .if \i > 0
  ldr.w \carry, [r0, #4 * (\i + \j)]
  .else
  mov.w \carry, #0
  .endif
  umaal \w0, \carry, r3, r12
  leave \w0, \i, (\i + \j)
  umaal \w1, \carry, r4, r12
  umaal \w2, \carry, r5, r12
  umaal \w3, \carry, r6, r12
  row \i, (\j + 1), \w1, \w2, \w3, \carry, \w0
  .else
  leave \w0, \i, (\i + WORDS)
  leave \w1, \i, (\i + WORDS + 1)
  leave \w2, \i, (\i + WORDS + 2)
  leave \w3, \i, (\i + WORDS + 3)
  .endif
  .endm

  .text
  .p2align 2
  .global r3mul_base
  .type r3mul_base, %function
r3mul_base:
  push.w {r4-r11, lr}
  .irp i, 0, 4, 8
  ldm.w r1!, {r3-r6}
  .irp sum, r7, r8, r9, r10
  mov.w \sum, #0
  .endr
  row \i, 0, r7, r8, r9, r10, r11
  .endr
  pop.w {r4-r11, pc}
  .size r3mul_base, . - r3mul_base
