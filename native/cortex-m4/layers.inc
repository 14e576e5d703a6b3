/* Radix-2 layers on 32-bit words, in place, two or three at a time (ACC21, Algorithm 15).
 *
 * The words form a table that is stored column by column, as Good's table is, and each row is
 * transformed on its own. The symbols are named after the layout in memory: `lane` is a row of
 * the table, `lanes` is the number of rows, and a `row` in a name is a column of the table.
 *
 * The inverse uses Cooley-Tukey butterflies too, on columns taken in bit-reversed order. Nothing
 * is reduced: a layer adds little more than Q / 2 to the bound, or doubles it where the twiddle
 * factor is 1. */
#include "arithmetic.inc"

/* r4-r11 hold eight entries of one row, and s0-s13 seven twiddle factors as pairs (w, v). */
x .req r0
other .req r1 /* The end of an inner loop, or else the address of the last four columns. */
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

  .macro first_root_3_general
  vmov w, v, s0, s1
  .endm

  .macro layers_3_general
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

/* Modulo y^8 - 1, twiddle factors 0, 1 and 3 are 1, and number 4 equals number 2. */
  .macro first_root_3_cyclic
  vmov w, v, s4, s5
  .endm

  .macro layers_3_cyclic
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

/* Two layers take four columns, which leaves registers for all three twiddle factors. */
  .macro layers_2_general
  cooley_tukey r4, r6, r8, r9, q, t
  cooley_tukey r5, r7, r8, r9, q, t
  cooley_tukey r4, r5, r10, r11, q, t
  .endm

  .macro layers_2_cyclic
  add_subtract r4, r6
  add_subtract r5, r7
  add_subtract r4, r5
  .endm

/* Columns `second` and `third` are 1 and 2, or 2 and 1 in the inverse. The last butterfly ends
 * after the other stores, in t, and that is stored after the next row's loads, where it is free. */
  .macro four_rows kind, second, third
  ldr.w r4, [x, #4 * lane]
  ldr.w r5, [x, #4 * lane + \second * stride]
  ldr.w r6, [x, #4 * lane + \third * stride]
  ldr.w r7, [x, #4 * lane + 3 * stride]
  .if lane
  str.w t, [x, #4 * lane - 4 + \third * stride]
  .endif
  layers_2_\kind
  smmulr t, r7, v
  mla r7, r7, w, r6
  mls r7, t, q, r7
  str.w r4, [x, #4 * lane]
  str.w r5, [x, #4 * lane + \second * stride]
  str.w r7, [x, #4 * lane + 3 * stride]
  rsb t, r7, r6, lsl #1
  .if lane == lanes - 1
  str.w t, [x, #4 * lane + \third * stride]
  .endif
  .endm

/* Offsets reach 4095 bytes only, so `far` points at the last four of eight distant columns. */
  .macro in_rows operation, lane, far, registers:vararg
  .ifc \far, t
  advance t, x, (4*stride)
  .endif
  .set row, 0
  .irp register, \registers
  .if distant && row >= 4
  \operation \register, [\far, #stride * (row - 4) + 4 * \lane]
  .else
  \operation \register, [x, #stride * row + 4 * \lane]
  .endif
  .set row, row + 1
  .endr
  .endm

  .macro forward_3 operation, lane, far
  in_rows \operation, \lane, \far, r4, r5, r6, r7, r8, r9, r10, r11
  .endm

  .macro inverse_3 operation, lane, far
  in_rows \operation, \lane, \far, r4, r8, r6, r10, r5, r9, r7, r11
  .endm

  .macro forward_2 kind
  four_rows \kind, 1, 2
  .endm

  .macro inverse_2 kind
  four_rows \kind, 2, 1
  .endm

  .macro in_lanes kind, order, depth, far
  .set lane, 0
  .rept lanes
  .if \depth == 3
  first_root_3_\kind /* Between stores and loads, which would stall back to back. */
  \order\()_3 ldr.w, lane, \far
  layers_3_\kind
  \order\()_3 str.w, lane, \far
  .else
  \order\()_2 \kind
  .endif
  .set lane, lane + 1
  .endr
  .endm

/* All the blocks that use one set of twiddle factors. */
  .macro blocks kind, order, depth
  .if \depth == 3
  vldm t!, {s0-s13}
  .else
  ldm t!, {r8-r12, lr}
  .endif
  vmov s14, t
  .if count > 1
  advance other, x, (count*step)
  .elseif distant
  advance other, x, (4*stride)
  .endif
2:
  .if distant && count > 1
  in_lanes \kind, \order, \depth, t
  .else
  in_lanes \kind, \order, \depth, other
  .endif
  .if count > 1
  advance x, x, step
  cmp.w x, other
  bne.w 2b
  .endif
  .endm

  .macro next_set
  vmov t, w, s14, s15
  advance x, x, (next-count*step)
  .endm

/* void name(int32_t *x), with its twiddle factors in name_roots. A block consists of columns of
 * `lanes` words, `stride` bytes apart. Each set of twiddle factors serves `count` blocks, `step`
 * bytes apart, and the sets start `next` bytes apart. The first set is of the kind `first`, and the
 * others of `rest`. */
  .macro layers name, modulus, order, depth, first, rest, sets, lanes, stride, count, step, next
  .set lanes, \lanes
  .set stride, \stride
  .set count, \count
  .set step, \step
  .set next, \next
  .set distant, \depth == 3 && 7 * stride + 4 * lanes > 4096
  function \name
  constant t, \name\()_roots
  constant q, \modulus
  advance w, t, (8*((1<<\depth)-1)*\sets)
  vmov s15, w
  .ifnc \first, \rest
  blocks \first, \order, \depth
  next_set
  .endif
1:
  blocks \rest, \order, \depth
  .if \sets > 1
  next_set
  cmp.w t, w
  bne.w 1b
  .endif
  end_function \name
  .endm
