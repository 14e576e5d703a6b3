/* The two loops of sha512_narrow.c. A word is eight registers. A rotation by whole bytes only
 * renames them, so each rotation is the nearest such one and a few steps of one bit. */
#define ROT 2    /* the word that is rotated */
#define MIX 10 /* the XOR of its rotations */
#define SUM 18
#define BYTES .irp i, 0, 1, 2, 3, 4, 5, 6, 7

  .text

  .macro load to, base, word
  BYTES
  ldd \to + \i, \base + 8 * \word + \i
  .endr
  .endm

  .macro right steps
  .rept \steps
  bst ROT, 0
  .irp i, 7, 6, 5, 4, 3, 2, 1, 0
  ror ROT + \i
  .endr
  bld ROT + 7, 7
  .endr
  .endm

  .macro left steps
  .rept \steps
  lsl ROT
  .irp i, 1, 2, 3, 4, 5, 6, 7
  rol ROT + \i
  .endr
  adc ROT, r1
  .endr
  .endm

/* MIX op= ROT, rotated right by whole bytes. */
  .macro mix op, bytes
  BYTES
  \op MIX + \i, ROT + (\i + \bytes) % 8
  .endr
  .endm

/* MIX ^= the word shifted right by 8 - bits, when ROT holds it rotated left by `bits`. */
  .macro mix_shifted bits
  .irp i, 0, 1, 2, 3, 4, 5, 6
  eor MIX + \i, ROT + \i + 1
  .endr
  .rept 8 - \bits
  lsl ROT
  .endr
  .rept 8 - \bits
  lsr ROT
  .endr
  eor MIX + 7, ROT
  .endm

  .macro add_byte to, i, from
  .if \i
  adc \to + \i, \from
  .else
  add \to + \i, \from
  .endif
  .endm

  .macro add_word to, from
  BYTES
  add_byte \to, \i, \from + \i
  .endr
  .endm

  .macro function name
  .global \name
  .type \name, @function
\name:
  .irp r, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29
  push \r
  .endr
  movw r28, r24
  ldi r24, 16
  .endm

/* Repeats from label 1, with the count on the stack meanwhile, and returns. */
  .macro repeat name
  pop r24
  dec r24
  breq 2f
  rjmp 1b
2:
  .irp r, 29, 28, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2
  pop \r
  .endr
  ret
  .size \name, . - \name
  .endm

/* Y is the state, X the schedule, and Z the keys in flash. */
  function sha512_rounds
  movw r26, r22
  movw r30, r20
1:
  push r24
  load SUM, Y, 7
  BYTES
  ld r0, X+
  add_byte SUM, \i, r0
  .endr
  BYTES
  lpm r0, Z+
  add_byte SUM, \i, r0
  .endr
  load ROT, Y, 4
  BYTES /* The choice is g ^ (e & (f ^ g)). Logic leaves the carry alone. */
  ldd MIX, Y + 40 + \i
  ldd r0, Y + 48 + \i
  eor MIX, r0
  and MIX, ROT + \i
  eor MIX, r0
  add_byte SUM, \i, MIX
  .endr
  right 1
  mix mov, 5 /* 41 */
  right 1
  mix eor, 2 /* 18 */
  load ROT, Y, 4
  left 2
  mix eor, 2 /* 14 */
  add_word SUM, MIX
  load ROT, Y, 3
  add_word ROT, SUM
  BYTES
  std Y + 24 + \i, ROT + \i
  .endr
  load ROT, Y, 0
  BYTES /* The majority is b ^ ((a ^ b) & (b ^ c)). */
  ldd r0, Y + 8 + \i
  ldd MIX, Y + 16 + \i
  mov MIX + 1, ROT + \i
  eor MIX, r0
  eor MIX + 1, r0
  and MIX, MIX + 1
  eor MIX, r0
  add_byte SUM, \i, MIX
  .endr
  right 2
  mix mov, 4 /* 34 */
  load ROT, Y, 0
  left 1
  mix eor, 5 /* 39 */
  left 3
  mix eor, 4 /* 28 */
  add_word SUM, MIX
  .irp i, 7, 6, 5, 4, 3, 2, 1, 0
  st -Y, SUM + \i
  .endr
  repeat sha512_rounds

/* Y is word i, and Z word i + 9. */
  function sha512_expand
1:
  push r24
  movw r30, r28
  adiw r30, 36
  adiw r30, 36
  load SUM, Y, 0
  load ROT, Z, 0
  add_word SUM, ROT
  load ROT, Y, 1
  mix mov, 1 /* 8 */
  left 1
  mix_shifted 1 /* 7 */
  load ROT, Y, 1
  right 1
  mix eor, 0 /* 1 */
  add_word SUM, MIX
  load ROT, Z, 5
  right 3
  mix mov, 2 /* 19 */
  load ROT, Z, 5
  left 2
  mov r0, ROT
  mix_shifted 2 /* 6 */
  mov ROT, r0
  left 1
  mix eor, 0 /* 61 */
  add_word SUM, MIX
  BYTES
  std Z + 56 + \i, SUM + \i
  .endr
  adiw r28, 8
  repeat sha512_expand
