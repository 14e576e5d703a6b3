/* A tile is DIGITS * LANES coefficients of a. Its table has a row for each pattern (t0, t1, ...) of
 * DIGITS trits, at the place whose balanced ternary digits they are. Lane j of that row holds
 * t0 a[j] + t1 a[j + LANES] + ..., in 0..q. */
#include "modulo_q.inc"

#define ROW (2 * LANES)
#define ACROSS 4 /* So many lanes are tabulated at once, to share the steps of the pointers. */

#define ROWS_SO_FAR 3
#define MIDDLE 4
#define TILE 6
#define ADDENDS 8
#define MODULUS 16
#define ENTRY 18
#define NEGATED 20
#define COUNT 22
#define GROUPS 23
#define DIGITS_LEFT 24

/* polymul_tabulate(table, tile). With w rows around the middle one, the next digit's +1 gives the
 * w rows above them, and their negatives are the w below. In: -q <= a < q. */
FUNCTION polymul_tabulate
  SAVE 3
  SUBTRACT_CONSTANT 24, (-(PATTERNS / 2) * ROW)
  movw MIDDLE, 24
  movw TILE, 22
  SET_PAIR MODULUS, Q
  ldi GROUPS, LANES / ACROSS
.Lgroup:
  movw ZL, MIDDLE
  movw XL, MIDDLE
  .rept 2 * ACROSS
    st Z+, 1
  .endr
  movw MIDDLE, ZL
  sbiw ZL, 2 * ACROSS
  clr ROWS_SO_FAR
  inc ROWS_SO_FAR
  ldi DIGITS_LEFT, DIGITS
.Ldigit:
  /* Each addend goes into -q..-1, so that one correction follows a sum. */
  movw YL, TILE
  .irp j, 0, 1, 2, 3
    PEEK ENTRY, Y, 2, (2 * \j)
    ADD_IF_NEGATIVE ENTRY, Q
    SUBTRACT_CONSTANT ENTRY, Q
    movw ADDENDS + 2 * \j, ENTRY
  .endr
  adiw YL, ROW
  movw TILE, YL
  /* X is the lowest row so far, and Z the highest. */
  movw YL, XL
  mov COUNT, ROWS_SO_FAR
  adiw XL, 2 * ACROSS
.Lrow:
  adiw ZL, ROW
  sbiw XL, ROW + 2 * ACROSS
  .irp j, 0, 1, 2, 3
    PEEK ENTRY, Y, 2, (2 * \j)
    BYTES add, adc, ENTRY, (ADDENDS + 2 * \j), 2
    ADD_IF_NEGATIVE ENTRY, Q
    std Z + 2 * \j, ENTRY
    std Z + 2 * \j + 1, ENTRY + 1
    movw NEGATED, MODULUS
    BYTES sub, sbc, NEGATED, ENTRY, 2
    STORE X, NEGATED, 2
  .endr
  adiw YL, ROW
  dec COUNT
  LOOP .Lrow
  sbiw XL, 2 * ACROSS
  mov 0, ROWS_SO_FAR
  add ROWS_SO_FAR, 0
  add ROWS_SO_FAR, 0
  dec DIGITS_LEFT
  LOOP .Ldigit

  movw YL, TILE
  SUBTRACT_CONSTANT 28, (DIGITS * ROW - 2 * ACROSS)
  movw TILE, YL
  dec GROUPS
  LOOP .Lgroup
  RESTORE 3
END polymul_tabulate

#define LANE(j) (2 * (j))
#define TABLE 24

/* Loading lane j of the row into its own registers, and adding lane j + 1, moves the window on at
 * no cost. */
.macro SLIDE j
  PEEK LANE(\j), Z, 2, (2 * \j)
  .if \j + 1 < LANES
    BYTES add, adc, LANE(\j), LANE(\j + 1), 2
    SLIDE (\j + 1)
  .endif
.endm

/* polymul_add_rows(table, offsets, sums): sums[i + j] += lane j of the row at offsets[i], until an
 * offset is 0xffff. A window of LANES sums stays in registers, and each ends at most at LANES q.
 *
 * The sums in memory are any 16-bit values. A carry out of one goes back in as 2^16 mod q, which
 * cannot carry again, since LANES q + 2^16 mod q <= 2^16. */
FUNCTION polymul_add_rows
  SAVE 2
  movw XL, 22
  movw YL, 20
  CLEAR LANE(1), (2 * (LANES - 1))
  rjmp .Lnext
.Lstep:
  SLIDE 0
  PEEK 30, Y, 2
  BYTES add, adc, 30, LANE(0), 2
  /* Adding by subtraction leaves the carry set, so the second branch evens out the first. */
  brcc 1f
  SUBTRACT_CONSTANT 30, (-(65536 % Q))
1:
  brcc . + 0
  STORE Y, 30, 2
.Lnext:
  LOAD 30, X, 2
  BYTES add, adc, 30, TABLE, 2
  brcc .Lstep
  RESTORE 2
END polymul_add_rows
