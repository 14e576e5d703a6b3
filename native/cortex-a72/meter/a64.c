/* Integer instructions and branches, by the encoding groups of Arm's architecture manual. QEMU
 * stops on an encoding that the Cortex-A72 lacks, so we need not recognise any such encoding. */
#include "a64.h"

struct uop *a64_add(struct a64 *a, struct timing timing, int out, int first, int second) {
  struct uop *u = &a->uops[a->count++];
  *u = (struct uop){.timing = timing, .in = {first, second}, .out = {out}, .slots = 1};
  a->guessed |= timing.guessed;
  return u;
}

struct uop *a64_add_vector(struct a64 *a, struct timing timing, bool q, int out, int first,
                           int second) {
  struct uop *u = a64_add(a, timing, out, first, second);
  u->halves = u->slots = 1 + q;
  return u;
}

static void add_immediate(struct a64 *a, uint32_t w) {
  int d = bit(w, 29) ? x(w, 0) : x_or_sp(w, 0), n = x_or_sp(w, 5);
  a64_add(a, INTEGER, d, n, NONE)->out[1] = bit(w, 29) ? FLAGS : NONE;
  if (d == SP && n == SP) {
    int32_t amount = (int32_t)bits(w, 21, 10) << 12 * bit(w, 22);
    a->sp_effect = SP_MOVED;
    a->sp_change = bit(w, 30) ? -amount : amount;
  }
}

static void move_wide(struct a64 *a, uint32_t w) {
  unsigned kind = bits(w, 30, 29), shift = 16 * bits(w, 22, 21);
  a64_add(a, INTEGER, x(w, 0), kind == 3 ? x(w, 0) : NONE, NONE);
  a->moves_constant = kind >= 2 && bit(w, 31) && x(w, 0);
  a->constant = (uint64_t)bits(w, 20, 5) << shift;
  a->kept = kind == 3 ? ~(UINT64_C(0xFFFF) << shift) : 0;
}

static void with_immediate(struct a64 *a, uint32_t w) {
  int d = x(w, 0), n = x(w, 5);
  switch (bits(w, 25, 23)) {
  case 0: /* adr, adrp */
  case 1:
    a64_add(a, INTEGER, d, NONE, NONE);
    break;
  case 2:
    add_immediate(a, w);
    break;
  case 4: /* and, orr, eor, ands */
    if (bits(w, 30, 29) == 3)
      a64_add(a, INTEGER, d, n, NONE)->out[1] = FLAGS;
    else
      a64_add(a, INTEGER, x_or_sp(w, 0), n, NONE);
    break;
  case 5:
    move_wide(a, w);
    break;
  case 6: /* bfi and bfxil; shifts and extensions */
    if (bits(w, 30, 29) == 1)
      a64_add(a, SHIFTED_INTEGER, d, n, d);
    else
      a64_add(a, INTEGER, d, n, NONE);
    break;
  case 7: /* extr, ror */
    a64_add(a, INTEGER, d, n, x(w, 16));
  }
}

static void add_extended(struct a64 *a, uint32_t w) {
  int d = bit(w, 29) ? x(w, 0) : x_or_sp(w, 0), n = x_or_sp(w, 5), m = x(w, 16);
  /* SP has no other encoding, so here an operand may be neither extended nor shifted. */
  bool plain = bits(w, 12, 10) == 0 && bits(w, 14, 13) == 2u + bit(w, 31);
  a64_add(a, plain ? INTEGER : SHIFTED_INTEGER, d, n, m)->out[1] = bit(w, 29) ? FLAGS : NONE;
  if (plain && d == SP && n == SP && m) {
    a->sp_effect = bit(w, 30) ? SP_MINUS_REGISTER : SP_PLUS_REGISTER;
    a->sp_register = (uint8_t)(m - X0);
  }
}

