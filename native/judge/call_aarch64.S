/* The call on AArch64. The frame keeps x19-x29, the low halves of v8-v15, and FPCR. */
#include "driver.h"

  .macro kept pair, base, at
  \pair x19, x20, [\base, #\at]
  \pair x21, x22, [\base, #\at + 16]
  \pair x23, x24, [\base, #\at + 32]
  \pair x25, x26, [\base, #\at + 48]
  \pair x27, x28, [\base, #\at + 64]
  \pair d8, d9, [\base, #\at + 80]
  \pair d10, d11, [\base, #\at + 96]
  \pair d12, d13, [\base, #\at + 112]
  \pair d14, d15, [\base, #\at + 128]
  .endm

  .text
  .p2align 4
  .global ringlab_call
  .type ringlab_call, %function
ringlab_call:
  stp x29, x30, [sp, #-160]!
  kept stp, sp, 16
  mov x17, #FRAME
  mov x0, sp
  str x0, [x17, #64]
  kept ldp, x17, 72
  ldp x29, x0, [x17, #216]
  msr fpcr, x0
  /* Scratch registers get arbitrary values. */
  .irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 18
  mvn x\n, x19
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
  dup v\n\().2d, x6
  .endr
  ldp x16, x0, [x17]
  mov sp, x0
  ldr x0, [sp] /* This shows the meter where SP is. */
  ldp x0, x1, [x17, #16]
  ldp x2, x3, [x17, #32]
  ldp x4, x5, [x17, #48]
  blr x16

  .global ringlab_returned
ringlab_returned:
  mov x17, #FRAME
  mov x0, sp
  str x0, [x17, #8]
  kept stp, x17, 72
  mrs x0, fpcr
  stp x29, x0, [x17, #216]
  ldr x0, [x17, #64]
  mov sp, x0
  kept ldp, sp, 16
  ldp x29, x30, [sp], #160
  ret
  .size ringlab_call, . - ringlab_call

  .section .note.GNU-stack, "", %progbits
