/* Start-up and the call on the Cortex-M4. The frame keeps r4-r11, s16-s31, FPSCR and the
 * three masks of interrupts. */
#include "driver.h"
#define CPACR 0xE000ED88

  .syntax unified
  .thumb

  .macro function name
  .global \name
  .thumb_func
  .type \name, %function
\name:
  .endm

  .section .vectors, "a"
  .word ringlab_stack_top, ringlab_reset
  .rept 14
  .word ringlab_stopped
  .endr

  .text
  function ringlab_reset
  ldr r0, =CPACR
  mov r1, #0xF << 20
  str r1, [r0]
  isb
  b ringlab_main
  .size ringlab_reset, . - ringlab_reset

  function ringlab_stopped
  ldr r0, =ringlab_stack_top
  mov sp, r0
  b ringlab_report_fault
  .size ringlab_stopped, . - ringlab_stopped

  function ringlab_call
  push {r3-r11, lr}
  vpush {s16-s31}
  ldr r3, =FRAME
  str sp, [r3, #32]
  add r12, r3, #36
  vldm r12, {s0-s15} /* Scratch registers get arbitrary values. */
  ldm r12!, {r4-r11}
  vldm r12!, {s16-s31}
  ldr r0, [r12]
  vmsr fpscr, r0
  ldm r3!, {r12, lr}
  mov sp, lr
  ldr r0, [sp] /* This shows the meter where SP is. */
  ldm r3, {r0-r3}
  blx r12

  .global ringlab_returned
ringlab_returned:
  ldr r3, =FRAME
  str sp, [r3, #4]
  add r12, r3, #36
  stm r12!, {r4-r11}
  vstm r12!, {s16-s31}
  vmrs r0, fpscr
  str r0, [r12], #4
  movs r1, #0
  .irp mask, primask, faultmask, basepri
  mrs r0, \mask
  str r0, [r12], #4
  msr \mask, r1
  .endr
  ldr sp, [r3, #32]
  vpop {s16-s31}
  pop {r3-r11, pc}
  .ltorg
  .size ringlab_call, . - ringlab_call
