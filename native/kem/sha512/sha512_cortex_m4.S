/* The two loops of sha512_narrow.c. A word is a pair of registers, the low half first. */
  .syntax unified
  .thumb
  .text

/* t = x rotated right by n, or with `first` 0, t ^= that. `wrap` 0 makes it a shift. */
  .macro rotated first, tl, th, xl, xh, n, wrap=1
  .if \n > 32
  rotated \first, \tl, \th, \xh, \xl, (\n-32)
  .else
  .if \first
  lsr \tl, \xl, #\n
  lsr \th, \xh, #\n
  .else
  eor \tl, \tl, \xl, lsr #\n
  eor \th, \th, \xh, lsr #\n
  .endif
  eor \tl, \tl, \xh, lsl #32 - \n
  .if \wrap
  eor \th, \th, \xl, lsl #32 - \n
  .endif
  .endif
  .endm

  .macro add64 tl, th, xl, xh
  adds \tl, \tl, \xl
  adc \th, \th, \xh
  .endm

/* r3:r12 += three rotations of x. Uses r4 and r5. */
  .macro add_sigma xl, xh, i, j, k, wrap=1
  rotated 1, r4, r5, \xl, \xh, \i
  rotated 0, r4, r5, \xl, \xh, \j
  rotated 0, r4, r5, \xl, \xh, \k, \wrap
  add64 r3, r12, r4, r5
  .endm

/* Single loads pipeline, and LDRD does not. */
  .macro load lo, hi, base, word
  ldr \lo, [\base, #8 * (\word)]
  ldr \hi, [\base, #8 * (\word) + 4]
  .endm

/* Round i, with a in r8:r9 and e in r10:r11, and the state at r0 - 8i. */
  .macro round i
  load r3, r12, r0, (7-\i)
  load r4, r5, r1, \i
  load r6, r7, r2, \i
  add64 r3, r12, r4, r5
  add64 r3, r12, r6, r7
  add_sigma r10, r11, 14, 18, 41
  load r4, r5, r0, (5-\i)
  load r6, r7, r0, (6-\i)
  ands r4, r4, r10
  ands r5, r5, r11
  bic r6, r6, r10
  bic r7, r7, r11
  eors r4, r6
  eors r5, r7
  add64 r3, r12, r4, r5
  load r10, r11, r0, (3-\i)
  load r6, r7, r0, (1-\i)
  add64 r10, r11, r3, r12
  str r10, [r0, #8 * (3 - \i)]
  str r11, [r0, #8 * (3 - \i) + 4]
  add_sigma r8, r9, 28, 34, 39
  load r4, r5, r0, (2-\i)
  eor r8, r8, r6 /* The majority is b ^ ((a ^ b) & (b ^ c)). */
  eor r9, r9, r7
  eors r4, r6
  eors r5, r7
  and r8, r8, r4
  and r9, r9, r5
  eor r8, r8, r6
  eor r9, r9, r7
  add64 r8, r9, r3, r12
  str r8, [r0, #8 * (-1 - \i)]
  str r9, [r0, #8 * (-1 - \i) + 4]
  .endm

  .macro function name
  .p2align 2
  .global \name
  .type \name, %function
\name:
  push {r4-r11, lr}
  .endm

  function sha512_rounds
  load r8, r9, r0, 0
  load r10, r11, r0, 4
  add lr, r1, #128
1:
  .irp i, 0, 1, 2, 3
  round \i
  .endr
  subs r0, #32
  adds r1, #32
  adds r2, #32
  cmp r1, lr
  bne 1b
  pop {r4-r11, pc}
  .size sha512_rounds, . - sha512_rounds

/* Word 16 + i, with word i in r10:r11. */
  .macro expand i
  load r3, r12, r0, (9+\i)
  load r8, r9, r0, (14+\i)
  add64 r3, r12, r10, r11
  load r10, r11, r0, (1+\i)
  add_sigma r10, r11, 1, 8, 7, 0
  add_sigma r8, r9, 19, 61, 6, 0
  str r3, [r0, #8 * (16 + \i)]
  str r12, [r0, #8 * (16 + \i) + 4]
  .endm

  function sha512_expand
  load r10, r11, r0, 0
  add lr, r0, #128
1:
  .irp i, 0, 1, 2, 3
  expand \i
  .endr
  adds r0, #32
  cmp r0, lr
  bne 1b
  pop {r4-r11, pc}
  .size sha512_expand, . - sha512_expand
