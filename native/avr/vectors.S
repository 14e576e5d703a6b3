/* Passes over arrays of `count` >= 1 coefficients modulo q. In: -q <= a, b < q. Out: 0 <= c < q. */
#include "modulo_q.inc"

/* polymul_positive(c, a, count) */
FUNCTION polymul_positive
  movw ZL, 24
  movw XL, 22
  movw 24, 20
1:
  LOAD 22, X, 2
  ADD_IF_NEGATIVE 22, Q
  STORE Z, 22, 2
  sbiw 24, 1
  brne 1b
END polymul_positive

/* polymul_add(c, a, b, count) */
FUNCTION polymul_add
  SAVE 28
  movw ZL, 24
  movw XL, 22
  movw YL, 20
  movw 24, 18
1:
  LOAD 22, X, 2
  ADD_IF_NEGATIVE 22, Q
  LOAD 20, Y, 2
  ADD_IF_NEGATIVE 20, Q
  BYTES add, adc, 22, 20, 2
  TRIM 22
  STORE Z, 22, 2
  sbiw 24, 1
  brne 1b
  RESTORE 28
END polymul_add