static void with_registers(struct a64 *a, uint32_t w) {
  int d = x(w, 0), n = x(w, 5), m = x(w, 16);
  unsigned group = bits(w, 24, 21), opcode = bits(w, 15, 10);
  if (!bit(w, 28) && bit(w, 24) && bit(w, 21)) {
    add_extended(a, w);
  } else if (!bit(w, 28)) { /* add, sub and logic; `opcode` is the shift */
    bool flags = bit(w, 24) ? bit(w, 29) : bits(w, 30, 29) == 3;
    a64_add(a, opcode ? SHIFTED_INTEGER : INTEGER, d, n, m)->out[1] = flags ? FLAGS : NONE;
  } else if (group == 0 || group == 4) { /* adc, sbc; csel and its kin */
    struct uop *u = a64_add(a, INTEGER, d, n, m);
    u->in[2] = FLAGS;
    u->out[1] = bit(w, 29) ? FLAGS : NONE;
  } else if (group == 2) { /* ccmp, ccmn */
    a64_add(a, INTEGER, FLAGS, n, bit(w, 11) ? NONE : m)->in[2] = FLAGS;
  } else if (group == 6 && bit(w, 30)) { /* rbit, rev, clz, cls */
    a64_add(a, INTEGER, d, n, NONE);
  } else if (group == 6 && opcode < 16) { /* divisions and shifts, but not crc32 */
    a->divides = opcode < 4;
    a64_add(a, a->divides ? DIVIDE : INTEGER, d, n, m);
  } else if (group == 10 || group == 14) {
    a64_add(a, MULTIPLY_HIGH, d, n, m);
  } else if (group >= 8) {
    bool wide = group == 8 && bit(w, 31);
    a64_add(a, wide ? MULTIPLY_64 : MULTIPLY_32, d, n, m)->accumulator = (uint8_t)x(w, 10);
  }
}

static void branch(struct a64 *a, bool calls, int input) {
  if (calls)
    a64_add(a, INTEGER, X0 + 30, NONE, NONE);
  a64_add(a, BRANCH, NONE, input, NONE);
  a->branches = true;
  a->calls = calls;
}

static void branch_or_system(struct a64 *a, uint32_t w) {
  if (bits(w, 30, 26) == 0x05) { /* b, bl */
    branch(a, bit(w, 31), NONE);
  } else if (bits(w, 30, 26) == 0x0D) { /* cbz, tbz */
    branch(a, false, x(w, 0));
  } else if (bits(w, 31, 24) == 0x54) { /* b.cond */
    branch(a, false, FLAGS);
  } else if (bits(w, 31, 23) == 0x1AC) { /* br, blr, ret */
    branch(a, bit(w, 21), x(w, 5));
    a->indirect = true;
    a->returns = bit(w, 22);
  } else if ((w & 0xFFFFF01F) == 0xD503201F) { /* nop and the other hints */
    a64_add(a, INTEGER, NONE, NONE, NONE);
  } else if (w >> 5 == 0xD53BD040 >> 5 || w >> 5 == 0xD53B00E0 >> 5) {
    /* mrs of tpidr_el0 or dczid_el0, for errno and memset */
    a64_add(a, INTEGER, x(w, 0), NONE, NONE);
  } else if ((w & 0xFFDFFFC0) == 0xD51B4400) { /* mrs and msr of fpcr or fpsr, for libm */
    a64_add(a, FLOAT_CONTROL, bit(w, 21) ? x(w, 0) : NONE, bit(w, 21) ? NONE : x(w, 0), NONE);
  } else if (w >> 5 == 0xD50B7420 >> 5) { /* dc zva, whose address QEMU does not tell */
    a64_add(a, ZERO_LINE, NONE, x(w, 0), NONE);
  }
}

struct a64 a64_decode(uint32_t word) {
  struct a64 a = {0};
  unsigned group = bits(word, 28, 25);
  if (group >> 1 == 4)
    with_immediate(&a, word);
  else if (group >> 1 == 5)
    branch_or_system(&a, word);
  else if ((group & 5) == 4)
    a64_memory(&a, word);
  else if ((group & 7) == 5)
    with_registers(&a, word);
  else if ((group & 7) == 7)
    a64_vector(&a, word);
  for (const struct uop *u = a.uops; u < a.uops + a.count; u++)
    for (int i = 0; i < 2; i++)
      if (u->out[i] == SP && a.sp_effect == SP_KEPT)
        a.sp_effect = SP_LOST;
      else if (u->out[i] >= X0 && u->out[i] < SP)
        a.written |= 1u << (u->out[i] - X0);
  return a;
}
