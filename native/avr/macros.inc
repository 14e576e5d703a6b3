/* Registers go by number, so that a value of several bytes is its lowest register and a size.
 * avr-gcc passes arguments in 24, 22, 20 and 18, and expects 2..17, Y and a zero in 1 back. */

.macro FUNCTION name
  .text
  .global \name
  .type \name, @function
\name:
.endm

.macro END name
  ret
  .size \name, . - \name
.endm

/* Saves the registers from `first` to 17, and Y. */
.macro SAVE first
  .irp r, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29
    .if \r >= \first
      push \r
    .endif
  .endr
.endm

.macro RESTORE first
  .irp r, 29, 28, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2
    .if \r >= \first
      pop \r
    .endif
  .endr
  clr 1
.endm

/* An operation on values of several bytes, such as add and then adc. */
.macro BYTES first, rest, x, y, size
  .if \size
    \first \x, \y
    BYTES \rest, \rest, (\x + 1), (\y + 1), (\size - 1)
  .endif
.endm

.macro CLEAR x, size
  .if \size
    clr \x
    CLEAR (\x + 1), (\size - 1)
  .endif
.endm

.macro SET_PAIR x, value
  ldi \x, lo8(\value)
  ldi \x + 1, hi8(\value)
.endm

.macro SUBTRACT_CONSTANT x, value
  subi \x, lo8(\value)
  sbci \x + 1, hi8(\value)
.endm

/* LOAD and STORE move the pointer up, and LOAD_DOWN moves it down. PEEK leaves it. */
.macro LOAD x, pointer, size
  .if \size
    ld \x, \pointer+
    LOAD (\x + 1), \pointer, (\size - 1)
  .endif
.endm

.macro LOAD_DOWN x, pointer, size
  .if \size
    ld \x + \size - 1, -\pointer
    LOAD_DOWN \x, \pointer, (\size - 1)
  .endif
.endm

.macro PEEK x, pointer, size, offset=0
  .if \size
    ldd \x, \pointer + \offset
    PEEK (\x + 1), \pointer, (\size - 1), (\offset + 1)
  .endif
.endm

.macro STORE pointer, x, size
  .if \size
    st \pointer+, \x
    STORE \pointer, (\x + 1), (\size - 1)
  .endif
.endm

/* LOAD by way of X, for a pointer that is kept in another pair. */
.macro LOAD_FROM x, pair, size
  movw XL, \pair
  LOAD \x, X, \size
  movw \pair, XL
.endm

/* brne to an earlier label, which may be out of its reach. */
.macro LOOP label
  .if . - \label < 128
    brne \label
  .else
    breq . + 2
    rjmp \label
  .endif
.endm
