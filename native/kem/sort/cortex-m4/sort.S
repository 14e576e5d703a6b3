/* The network of network.h, on up to four neighbouring i at once. A comparator takes five cycles:
 * three to exchange, and two for a load with a store hidden behind it.
 *
 * r0-r3 hold the words that stay, r4 and r5 alternate for those that pass, r7 and lr are
 * addresses, r8 is x, r9 is 4i, and r12 is where that ends. Offsets reach up to n = 2048. */
#include "sort_size.h"
  .syntax unified
  .thumb

/* Three cycles either way: in low registers `subs` has 16 bits, and `itt` folds into it. */
  .macro exchange low, high
  subs r6, \low, \high
  itt hi
  subhi \low, \low, r6
  addhi \high, \high, r6
  .endm

/* Between these two, i runs on over the indices without bit p, for as long as i + far < SORT_LEN. */
  .macro while_within far
  movw r12, #4 * (SORT_LEN - \far)
  b 2f
  .p2align 2
1:
  .endm

  .macro next p, width
  .if \p < SORT_TOP
  addw r9, r9, #4 * (\p + \width)
  bic r9, r9, #4 * \p
  .else
  add r9, r9, #4 * \width
  .endif
2:
  add r7, r8, r9
  cmp r9, r12
  blo 1b
  .endm

/* The pairs (i, i + p). */
  .macro first_pairs p, width
  mov r9, #0
  while_within \p
  .if \width == 1
  ldr r0, [r7]
  ldr r4, [r7, #4]
  exchange r0, r4
  str r0, [r7]
  str r4, [r7, #4]
  .else
  add lr, r7, #4 * \p
  ldr r0, [r7]
  .if \width == 4
  ldr r2, [r7, #8]
  ldr r3, [r7, #12]
  .endif
  ldr r1, [r7, #4]
  ldr r4, [lr]
  exchange r0, r4
  ldr r5, [lr, #4]
  str r4, [lr]
  exchange r1, r5
  .if \width == 4
  ldr r4, [lr, #8]
  str r5, [lr, #4]
  exchange r2, r4
  ldr r5, [lr, #12]
  str r4, [lr, #8]
  exchange r3, r5
  str r2, [r7, #8]
  str r3, [r7, #12]
  .endif
  str r5, [lr, #4 * \width - 4]
  str r0, [r7]
  str r1, [r7, #4]
  .endif
  next \p, \width
  .endm

/* Loads the word at this offset, stores the one before it, and lets the new one meet `low`. */
  .macro link low, offset
  .if turn
  linked \low, \offset, r5, r4
  .else
  linked \low, \offset, r4, r5
  .endif
  .set turn, !turn
  .endm

  .macro linked low, offset, new, old
  ldr \new, [r7, #\offset]
  .if pending
  str \old, [r7, #pending]
  .endif
  exchange \low, \new
  .set pending, \offset
  .endm

/* The pairs (i + p, i + q), for q from `far` down to 2p. Here r8 points at x[p]. */
  .macro chains p, width, far
  while_within \far
  .irp k, 0, 1, 2, 3
  .if \k < \width
  ldr r\k, [r7, #4 * \k]
  .endif
  .endr
  .set turn, 0
  .set pending, 0
  .set q, \far
  .rept 11
  .irp k, 0, 1, 2, 3
  .if q > \p && \k < \width
  link r\k, (4 * (q - \p + \k))
  .endif
  .endr
  .set q, q / 2
  .endr
  .if turn
  str r4, [r7, #pending]
  .else
  str r5, [r7, #pending]
  .endif
  .irp k, 0, 1, 2, 3
  .if \k < \width
  str r\k, [r7, #4 * \k]
  .endif
  .endr
  next \p, \width
  .endm

  .macro pass p, width
  .if \p <= SORT_TOP
  first_pairs \p, \width
  mov r9, #0
  add r8, r8, #4 * \p
  .irp far, 1024, 512, 256, 128, 64, 32, 16, 8, 4, 2
  .if \far <= SORT_TOP && \far > \p
  chains \p, \width, \far
  .endif
  .endr
  sub r8, r8, #4 * \p
  .endif
  .endm

  .section .text.sort_uint32, "ax", %progbits
  .p2align 2
  .global sort_uint32
  .type sort_uint32, %function
sort_uint32:
  push {r4-r9, lr}
  mov r8, r0
  movw r1, #4 * SORT_N
  add r0, r1
  mov r1, #-1
  .rept SORT_LEN - SORT_N
  str r1, [r0], #4
  .endr
  .irp p, 1024, 512, 256, 128, 64, 32, 16, 8, 4
  pass \p, 4
  .endr
  pass 2, 2
  pass 1, 1
  pop {r4-r9, pc}
  .size sort_uint32, . - sort_uint32
