/* The network of network.h, at 31 cycles for a comparator whichever way it goes. */
#include "sort_size.h"

/* Pairs of registers. Indices are in bytes. */
#define P 2
#define FAR 4
#define Q 6
#define I 8
#define STEP 10  /* p + 1 */
#define NOT_P 12 /* ~p */
#define FIRST 14 /* The address of the word that stays, less i. */
#define BASE 16
#define LOW 18  /* Four registers each. */
#define HIGH 22
#define X_ 26
#define Z_ 30

  .macro wide first, second, to, from
  \first \to, \from
  \second \to + 1, \from + 1
  .endm

  .macro halve pair
  lsr \pair + 1
  ror \pair
  .endm

  .macro constant pair, value
  ldi r24, lo8(\value)
  ldi r25, hi8(\value)
  movw \pair, r24
  .endm

  .text
  .global sort_uint32
  .type sort_uint32, @function
sort_uint32:
  .irp r, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
  push \r
  .endr
  movw BASE, r24
  constant P, (4 * SORT_TOP)
1:
  movw r24, P
  adiw r24, 4
  movw STEP, r24
  movw NOT_P, P
  com NOT_P
  com NOT_P + 1
  movw FIRST, BASE /* The pairs (i, i + p) are chains of one link. */
  movw FAR, P
  constant I, 0
  rcall sort_chains
  wide add, adc, FIRST, P
  constant I, 0
  constant FAR, (4 * SORT_TOP)
  rjmp 3f
2:
  rcall sort_chains
  halve FAR
3:
  wide cp, cpc, P, FAR
  brlo 2b
  halve P
  sbrs P, 1
  rjmp 1b
  .irp r, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2
  pop \r
  .endr
  ret
  .size sort_uint32, . - sort_uint32

/* For each further i with i + far < n, the word at FIRST + i meets x[i + far], x[i + far / 2], ... */
  .type sort_chains, @function
sort_chains:
  movw Z_, I
  wide add, adc, Z_, FAR
  cpi Z_, lo8(4 * SORT_N)
  ldi r24, hi8(4 * SORT_N)
  cpc Z_ + 1, r24
  brsh 4f
  wide add, adc, Z_, BASE
  movw Q, FAR
  movw X_, FIRST
  wide add, adc, X_, I
  .irp k, 0, 1, 2, 3
  ld LOW + \k, X+
  .endr
1:
  .irp k, 0, 1, 2, 3
  ldd HIGH + \k, Z + \k
  .endr
  wide cp, cpc, LOW, HIGH
  wide cpc, cpc, (LOW + 2), (HIGH + 2)
  brlo 3f
  .irp k, 0, 1, 2, 3
  std Z + \k, LOW + \k
  .endr
  movw LOW, HIGH
  movw LOW + 2, HIGH + 2
2:
  halve Q
  wide sub, sbc, Z_, Q
  wide cp, cpc, P, Q
  brlo 1b
  .irp k, 3, 2, 1, 0
  st -X, LOW + \k
  .endr
  wide add, adc, I, STEP
  wide and, and, I, NOT_P
  rjmp sort_chains
3: /* In order already: idle for as long as the exchange takes. */
  .rept 7
  nop
  .endr
  rjmp 2b
4:
  ret
  .size sort_chains, . - sort_chains
