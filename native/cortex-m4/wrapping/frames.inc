/* Frames for the generated functions. Each keeps its three arguments just above FRAME bytes of
 * arrays, so that all fourteen registers are free for coefficients. */
#include "arithmetic.inc"

/* As advance, for any offset below 2^21 in absolute value. Whole multiples of 2^13 go first. */
  .macro advance_far to, from, offset
  .set WHOLE, (\offset) / 8192 * 8192
  .if WHOLE
  add.w \to, \from, #WHOLE
  advance \to, \to, (\offset-WHOLE)
  .else
  advance \to, \from, \offset
  .endif
  .endm

  .macro enter name, bytes, saved:vararg
  .section .text.\name, "ax", %progbits
  .p2align 2
  .thumb_func
  .type \name, %function
\name:
  push.w {r0-r2, \saved}
  .set FRAME, \bytes
  .if FRAME
  advance_far sp, sp, -FRAME
  .endif
  .endm

  .macro leave name, saved:vararg
  advance_far sp, sp, (FRAME+12)
  pop.w {\saved}
  .size \name, . - \name
  .endm

/* Loads argument 0, 1 or 2. An offset has 12 bits, so a larger frame takes an addition first. */
  .macro ldr_argument to, number
  .set SLOT, FRAME + 4 * \number
  .if SLOT < 4096
  ldr.w \to, [sp, #SLOT]
  .else
  add.w \to, sp, #SLOT & -4096
  ldr.w \to, [\to, #SLOT & 4095]
  .endif
  .endm

/* A function that C may call. */
  .macro stage name, bytes
  .global \name
  enter \name, \bytes, r4-r11, lr
  .endm

  .macro end_stage name
  leave \name, r4-r11, pc
  .endm

/* A smaller product. Its callers hold nothing in registers, so it saves none. */
  .macro product name, bytes
  enter \name, \bytes, lr
  .endm

  .macro end_product name
  leave \name, pc
  .endm
