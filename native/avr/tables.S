/* The tables of Algorithm 1, in flash: entry b is b 2^shift modulo q. Each starts a page of 256
 * bytes, so that ZL is the index. Its low bytes come first; its high bytes follow at once if both
 * fit the page, and else on the next. */
#include "constants.h"

.macro HALF byte, shift, entries
  .set b, 0
  .rept \entries
    .byte \byte(b * ((1 << \shift) % Q) % Q)
    .set b, b + 1
  .endr
.endm

.macro TABLE name, shift, entries
  .if \entries
    .balign 256
    .global \name
    .type \name, @object
\name:
    HALF lo8, \shift, \entries
    .if \entries > 128
      .balign 256
    .endif
    HALF hi8, \shift, \entries
    .size \name, . - \name
  .endif
.endm

  .section .progmem.data, "a", @progbits
  TABLE polymul_rt2, 16, RT2_ENTRIES
  TABLE polymul_rt1, 24, RT1_ENTRIES
  TABLE polymul_rt3, 12, RT3_ENTRIES
