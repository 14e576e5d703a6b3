/* The call under x86-64's System V convention. The frame keeps rbx, rbp, r12-r15, MXCSR, the x87
 * control word, the flags and the x87 tag word. */
#include "driver.h"

  .text
  .globl ringlab_call
  .type ringlab_call, @function
ringlab_call:
  .set .Lat, FRAME + 72
  .irp r, rbx, rbp, r12, r13, r14, r15
  push %\r
  mov .Lat, %\r
  .set .Lat, .Lat + 8
  .endr
  ldmxcsr .Lat
  fldcw .Lat + 8
  /* Scratch registers get arbitrary values. */
  .irp r, rax, r10, r11
  lea 1(%rbx), %\r
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  movups FRAME + 72, %xmm\n
  .endr
  mov %rsp, FRAME + 64
  mov FRAME + 8, %rsp
  mov FRAME + 16, %rdi
  mov FRAME + 24, %rsi
  mov FRAME + 32, %rdx
  mov FRAME + 40, %rcx
  mov FRAME + 48, %r8
  mov FRAME + 56, %r9
  call *FRAME

  .globl ringlab_returned
ringlab_returned:
  mov %rsp, FRAME + 8
  mov FRAME + 64, %rsp
  .set .Lat, FRAME + 72
  .irp r, rbx, rbp, r12, r13, r14, r15
  mov %\r, .Lat
  .set .Lat, .Lat + 8
  .endr
  stmxcsr .Lat
  fnstcw .Lat + 8
  pushfq
  popq .Lat + 16
  cld
  fnstenv -32(%rsp)
  mov -24(%rsp), %ax
  mov %ax, .Lat + 24
  emms
  .irp r, r15, r14, r13, r12, rbp, rbx
  pop %\r
  .endr
  ret
  .size ringlab_call, . - ringlab_call

  .section .note.GNU-stack, "", @progbits
