/* The compiler calls these for wide products. Those of libgcc branch on a sign or on a carry, so
 * portable C would leak its operands through them. These take the same registers, and a fixed time.
 * They are weak, so that several kernels can be linked together. */
#include "macros.inc"

.macro ROUTINE name
  FUNCTION \name
  .weak \name
.endm

/* x -= y if the top bit of `sign` is set. An unsigned product needs this for a negative factor. */
.macro MEND x, y, size, sign, operation=sub
  .if \size
    sbrc \sign, 7
    \operation \x, \y
    MEND (\x + 1), (\y + 1), (\size - 1), \sign, sbc
  .endif
.endm

/* 18..25 = a b modulo 2^64, for unsigned factors of `size` bytes, column by column. Uses 26. */
.macro PRODUCT a, b, size
  CLEAR 18, 9
  .irp k, 0, 1, 2, 3, 4, 5, 6, 7
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
      .if \i <= \k && \i < \size && \k - \i < \size
        mul \a + \i, \b + \k - \i
        add 18 + \k, 0
        .if \k < 7
          adc 19 + \k, 1
        .endif
        .if \k < 6
          adc 20 + \k, 26
        .endif
      .endif
    .endr
  .endr
.endm

/* Moves 18..25 to 2..9, which it saves first. */
.macro MAKE_ROOM
  .irp r, 2, 4, 6, 8
    push \r
    push \r + 1
    movw \r, \r + 16
  .endr
.endm

.macro GIVE_BACK
  .irp r, 9, 8, 7, 6, 5, 4, 3, 2
    pop \r
  .endr
  clr 1
.endm

/* 22..25 = signed X times signed 18..19. */
ROUTINE __mulhisi3
  call __umulhisi3
  MEND 24, 18, 2, 27
  MEND 24, 26, 2, 19
END __mulhisi3

/* 22..25 = signed X times unsigned 18..19. */
ROUTINE __usmulhisi3
  call __umulhisi3
  MEND 24, 18, 2, 27
END __usmulhisi3

/* 22..25 = signed X times 18..21. */
ROUTINE __mulshisi3
  call __muluhisi3
  MEND 24, 18, 2, 27
END __mulshisi3

/* The same for X - 2^16. Taking this from libgcc would bring its __mulshisi3 back. */
ROUTINE __mulohisi3
  call __muluhisi3
  BYTES sub, sbc, 24, 18, 2
END __mulohisi3

/* 18..25 = signed 22..25 times signed 18..21. */
ROUTINE __mulsidi3
  MAKE_ROOM
  PRODUCT 2, 6, 4
  MEND 22, 2, 4, 9
  MEND 22, 6, 4, 5
  GIVE_BACK
END __mulsidi3

/* The same, unsigned. */
ROUTINE __umulsidi3
  MAKE_ROOM
  PRODUCT 2, 6, 4
  GIVE_BACK
END __umulsidi3

/* 18..25 *= 10..17. */
ROUTINE __muldi3
  MAKE_ROOM
  PRODUCT 2, 10, 8
  GIVE_BACK
END __muldi3
