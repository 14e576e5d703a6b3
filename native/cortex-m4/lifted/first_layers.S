/* Padding and permutation, fused with layers 0 to 2: void f(int32_t *x, const int16_t *in).
 *
 * Coefficients t + s LENGTH / 8 for s < 4 form a group. Groups come sorted by the column of their
 * first input, which fixes their signs, and a table leads from each to the next.
 * In: a in 0..2^BITS - 1, or a ternary b. Out: at most the bounds in lifted.h. */
#include "first_layers.inc"
#include "lifted.h"

route .req r11

  .macro centre_big
  .irp register, r4, r5, r6, r7
  sbfx \register, \register, #0, #LIFTED_BITS
  .endr
  .endm

  .macro centre_small
  .endm

  .macro first_layers name, size
  function \name
  prepare_\size lifted_first_roots, LIFTED_Q
  constant route, lifted_route
  .set first, 0
  .rept LIFTED_PATTERNS
1:
  for_inputs load, first, LIFTED_TURN, 4, (LIFTED_LENGTH/4), 0
  advance high, low, (2*LIFTED_LENGTH)
  centre_\size
  three_first_layers \size, first, LIFTED_TURN, 4, (LIFTED_LENGTH/2), 0
  /* A word of the route holds how far the input moves in its top 15 bits, then a bit that ends this
   * pattern of signs, and in its low half how far the output moves. */
  ldr t, [route], #4
  store_right (LIFTED_LENGTH/2), 0
  sxtah low, low, t
  asrs.w t, t, #17
  add.w in, in, t
  bcc.w 1b
  .set first, first + 1
  .endr
  end_function \name
  .endm

  first_layers lifted_first_a, big
  first_layers lifted_first_b, small
