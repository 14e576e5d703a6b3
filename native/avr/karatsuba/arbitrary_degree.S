/* polymul_leaf(c, a, b, work): arbitrary-degree Karatsuba. With d[i] = a[i] b[i],
 *   a[i] b[j] + a[j] b[i] = (a[i] + a[j]) (b[i] + b[j]) - d[i] - d[j],
 * so a column takes one product for each pair i < j, less a running sum of its d[i], plus twice
 * the d[i] on its diagonal. Sums may wrap on the way, as each ends at its true value.
 * Out: 2 LEAF results, the last of them 0. */
#include "words.inc"

#define LENGTH 3
#define OUT 4
#define TOTAL 8
#define RUNNING 12
#define NEXT 16     /* points to the d[i] that joins or leaves the running sum */
#define DIAGONAL 18 /* points to the d[i] of the next diagonal */
#define A 20
#define B (A + WORD)
#define OTHER 24
#define PAIR (2 * WORD)

.macro LOAD_D pointer
  movw ZL, \pointer
  LOAD A, Z, SUM
  movw \pointer, ZL
.endm

FUNCTION polymul_leaf
  SAVE 2
  clr ZERO
  movw OUT, 24
  movw XL, 22
  movw YL, 20

  /* The working space gets each d[i], and then each a[i] beside its b[i], since there are only
   * three pointers. */
  movw NEXT, DIAGONAL
  movw RUNNING, DIAGONAL
  SUBTRACT_CONSTANT NEXT, (-LEAF * SUM)
  ldi OTHER, LEAF
.Lprepare:
  LOAD A, X, WORD
  LOAD B, Y, WORD
  movw ZL, NEXT
  STORE Z, A, PAIR
  movw NEXT, ZL
  CLEAR TOTAL, SUM
  MULTIPLY_ADD TOTAL, A, B
  movw ZL, RUNNING
  STORE Z, TOTAL, SUM
  movw RUNNING, ZL
  dec OTHER
  brne .Lprepare

  movw XL, ZL
  movw YL, ZL
  movw NEXT, DIAGONAL
  CLEAR RUNNING, SUM
  clr LENGTH
  set /* The T flag is set for as long as the columns grow longer. */
.Llonger:
  inc LENGTH
  adiw YL, PAIR
  LOAD_D NEXT
  BYTES sub, sbc, RUNNING, A, SUM
.Lcolumn:
  BYTES mov, mov, TOTAL, RUNNING, SUM
  sbrs LENGTH, 0
  rjmp 1f
  LOAD_D DIAGONAL
  BYTES add, adc, TOTAL, A, SUM
  BYTES add, adc, TOTAL, A, SUM
1:
  mov ZL, LENGTH
  lsr ZL
  mov ZH, ZL
  breq .Lstore
.Lpairs:
  LOAD A, X, PAIR
  LOAD_DOWN OTHER, Y, WORD
  BYTES add, adc, B, OTHER, WORD
  LOAD_DOWN OTHER, Y, WORD
  BYTES add, adc, A, OTHER, WORD
  MULTIPLY_ADD TOTAL, A, B
  dec ZL
  brne .Lpairs
  REWIND ZH, PAIR
.Lstore:
  NARROW TOTAL
  movw ZL, OUT
  STORE Z, TOTAL, WORD
  movw OUT, ZL

  brtc .Lshorter
  ldi ZL, LEAF
  cpse LENGTH, ZL
  rjmp .Llonger
  clt
  SUBTRACT_CONSTANT NEXT, (LEAF * SUM)
.Lshorter:
  adiw XL, PAIR
  LOAD_D NEXT
  BYTES add, adc, RUNNING, A, SUM
  dec LENGTH
  LOOP .Lcolumn

  movw ZL, OUT
  .rept WORD
    st Z+, ZERO
  .endr
  RESTORE 2
END polymul_leaf
