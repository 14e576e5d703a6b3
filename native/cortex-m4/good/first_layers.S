/* Good's permutation, fused with layers 0 to 2: void f(int32_t out[512][3], const int16_t *in).
 *
 * Coefficient t goes to row t % 512 and lane t % 3. So the coefficients t, t + 192, t + 384 and
 * t + 576 share a lane, and fall into four of the eight rows that three layers mix; the other four
 * rows are zero. No two of them are 256 rows apart, which makes layer 0 a matter of signs. */
#include "arithmetic.inc"
#include "good.h"

/* r4-r7 hold the four inputs, each in the register of its row / 64, modulo 4. */
low .req r0
in .req r1
q .req r2
t .req r3
even .req r8
odd .req r9
high .req r10
end .req r11
w .req r12
v .req lr

/* In: at most Q / 2. Out: at most GOOD_BOUND_FIRST_A. */
  .macro prepare_big
  constant t, good_first_roots
  constant q, GOOD_Q
  vldm t, {s0-s5}
  vmov w, v, s0, s1
  .endm

  .macro left_big
  cooley_tukey even, odd, w, v, q, t
  .endm

  .macro right_big
  cooley_tukey r4, r6, w, v, q, t
  cooley_tukey r5, r7, w, v, q, t
  vmov even, odd, s2, s3
  cooley_tukey r4, r5, even, odd, q, t
  vmov even, odd, s4, s5
  cooley_tukey r6, r7, even, odd, q, t
  .endm

/* In: -1, 0 or 1, so products with roots need no reduction. Out: at most GOOD_BOUND_FIRST_B.
 * With z an eighth root of unity, w is -z^2, v is -z and q is -z^3. */
  .macro prepare_small
  constant t, good_first_roots
  ldr.w w, [t]
  ldr.w v, [t, #8]
  ldr.w q, [t, #16]
  .endm

  .macro left_small
  mla odd, odd, w, even
  rsb even, odd, even, lsl #1
  .endm

/* z (x1 + z^2 x3) = z x1 + z^3 x3, and z^3 (x1 - z^2 x3) = z^3 x1 + z x3. */
  .macro right_small
  mla odd, r6, w, r4
  mls r4, r6, w, r4
  mla even, r5, v, r4
  mla t, r5, q, odd
  mla r5, r7, q, even
  mla r7, r7, v, t
  rsb r4, r5, r4, lsl #1
  rsb r6, r7, odd, lsl #1
  .endm

/* Input s of a group lands 64 (third + 3 s) rows down, where third = t / 64. */
  .macro load register, residue, third, inputs, s
  .if (\third + 3 * \s) % 4 == \residue
  .if \s >= \inputs
  mov.w \register, #0
  .elseif \s == 0
  ldrsh \register, [in], #6
  .else
  ldrsh.w \register, [in, #384 * \s]
  .endif
  .endif
  .endm

/* Modulo y^256 + 1, an input in the upper half counts negatively. */
  .macro sign register, residue, third, inputs, s
  .if (\third + 3 * \s) % 8 == \residue + 4 && \s < \inputs
  rsb \register, \register, #0
  .endif
  .endm

  .macro for_inputs what, third, inputs
  .irp s, 3, 2, 1, 0
  \what r4, 0, \third, \inputs, \s
  \what r5, 1, \third, \inputs, \s
  \what r6, 2, \third, \inputs, \s
  \what r7, 3, \third, \inputs, \s
  .endr
  .endm

  .macro group size, third, inputs
  for_inputs load, \third, \inputs
  sub.w even, r4, r6
  sub.w odd, r5, r7
  left_\size
  str.w even, [low, #2 * 768]
  str.w odd, [low, #3 * 768]
  add.w even, r4, r6
  add.w odd, r5, r7
  add_subtract even, odd
  str.w odd, [low, #768]
  str even, [low], #36
  for_inputs sign, \third, \inputs
  right_\size
  str.w r5, [high, #768]
  str.w r6, [high, #2 * 768]
  str.w r7, [high, #3 * 768]
  str r4, [high], #36
  .endm

/* The groups with first <= t < last, lane by lane. */
  .macro groups size, third, inputs, first, last
  .irp lane, 0, 1, 2
  .set start, \first + \lane
  .if start < \last
  vmov low, in, s14, s15
  advance end, in, (2*\last)
  advance in, in, (2*start)
  advance low, low, (12*(start%64)+4*(start%3))
  advance high, low, (4*768)
1:
  group \size, \third, \inputs
  cmp.w in, end
  blo.w 1b
  .endif
  .endr
  .endm

/* From t = N - 576 on, the fourth input is zero too. */
  .macro first_layers name, size
  function \name
  vmov s14, s15, low, in
  prepare_\size
  .irp third, 0, 1, 2
  .set middle, GOOD_N - 576
  .if middle < 64 * \third
  .set middle, 64 * \third
  .elseif middle > 64 * \third + 64
  .set middle, 64 * \third + 64
  .endif
  groups \size, \third, 4, (64*\third), middle
  groups \size, \third, 3, middle, (64*\third+64)
  .endr
  end_function \name
  .endm

  first_layers good_layers_0_to_2_big, big
  first_layers good_layers_0_to_2_small, small
