/* Makes the calls that a job lists, then writes the job's memory to the file job.out.
 *
 * A job starts with three words: its size, the address of the next call, and the end of the calls.
 * A call is a function, r0-r3, then r4-r11, s16-s31 and SP. The harness loads the saved registers
 * from there and stores them back afterwards, so that a changed one shows. */
#define JOB 0x21000000
#define CPACR 0xE000ED88
#define SYS_OPEN 0x01
#define SYS_WRITE 0x05
#define SYS_EXIT 0x18
#define WRITE_BINARY 5
#define APPLICATION_EXIT 0x20026

  .syntax unified
  .thumb

  .macro function name
  .thumb_func
  .type \name, %function
\name:
  .endm

  .section .vectors, "a"
  .word ringlab_stack_top, ringlab_reset
  .rept 14
  .word ringlab_fault
  .endr

  .text
  .global ringlab_reset
  function ringlab_reset
  ldr r0, =CPACR
  mov r1, #0xF << 20
  str r1, [r0]
  isb
1:
  ldr r0, =JOB
  ldrd r12, r1, [r0, #4]
  cmp r12, r1
  beq 2f
  ldr lr, [r12], #4
  ldm r12!, {r0-r11}
  vldm r12, {s16-s31}
  blx lr

  ldr r0, =JOB
  ldr r12, [r0, #4]
  add r12, #20
  stm r12!, {r4-r11}
  vstm r12!, {s16-s31}
  ldr r1, =ringlab_stack_top
  mov r2, sp
  subs r2, r1
  str r2, [r12], #4
  mov sp, r1
  str r12, [r0, #4]
  b 1b
2:
  movs r0, #SYS_OPEN
  adr r1, .Lopen
  bkpt 0xAB
  ldr r1, =JOB
  ldr r2, [r1]
  push {r0-r2}
  movs r0, #SYS_WRITE
  mov r1, sp
  bkpt 0xAB
  ldr r1, =APPLICATION_EXIT
  b 3f
  .size ringlab_reset, . - ringlab_reset

  function ringlab_fault
  movs r1, #0
3:
  movs r0, #SYS_EXIT
  bkpt 0xAB
  .size ringlab_fault, . - ringlab_fault

  .p2align 2
.Lopen:
  .word .Lname, WRITE_BINARY, 7
.Lname:
  .asciz "job.out"
  .p2align 2
  .ltorg

/* The two library functions that a kernel may need. */
  .weak memcpy, memset
  function memcpy
  cbz r2, 2f
1:
  subs r2, #1
  ldrb r3, [r1, r2]
  strb r3, [r0, r2]
  bne 1b
2:
  bx lr
  .size memcpy, . - memcpy

  function memset
  cbz r2, 2f
1:
  subs r2, #1
  strb r1, [r0, r2]
  bne 1b
2:
  bx lr
  .size memset, . - memset
