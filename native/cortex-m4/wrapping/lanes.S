/* A Toeplitz product of 32 words by 32, at four products of coefficients to an instruction:
 * void lanes_64(uint32_t c[33], const int32_t a[63], const int32_t b[32]).
 *
 * A word is x0 + 2^21 x1. So smlal sums a0 b0, a0 b1 + a1 b0 and a1 b1 in lanes of 21 bits, and a
 * row's top lane belongs to the next row's bottom one. The last row's goes to c[32].
 * In: a0 in 0..2047, a1 in -1024..1023, and b0, b1 at most 8 in absolute value. No lane then
 * reaches 2^20.
 * Out: c0 modulo 2^11 in the low half, and 32 c1 in the high half. It overwrites s0 to s31. */
#include "frames.inc"

/* (r2, r3) to (r8, r9) are the sums of four rows. r10, r11, r12 and lr slide along a. */
factor .req r0
c .req r0
a .req r1
bias .req lr

  .macro two_columns multiply, first, second, a0, a1, a2, a3
  vmov factor, \first
  smlal r2, r3, \a0, factor
  ldr.w \a3, [a, #at + 12]
  ldr.w \a0, [a, #at + 16]
  \multiply r4, r5, \a1, factor
  \multiply r6, r7, \a2, factor
  \multiply r8, r9, \a3, factor
  vmov factor, \second
  smlal r2, r3, \a1, factor
  smlal r4, r5, \a2, factor
  smlal r6, r7, \a3, factor
  smlal r8, r9, \a0, factor
  .set at, at + 8
  .endm

  .macro four_columns b3, b2, b1, b0, multiply=smlal
  two_columns \multiply, \b3, \b2, r10, r11, r12, lr
  two_columns smlal, \b1, \b0, r12, lr, r10, r11
  .endm

  .macro first_diagonals
  ldr.w r10, [a, #row]
  ldr.w r11, [a, #row + 4]
  ldr.w r12, [a, #row + 8]
  .endm

/* The bias rounds the top lane, and adds 2^20 to it. The bottom lane that it joins is then
 * positive, and borrows nothing from the middle one. */
  .macro finish_row low, high, next, offset
  bic.w \low, \low, #0x1f0000
  str.w \low, [c, #row - \offset]
  add.w \high, \high, bias
  .ifnc \next, none
  add.w \next, \next, \high, asr #10
  .endif
  .endm

  .macro four_rows
  .set at, row
  mov.w r3, #0
  four_columns s31, s30, s29, s28, smull
  four_columns s27, s26, s25, s24
  four_columns s23, s22, s21, s20
  four_columns s19, s18, s17, s16
  four_columns s15, s14, s13, s12
  four_columns s11, s10, s9, s8
  four_columns s7, s6, s5, s4
  four_columns s3, s2, s1, s0
  .set row, row + 16
  ldr.w c, [sp, #FRAME]
  ldr.w bias, [sp]
  .if row < 128
  first_diagonals
  .endif
  finish_row r2, r3, r4, 16
  finish_row r4, r5, r6, 12
  finish_row r6, r7, r8, 8
  finish_row r8, r9, none, 4
  asr.w r2, r9, #10
  .endm

  .global lanes_64
  product lanes_64, 4
  vldm r2, {s0-s31}
  constant bias, ((1<<30)+(1<<9))
  .set row, 0
  first_diagonals
  str.w bias, [sp]
  mov.w r2, #1 << 20
  .rept 8
  four_rows
  .endr
  bic.w r2, r2, #0x1f0000
  str.w r2, [c, #row]
  end_product lanes_64
