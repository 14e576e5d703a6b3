/* Undo Good's permutation, fold by x^N = x + 1, cancel the scale, and convert back to modulo q
 * (Algorithm 16): void good_fold(int16_t *c, const int32_t p[512][3]).
 * In: at most GOOD_BOUND_INVERSE, a third of a word or less. Out: centred modulo GOOD_SMALL_Q. */
#include "arithmetic.inc"
#include "good.h"

/* r4 and r5 take turns to hold p[N + i] and p[N + i - 1]. */
c .req r0
low .req r1
high .req r2
t .req r3
sum .req r6
end .req r7
w .req r8
v .req r9
q .req r10
q_barrett .req r11
small_q .req r12
small_barrett .req lr

/* The next coefficient is one column to the right and one row down. */
  .macro next register, pointer, index
  .if (\index) % 3 == 2
  ldr \register, [\pointer], #4
  .else
  ldr \register, [\pointer], #16
  .endif
  .endm

/* t = c[i], stored by the next iteration, where the store is free. */
  .macro coefficient new, old
  next sum, low, i
  .if i < GOOD_N - 1
  next \new, high, (GOOD_N+i)
  .endif
  .if i > 0
  strh t, [c], #2
  add.w sum, sum, \old
  .endif
  .if i < GOOD_N - 1
  add.w sum, sum, \new
  .endif
  barrett_multiply sum, w, v, q, t
  /* The integer coefficient is far enough from Q / 2 for this to find it exactly. */
  barrett sum, q_barrett, q, t
  .if GOOD_SMALL_SHIFT == 32
  smmulr t, sum, small_barrett
  .else /* This q needs a longer multiplier for the result to be centred. */
  smmul t, sum, small_barrett
  add.w t, t, #1 << (GOOD_SMALL_SHIFT - 33)
  asr.w t, t, #GOOD_SMALL_SHIFT - 32
  .endif
  mls t, t, small_q, sum
  .endm

  .macro coefficients count
  .rept \count
  .if i % 2
  coefficient r4, r5
  .else
  coefficient r5, r4
  .endif
  .set i, i + 1
  .endr
  .endm

/* Continue up to coefficient `last`. The registers and the rows repeat every six coefficients. */
  .macro up_to last
  .set turns, (\last - i) / 6
  .if turns
  advance end, c, (12*turns)
1:
  coefficients 6
  cmp.w c, end
  bne.w 1b
  .set i, i + 6 * (turns - 1)
  .endif
  coefficients (\last-i)
  .endm

  function good_fold
  constant w, GOOD_SCALE
  constant v, GOOD_SCALE_BARRETT
  constant q, GOOD_Q
  constant q_barrett, GOOD_BARRETT
  constant small_q, GOOD_SMALL_Q
  constant small_barrett, GOOD_SMALL_BARRETT
  advance high, low, (12*(GOOD_N%512)+4*(GOOD_N%3))
  .set i, 0
  coefficients 1
  up_to (1024-GOOD_N)
  advance high, high, (-12*512)
  up_to 512
  advance low, low, (-12*512)
  up_to (GOOD_N-1)
  coefficients 1
  strh.w t, [c]
  end_function good_fold
