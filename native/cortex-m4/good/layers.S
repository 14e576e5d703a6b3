/* Three layers at a time, in place (Algorithm 15): void f(int32_t x[512][3]).
 *
 * The inverse uses Cooley-Tukey butterflies too, on rows taken in bit-reversed order. Nothing is
 * reduced: a layer adds little more than Q / 2 to the bound, or doubles it where the root is 1.
 * good.h states the bound after each function. */
#include "arithmetic.inc"
#include "good.h"

/* r4-r11 hold eight rows of one lane, and s0-s13 seven roots as pairs (w, v). */
x .req r0
other .req r1 /* The end of an inner loop, or else the address of the last four rows. */
q .req r2
t .req r3
w .req r12
v .req lr

  .macro butterflies a, b, more:vararg
  cooley_tukey \a, \b, w, v, q, t
  .ifnb \more
  butterflies \more
  .endif
  .endm

  .macro first_root_general
  vmov w, v, s0, s1
  .endm

  .macro three_layers_general
  butterflies r4, r8, r5, r9, r6, r10, r7, r11
  vmov w, v, s2, s3
  butterflies r4, r6, r5, r7
  vmov w, v, s4, s5
  butterflies r8, r10, r9, r11
  vmov w, v, s6, s7
  butterflies r4, r5
  vmov w, v, s8, s9
  butterflies r6, r7
  last_two_roots
  .endm

/* Modulo y^8 - 1, roots 0, 1 and 3 are 1, and root 4 is root 2. */
  .macro first_root_cyclic
  vmov w, v, s4, s5
  .endm

  .macro three_layers_cyclic
  add_subtract r4, r8
  add_subtract r5, r9
  add_subtract r6, r10
  add_subtract r7, r11
  add_subtract r4, r6
  add_subtract r5, r7
  add_subtract r4, r5
  butterflies r8, r10, r9, r11, r6, r7
  last_two_roots
  .endm

  .macro last_two_roots
  vmov w, v, s10, s11
  butterflies r8, r9
  vmov w, v, s12, s13
  butterflies r10, r11
  .endm

  .macro in_rows operation, stride, lane, registers:vararg
  .set row, 0
  .irp register, \registers
  .if \stride == 64 && row >= 4
  \operation \register, [other, #12 * \stride * (row - 4) + 4 * \lane]
  .else
  \operation \register, [x, #12 * \stride * row + 4 * \lane]
  .endif
  .set row, row + 1
  .endr
  .endm

  .macro forward operation, stride, lane
  in_rows \operation, \stride, \lane, r4, r5, r6, r7, r8, r9, r10, r11
  .endm

  .macro inverse operation, stride, lane
  in_rows \operation, \stride, \lane, r4, r8, r6, r10, r5, r9, r7, r11
  .endm

/* One set of roots, on `count` blocks of eight rows that start `step` rows apart. */
  .macro blocks kind, order, stride, count, step
  vldm t!, {s0-s13}
  vmov s14, t
  .if \stride == 64
  advance other, x, (4*12*64)
  .elseif \count > 1
  advance other, x, (12*\count*\step)
  .endif
2:
  .irp lane, 0, 1, 2
  first_root_\kind /* Between stores and loads, which would stall back to back. */
  \order ldr.w, \stride, \lane
  three_layers_\kind
  \order str.w, \stride, \lane
  .endr
  .if \count > 1
  advance x, x, (12*\step)
  cmp.w x, other
  bne.w 2b
  .endif
  .endm

/* `sets` sets of roots, whose blocks start `next` rows apart. The first may be the cyclic one. */
  .macro three_layers name, order, stride, sets, next, count, step, cyclic
  function \name
  constant t, \name\()_roots
  constant q, GOOD_Q
  advance w, t, (56*\sets)
  vmov s15, w
  .if \cyclic
  blocks cyclic, \order, \stride, \count, \step
  .endif
  .if \sets > \cyclic
  .if \cyclic
  next_set \next, \count, \step
  .endif
1:
  blocks general, \order, \stride, \count, \step
  next_set \next, \count, \step
  cmp.w t, w
  bne.w 1b
  .endif
  end_function \name
  .endm

  .macro next_set next, count, step
  vmov t, w, s14, s15
  advance x, x, (12*(\next-\count*\step))
  .endm

  /*           name                       order  stride sets next count step cyclic */
  three_layers good_layers_3_to_5,        forward,  8,   8,  64,   8,    1,   1
  three_layers good_layers_6_to_8,        forward,  1,  64,   8,   1,    0,   0
  three_layers good_inverse_layers_8_to_6, inverse, 1,   1,   0,  64,    8,   1
  three_layers good_inverse_layers_5_to_3, inverse, 8,   8,   1,   8,   64,   1
  three_layers good_inverse_layers_2_to_0, inverse, 64, 64,   1,   1,    0,   0
