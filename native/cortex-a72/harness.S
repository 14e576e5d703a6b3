/* A Linux program that maps the file job.bin, and makes the calls that it lists.
 *
 * A job starts with three words: the address of the next call, the end of the calls, and room for
 * SP. A call is a function, x0-x3, then x19-x29, d8-d15 and SP. The harness loads the saved
 * registers from there and stores them back afterwards, so that a changed one shows. */
#define JOB 0x20000000
#define AT_FDCWD -100
#define O_RDWR 2
#define SEEK_END 2
#define PROT_READ_WRITE 3
#define MAP_SHARED_FIXED 0x11
#define SYS_OPENAT 56
#define SYS_LSEEK 62
#define SYS_EXIT 93
#define SYS_MMAP 222

  .macro function name
  .p2align 4
  .type \name, %function
\name:
  .endm

  .macro system_call number
  mov x8, #\number
  svc #0
  .endm

  .macro saved pair, single
  \single x19, [x9, #40]
  \pair x20, x21, [x9, #48]
  \pair x22, x23, [x9, #64]
  \pair x24, x25, [x9, #80]
  \pair x26, x27, [x9, #96]
  \pair x28, x29, [x9, #112]
  \pair d8, d9, [x9, #128]
  \pair d10, d11, [x9, #144]
  \pair d12, d13, [x9, #160]
  \pair d14, d15, [x9, #176]
  .endm

  .text
  .global _start
  function _start
  mov x0, #AT_FDCWD
  adr x1, .Lname
  mov x2, #O_RDWR
  system_call SYS_OPENAT
  mov x4, x0
  mov x1, #0
  mov x2, #SEEK_END
  system_call SYS_LSEEK
  mov x1, x0
  mov x0, #JOB
  mov x2, #PROT_READ_WRITE
  mov x3, #MAP_SHARED_FIXED
  mov x5, #0
  system_call SYS_MMAP
  /* From a page's edge, so that the figures do not depend on what the emulator put on the stack. */
  mov x9, sp
  sub x9, x9, #16
  and x9, x9, #-4096
  str x9, [x0, #16]
1:
  mov x10, #JOB
  ldp x9, x11, [x10]
  cmp x9, x11
  b.eq 2f
  ldr x11, [x10, #16]
  mov sp, x11
  str xzr, [sp] /* This shows the meter where SP is. */
  ldp x16, x0, [x9]
  ldp x1, x2, [x9, #16]
  ldr x3, [x9, #32]
  saved ldp, ldr
  blr x16

  mov x10, #JOB
  ldr x9, [x10]
  saved stp, str
  ldr x11, [x10, #16]
  sub x11, sp, x11
  str x11, [x9, #192]
  add x9, x9, #200
  str x9, [x10]
  b 1b
2:
  mov x0, #0
  system_call SYS_EXIT
.Lname:
  .asciz "job.bin"
  .size _start, . - _start

/* The library functions that a kernel may need: 32 bytes at a time, then single ones. */
  .weak memcpy, memmove, memset
  function memmove
  sub x3, x0, x1
  cmp x3, x2
  b.hs memcpy
1:
  subs x2, x2, #1
  ldrb w4, [x1, x2]
  strb w4, [x0, x2]
  b.ne 1b
  ret
  .size memmove, . - memmove

  function memcpy
  mov x3, x0
  b 2f
1:
  ldp q0, q1, [x1], #32
  stp q0, q1, [x3], #32
2:
  subs x2, x2, #32
  b.hs 1b
  adds x2, x2, #32
  b.eq 4f
3:
  ldrb w4, [x1], #1
  strb w4, [x3], #1
  subs x2, x2, #1
  b.ne 3b
4:
  ret
  .size memcpy, . - memcpy

  function memset
  mov x3, x0
  dup v0.16b, w1
  b 2f
1:
  stp q0, q0, [x3], #32
2:
  subs x2, x2, #32
  b.hs 1b
  adds x2, x2, #32
  b.eq 4f
3:
  strb w1, [x3], #1
  subs x2, x2, #1
  b.ne 3b
4:
  ret
  .size memset, . - memset

  .section .note.GNU-stack, "", %progbits
