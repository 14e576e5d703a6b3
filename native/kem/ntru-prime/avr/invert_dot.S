/* int32_t invert_dot(const int16_t *x, const int16_t *row), over 2 JUMP entries.
 * The compiler's version is a call for each product, and takes over twice as long. */
#include "jump.h"

  .text
  .global invert_dot
  .type invert_dot, @function
invert_dot:
  push r2
  push r16
  push r17
  movw r26, r24
  movw r30, r22
  clr r2
  clr r22
  clr r23
  movw r24, r22
  .rept 2 * JUMP
  ld r16, X+
  ld r17, X+
  ld r18, Z+
  ld r19, Z+
  mul r16, r18
  movw r20, r0
  muls r17, r19
  add r22, r20
  adc r23, r21
  adc r24, r0
  adc r25, r1
  /* A mixed product leaves its sign in the carry. */
  .irp factors, "r17, r18", "r19, r16"
  mulsu \factors
  sbc r25, r2
  add r23, r0
  adc r24, r1
  adc r25, r2
  .endr
  .endr
  clr r1
  pop r17
  pop r16
  pop r2
  ret
  .size invert_dot, . - invert_dot
