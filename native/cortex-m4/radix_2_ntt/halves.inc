/* Modular arithmetic on two signed 16-bit coefficients to a word. Algorithm numbers are those of
 * ABCG20. rlwe.h chooses a method; kernels/cortex_m4/radix_2_ntt/methods.py computes the ranges. */
#include "arithmetic.inc"
#include "rlwe.h"

t .req r2  /* Scratch. */
z .req r3  /* The twiddle factor, in the method's form. */
q .req r12 /* q in the bottom half, and -1 / q modulo 2^16 in the top half. */
u .req lr  /* Scratch for Montgomery's method; a rounding constant for the other two. */

/* Algorithm 11: the top half of a becomes a / 2^16 modulo q. Out: at most q / 2 + |a| / 2^16. */
  .macro montgomery_reduce a
  smulbt u, \a, q
  smlabb \a, u, q, \a
  .endm

/* Algorithm 12, for any constant z: out = a z / 2^16, in each half. It spoils a and spare.
 * Out: at most q / 2 + |a z| / 2^16. */
  .macro montgomery_times out, a, spare
  smulbb \spare, \a, z
  montgomery_reduce \spare
  smultb \a, \a, z
  montgomery_reduce \a
  pkhtb \out, \a, \spare, asr #16
  .endm

  .macro montgomery_times_top a
  smultb t, \a, z
  montgomery_reduce t
  pkhbt \a, \a, t
  .endm

/* Plantard's reduction, with t = 1 / q modulo 2^32 and u = 2^15 + q / 2: the top half of a becomes
 * -a / 2^32 modulo q. In: below 2^16 (2^15 - q / 2 - 2). Out: centred. */
  .macro plantard_reduce a
  mul \a, \a, t
  smlatb \a, \a, q, u
  .endm

/* The same for a product in each half. The factor 1 / q is already in z, which saves a step. */
  .macro plantard_times out, a, spare
  smulwb \spare, z, \a
  smulwt \a, z, \a
  smlabb \spare, \spare, q, u
  smlabb \a, \a, q, u
  pkhtb \out, \a, \spare, asr #16
  .endm

  .macro plantard_times_top a
  smulwt t, z, \a
  smlabb t, t, q, u
  pkhbt \a, \a, t
  .endm

/* Barrett's multiplication, with w in the bottom of z, round(-2^16 w / q) in its top, and u = 2^15.
 * Out: at most q / 2 + |a| q / 2^17. */
  .macro barrett_times out, a, spare
  smlabt \spare, \a, z, u
  smultb \spare, \spare, q
  smlabb \spare, \a, z, \spare
  pkhbt \a, \spare, \a
  barrett_times_top \a, \out, \spare
  .endm

  .macro barrett_times_top a, out, spare=t
  smlatt \spare, \a, z, u
  smultb \spare, \spare, q
  smlatb \spare, \a, z, \spare
  .ifb \out
  pkhbt \a, \a, \spare, lsl #16
  .else
  pkhbt \out, \a, \spare, lsl #16
  .endif
  .endm

/* Algorithm 10, with z = round(2^shift / q). In: any halves. Out: 0..q. */
  .macro barrett_packed a, shift
  smulbb t, \a, z
  smultb u, \a, z
  asr.w t, t, #\shift
  asr.w u, u, #\shift
  smulbb t, t, q
  smulbb u, u, q
  pkhbt t, t, u, lsl #16
  usub16 \a, \a, t
  .endm

/* Algorithm 10 with its quotient rounded, and z = round(2^32 / q). In: any halves. Out: centred. */
  .macro centre_packed a
  smulwb t, z, \a
  smulwt u, z, \a
  add.w t, t, #1 << 15
  add.w u, u, #1 << 15
  smultb t, t, q
  smultb u, u, q
  pkhbt t, t, u, lsl #16
  usub16 \a, \a, t
  .endm

/* Two Cooley-Tukey butterflies: (a, b) = (a + zeta b, a - zeta b) in each half. */
  .macro double_butterfly a, b
  RLWE_TIMES t, \b, t
  usub16 \b, \a, t
  uadd16 \a, \a, t
  .endm

/* Two Gentleman-Sande butterflies: (a, b) = (a + b, zeta (a - b)) in each half. */
  .macro double_inverse a, b
  usub16 t, \a, \b
  uadd16 \a, \a, \b
  RLWE_TIMES \b, t, \b
  .endm

/* One butterfly between the halves of a word, and its inverse. z holds -zeta. */
  .macro inner_butterfly a
  RLWE_TIMES_TOP \a
  sasx \a, \a, \a
  .endm

  .macro inner_inverse a
  ssax \a, \a, \a
  RLWE_TIMES_TOP \a
  .endm

/* The split of y^2 - y + 1: (a, b) = (a + zeta b, a + b - zeta b). */
  .macro trinomial_butterfly a, b
  vmov s15, \b
  RLWE_TIMES t, \b, t
  vmov \b, s15
  uadd16 \b, \a, \b
  usub16 \b, \b, t
  uadd16 \a, \a, t
  .endm

/* No register is left for a loop's counter. The paper keeps it on the stack. */
  .macro stack_counter level, count
  movw z, #\count
  str.w z, [sp, #4 * \level]
  .endm

  .macro stack_again level, label
  ldr.w z, [sp, #4 * \level]
  subs.w z, z, #1
  str.w z, [sp, #4 * \level]
  bne.w \label
  .endm

  .macro fpu_counter level, count
  movw z, #\count
  vmov s\level, z
  .endm

  .macro fpu_again level, label
  vmov z, s\level
  subs.w z, z, #1
  vmov s\level, z
  bne.w \label
  .endm
