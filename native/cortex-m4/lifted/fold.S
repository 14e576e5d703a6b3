/* Undo the permutation, fold by x^N = 1, cancel the scale, and convert back to modulo q:
 * void lifted_fold(int16_t *c, const int32_t *p). A table says where p[i] and p[i + N] lie.
 * In: at most half a word. Out: in 0..2^BITS - 1. */
#include "arithmetic.inc"
#include "lifted.h"

c .req r0
p .req r1
places .req r2
t .req r3
low .req r4
high .req r5
low_at .req r6
high_at .req r7
w .req r8
v .req r9
q .req r10
q_barrett .req r11
end .req r12

/* t = c[i]. The next iteration stores it where that is free, and has its places loaded ahead. */
  .macro coefficient store
  ldr.w low, [p, low_at]
  ldr.w high, [p, high_at]
  ldrh.w high_at, [places, #2]
  ldrh low_at, [places], #4
  .if \store
  strh t, [c], #2
  .endif
  add.w low, low, high
  barrett_multiply low, w, v, q, t
  /* If the prime is large enough, the scaled sum is the integer already, and needs no reduction. */
  .if LIFTED_CENTRE
  barrett low, q_barrett, q, t
  .endif
  ubfx t, low, #0, #LIFTED_BITS
  .endm

  function lifted_fold
  constant places, lifted_places
  constant w, LIFTED_SCALE
  constant v, LIFTED_SCALE_BARRETT
  constant q, LIFTED_Q
  constant q_barrett, LIFTED_BARRETT
  ldrh.w high_at, [places, #2]
  ldrh low_at, [places], #4
  advance end, c, (2*(LIFTED_N-1))
  coefficient 0
  .rept (LIFTED_N - 1) % 10
  coefficient 1
  .endr
1:
  .rept 10
  coefficient 1
  .endr
  cmp.w c, end
  bne.w 1b
  strh.w t, [c]
  end_function lifted_fold
