/* polymul_leaf(c, a, b): the hybrid method. It goes column by column over blocks of WIDTH
 * coefficients, and row by row inside a pair of blocks, so that a load serves WIDTH products.
 * With WIDTH = 1 it is product scanning. Out: 2 LEAF results, the last of them 0. */
#include "words.inc"

#define LENGTH 3 /* of the column, in blocks */
#define OUT 4
#define B 20
#define A (B + BLOCK)
#define BLOCK (WIDTH * WORD)
#define COLUMN(k) (FIRST_SUM + (k) * SUM)

FUNCTION polymul_leaf
  SAVE 2
  clr ZERO
  movw OUT, 24
  movw XL, 22
  movw YL, 20
  CLEAR FIRST_SUM, ((2 * WIDTH - 1) * SUM)
  clr LENGTH
  set /* The T flag is set for as long as the columns grow longer. */
.Llonger:
  inc LENGTH
  adiw YL, BLOCK
.Lcolumn:
  mov ZL, LENGTH
.Lblocks:
  LOAD_DOWN B, Y, BLOCK
  .irp i, 0, 1, 2, 3
    .if \i < WIDTH
      LOAD A, X, WORD
      .irp j, 0, 1, 2, 3
        .if \j < WIDTH
          MULTIPLY_ADD COLUMN(\i + \j), A, (B + \j * WORD)
        .endif
      .endr
    .endif
  .endr
  dec ZL
  LOOP .Lblocks

  /* The lowest WIDTH sums are complete, and the others carry over. */
.Lstore:
  .irp k, 0, 1, 2, 3
    .if \k < WIDTH
      NARROW COLUMN(\k)
    .endif
  .endr
  movw ZL, OUT
  .irp k, 0, 1, 2, 3
    .if \k < WIDTH
      STORE Z, COLUMN(\k), WORD
    .endif
  .endr
  movw OUT, ZL
  BYTES mov, mov, COLUMN(0), COLUMN(WIDTH), ((WIDTH - 1) * SUM)
  CLEAR COLUMN(WIDTH - 1), (WIDTH * SUM)

  REWIND LENGTH, BLOCK
  brtc .Lshorter
  ldi ZL, LEAF / WIDTH
  cpse LENGTH, ZL
  rjmp .Llonger
  clt
.Lshorter:
  adiw XL, BLOCK
  dec LENGTH
  brmi .Ldone
  LOOP .Lcolumn
  rjmp .Lstore
.Ldone:
  RESTORE 2
END polymul_leaf
