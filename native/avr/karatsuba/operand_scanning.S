/* polymul_leaf(c, a, b, work): row by row. One coefficient of a stays in registers, and every
 * product loads and stores its column's sum. Out: 2 LEAF results, the last of them 0. */
#include "words.inc"

#define OUT 4
#define ROWS 16
#define COUNT 17
#define WORK 18
#define A 20
#define B 22

FUNCTION polymul_leaf
  SAVE 2
  clr ZERO
  movw OUT, 24
  movw XL, 22
  movw YL, 20
  movw ZL, WORK
  ldi COUNT, LEAF
1:
  .rept 2 * SUM
    st Z+, ZERO
  .endr
  dec COUNT
  brne 1b

  movw ZL, WORK
  ldi ROWS, LEAF
.Lrow:
  LOAD A, X, WORD
  ldi COUNT, LEAF
.Lproduct:
  LOAD B, Y, WORD
  PEEK FIRST_SUM, Z, SUM
  MULTIPLY_ADD FIRST_SUM, A, B
  STORE Z, FIRST_SUM, SUM
  dec COUNT
  brne .Lproduct
  SUBTRACT_CONSTANT 28, (LEAF * WORD)
  SUBTRACT_CONSTANT 30, ((LEAF - 1) * SUM)
  dec ROWS
  brne .Lrow

  movw XL, WORK
  movw YL, OUT
  ldi COUNT, 2 * LEAF
.Lnarrow:
  LOAD FIRST_SUM, X, SUM
  NARROW FIRST_SUM
  STORE Y, FIRST_SUM, WORD
  dec COUNT
  LOOP .Lnarrow
  RESTORE 2
END polymul_leaf
