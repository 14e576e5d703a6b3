/* Frames for the generated functions. Each keeps its three arguments just above FRAME bytes of
 * arrays, so that all fourteen registers are free for coefficients. */
#include "arithmetic.inc"

  .macro enter name, bytes, saved:vararg
  .section .text.\name, "ax", %progbits
  .p2align 2
  .thumb_func
  .type \name, %function
\name:
  push.w {r0-r2, \saved}
  .set FRAME, \bytes
  .if FRAME
  advance sp, sp, -FRAME
  .endif
  .endm

  .macro leave name, saved:vararg
  advance sp, sp, (FRAME+12)
  pop.w {\saved}
  .size \name, . - \name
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
