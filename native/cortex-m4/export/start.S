/* Runs an exported folder's test on QEMU's mps2-an386 board, which loads and clears RAM itself.
 * QEMU exits with 0 only if main returns 0. */
  .syntax unified
  .thumb

  .section .vectors, "a"
  .word 0x20400000 /* the top of RAM */
  .word start
  .rept 14
  .word fail
  .endr

  .text
  .global start
  .thumb_func
start:
  ldr r0, =0xE000ED88 /* CPACR: switch the FPU on */
  mov r1, #0xF00000
  str r1, [r0]
  dsb
  isb
  bl main
  ldr r1, =0x20026 /* semihosting: the application has ended */
  cbz r0, 1f
  .thumb_func
fail:
  ldr r1, =0x20023 /* semihosting: a run-time error */
1:
  movs r0, #0x18
  bkpt 0xAB

/* A compiler may call these two, and the toolchain may have no C library. */
  .global memcpy, memset
  .thumb_func
memcpy:
  cbz r2, 1f
  subs r2, #1
  ldrb r3, [r1, r2]
  strb r3, [r0, r2]
  b memcpy
  .thumb_func
memset:
  cbz r2, 1f
  subs r2, #1
  strb r1, [r0, r2]
  b memset
1:
  bx lr
