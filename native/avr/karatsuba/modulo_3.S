/* The passes of the product in R/3. words.inc says what the bytes stand for. */
#include "words.inc"

/* x modulo 3 for any byte, in six cycles: 171 / 512 exceeds a third by too little to matter.
 * `factor` holds 171. Uses 0 and 1. */
.macro MODULO_3 x, factor
  mul \x, \factor
  lsr 1
  sub \x, 1
  sub \x, 1
  sub \x, 1
.endm

/* polymul_forward_a(bytes, a): -1 becomes 2. */
FUNCTION polymul_forward_a
  movw ZL, 24
  movw XL, 22
  SET_PAIR 24, PADDED
1:
  LOAD 22, X, 2
  sbrc 23, 7
  ldi 22, 2
  st Z+, 22
  sbiw 24, 1
  brne 1b
END polymul_forward_a

/* polymul_add(c, a, b, count), on operands. A branch over one instruction takes two cycles either
 * way. */
FUNCTION polymul_add
  SAVE 28
  movw ZL, 24
  movw XL, 22
  movw YL, 20
  movw 24, 18
1:
  ld 22, X+
  ld 20, Y+
  add 22, 20
  cpi 22, 3
  brlo . + 2
  subi 22, 3
  st Z+, 22
  sbiw 24, 1
  brne 1b
  RESTORE 28
END polymul_add

#define HIGH 18
#define FACTOR 19
#define TOTAL 20
#define LOW 22

/* polymul_inverse(c, h): c[i] = h[i] + h[n + i] + h[n + i - 1], as (that + 1) mod 3 - 1. */
FUNCTION polymul_inverse
  push ZERO
  SAVE 28
  clr ZERO
  movw ZL, 24
  movw XL, 22
  movw YL, 22
  SUBTRACT_CONSTANT 28, -N
  clr HIGH
  ldi FACTOR, 512 / 3 + 1
  SET_PAIR 24, N
1:
  ldi TOTAL, 1
  PLUS TOTAL, HIGH
  ld HIGH, Y+
  PLUS TOTAL, HIGH
  ld LOW, X+
  PLUS TOTAL, LOW
  MODULO_3 TOTAL, FACTOR
  subi TOTAL, 1
  sbc TOTAL + 1, TOTAL + 1
  STORE Z, TOTAL, 2
  sbiw 24, 1
  brne 1b
  RESTORE 28
  pop ZERO
END polymul_inverse
