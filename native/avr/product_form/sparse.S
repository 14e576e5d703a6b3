/* polymul_sparse(c, shifts, count): c[i] = the sum of +-(entry i of each shifted array), for
 * i < ROWS. LANES sums of three bytes stay in registers while all the shifts pass.
 * In: entries in 0..q-1, and count q <= BIAS. Sums are in 0..2 BIAS. Out: 0 <= c < q. */
#include "modulo_q.inc"

#define LANE(j) (2 + 3 * (j))
#define BLOCKS 23
#define LEFT 24
#define COUNT 25
#define SHIFT_BYTES 3

.macro EACH_LANE operation, arguments:vararg
  .irp j, 0, 1, 2, 3, 4, 5, 6
    .if \j < LANES
      \operation LANE(\j), \arguments
    .endif
  .endr
.endm

.macro START lane, bias
  BYTES mov, mov, \lane, \bias, 2
  mov \lane + 2, LEFT
.endm

.macro TAKE lane, first, rest
  ld 0, Z+
  \first \lane, 0
  ld 0, Z+
  \rest \lane + 1, 0
  \rest \lane + 2, 1
.endm

.macro FINISH lane, pair
  BYTES mov, mov, \pair, \lane, 2
  REDUCE_SHORT \pair, or, (\lane + 2)
  STORE Y, \pair, 2
.endm

FUNCTION polymul_sparse
  SAVE 2
  movw YL, 24
  movw XL, 22
  mov COUNT, 20
  ldi BLOCKS, ROWS / LANES
.Lblock:
  SET_PAIR 30, BIAS
  ldi LEFT, hlo8(BIAS)
  EACH_LANE START, 30
  mov LEFT, COUNT
  clr 1
.Lshift:
  LOAD 30, X, 2
  BYTES add, adc, 30, 28, 2
  ld 0, X+
  /* Both signs take the same cycles: a skip, then a jump; or a jump, then a nop. */
  sbrc 0, 7
  rjmp .Lminus
  EACH_LANE TAKE, add, adc
  rjmp .Lnext
.Lminus:
  EACH_LANE TAKE, sub, sbc
  nop
.Lnext:
  dec LEFT
  LOOP .Lshift

  ldi LEFT, SHIFT_BYTES
  mul LEFT, COUNT
  BYTES sub, sbc, 26, 0, 2
  push COUNT
  EACH_LANE FINISH, 24
  pop COUNT
  dec BLOCKS
  LOOP .Lblock
  RESTORE 2
END polymul_sparse
