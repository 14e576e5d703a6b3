/* The encodings are those of the ARMv7-M architecture. */
#include "thumb.h"

enum { SP = 13, LR = 14, PC = 15 };

static uint32_t bits(uint32_t word, int high, int low) {
  return (word >> low) & ((2u << (high - low)) - 1);
}

static bool bit(uint32_t word, int at) {
  return (word >> at) & 1;
}

static void writes(struct thumb *t, uint32_t reg) {
  /* PC as a destination marks a comparison. */
  t->written |= reg == PC ? 0 : 1u << reg;
  t->sp_lost |= reg == SP;
}

static void moves_sp(struct thumb *t, int32_t change) {
  t->written |= 1u << SP;
  t->sp_change = change;
}

/* A branch by a signed offset of `width` bits. */
static void branches(struct thumb *t, uint32_t offset, int width) {
  uint32_t sign = 1u << (width - 1);
  t->direct = true;
  t->target = t->address + 4 + ((offset ^ sign) - sign);
}

static void accesses(struct thumb *t, enum access access, uint32_t base, int32_t offset) {
  t->access = access;
  t->addressing = 1u << base;
  t->sp_relative = base == SP;
  t->sp_offset = offset;
}

static void writes_back(struct thumb *t, uint32_t base, int32_t change) {
  t->written |= 1u << base;
  t->sp_change = base == SP ? change : 0;
}

static void loads(struct thumb *t, uint32_t registers) {
  t->loaded = registers;
  t->sp_lost = bit(registers, SP);
  t->indirect = bit(registers, PC);
  t->returns = t->indirect && t->sp_relative;
}

static void single(struct thumb *t, bool load, uint32_t reg, uint32_t base, int32_t offset) {
  accesses(t, load ? LOAD : STORE, base, offset);
  if (load)
    loads(t, 1u << reg);
}

static void indexed_by(struct thumb *t, uint32_t reg) {
  t->addressing |= 1u << reg;
  t->register_offset = true;
  t->sp_relative = t->returns = false;
}

static void multiple(struct thumb *t, bool load, uint32_t base, uint32_t list, bool down,
                     bool back) {
  int32_t bytes = 4 * __builtin_popcount(list);
  accesses(t, load ? BLOCK_LOAD : BLOCK_STORE, base, down ? -bytes : 0);
  if (back)
    writes_back(t, base, down ? -bytes : bytes);
  if (load)
    loads(t, list);
}

/* LDRD, STRD and the FPU's loads and stores share their addressing bits. */
static void words(struct thumb *t, uint32_t h, uint32_t l) {
  int32_t step = (bit(h, 7) ? 4 : -4) * (int32_t)bits(l, 7, 0);
  accesses(t, bit(h, 4) ? BLOCK_LOAD : BLOCK_STORE, bits(h, 3, 0), bit(h, 8) ? step : 0);
  if (bit(h, 5))
    writes_back(t, bits(h, 3, 0), step);
}

static void narrow_high_registers(struct thumb *t, uint32_t h) {
  uint32_t operation = bits(h, 9, 8), to = bit(h, 7) << 3 | bits(h, 2, 0), from = bits(h, 6, 3);
  if (operation == 1) /* CMP */
    return;
  t->calls = operation == 3 && bit(h, 7);
  t->indirect = operation == 3 || to == PC;
  t->returns = t->indirect && !t->calls && from == LR;
  writes(t, t->calls ? LR : t->indirect ? PC : to);
}

static void narrow_miscellaneous(struct thumb *t, uint32_t h) {
  if (bits(h, 11, 8) == 0)
    moves_sp(t, (bit(h, 7) ? -4 : 4) * (int32_t)bits(h, 6, 0));
  else if ((h & 0x0500) == 0x0100) /* CBZ, CBNZ */
    branches(t, bit(h, 9) << 6 | bits(h, 7, 3) << 1, 8);
  else if (bits(h, 10, 8) == 2) /* Extensions and byte reversals. */
    writes(t, bits(h, 2, 0));
  else if (bits(h, 10, 9) == 2) /* PUSH, POP */
    multiple(t, bit(h, 11), SP, bits(h, 7, 0) | bit(h, 8) << (bit(h, 11) ? PC : LR), !bit(h, 11),
             true);
  else
    t->is_it = bits(h, 11, 8) == 15 && bits(h, 3, 0);
}

static void narrow(struct thumb *t, uint32_t h) {
  uint32_t low = bits(h, 2, 0), base = bits(h, 5, 3), high = bits(h, 10, 8);
  bool load = bit(h, 11);
  switch (h >> 12) {
  case 0x0:
  case 0x1:
    writes(t, low);
    break;
  case 0x2:
  case 0x3:
  case 0xA:
    writes(t, h >> 11 == 5 ? PC : high);
    break;
  case 0x4:
    if (load)
      single(t, true, high, PC, 0);
    else if (bit(h, 10))
      narrow_high_registers(t, h);
    else /* TST, CMP and CMN write nothing. */
      writes(t, bit(0x0D00, (int)bits(h, 9, 6)) ? PC : low);
    break;
  case 0x5:
    single(t, bits(h, 11, 9) > 2, low, base, 0);
    indexed_by(t, bits(h, 8, 6));
    break;
  case 0x6:
  case 0x7:
  case 0x8:
    single(t, load, low, base, 0);
    break;
  case 0x9:
    single(t, load, high, SP, 4 * (int32_t)bits(h, 7, 0));
    break;
  case 0xB:
    narrow_miscellaneous(t, h);
    break;
  case 0xC:
    multiple(t, load, high, bits(h, 7, 0), false, !load || !bit(h, (int)high));
    break;
  case 0xD:
    if (bits(h, 11, 9) != 7)
      branches(t, bits(h, 7, 0) << 1, 9);
    break;
  default:
    branches(t, bits(h, 10, 0) << 1, 12);
  }
}

static uint32_t expanded(uint32_t immediate) {
  static const uint32_t repeats[] = {1, 0x00010001, 0x01000100, 0x01010101};
  uint32_t byte = bits(immediate, 7, 0), rotation = immediate >> 7;
  return immediate >> 10 ? (byte | 0x80) << (32 - rotation) : byte * repeats[immediate >> 8];
}

static void wide_immediate(struct thumb *t, uint32_t h, uint32_t l) {
  uint32_t immediate = bit(h, 10) << 11 | bits(l, 14, 12) << 8 | bits(l, 7, 0);
  uint32_t operation = bits(h, 9, 5);
  bool adds = operation == 0x08 || operation == 0x10;
  bool subtracts = operation == 0x0D || operation == 0x15;
  if (bits(l, 11, 8) == SP && bits(h, 3, 0) == SP && (adds || subtracts))
    moves_sp(t, (adds ? 1 : -1) * (int32_t)(bit(h, 9) ? immediate : expanded(immediate)));
  else
    writes(t, bits(l, 11, 8));
}

static void wide_control(struct thumb *t, uint32_t h, uint32_t l) {
  uint32_t s = bit(h, 10), j1 = bit(l, 13), j2 = bit(l, 11), low = bits(l, 10, 0) << 1;
  if (bit(l, 12)) {
    branches(t, s << 24 | (j1 == s) << 23 | (j2 == s) << 22 | bits(h, 9, 0) << 12 | low, 25);
    t->calls = bit(l, 14);
    writes(t, t->calls ? LR : PC);
  } else if (bits(h, 9, 7) != 7) {
    branches(t, s << 20 | j2 << 19 | j1 << 18 | bits(h, 5, 0) << 12 | low, 21);
  } else if ((h & 0xFFE0) == 0xF3E0) { /* MRS */
    writes(t, bits(l, 11, 8));
  } else if ((h & 0xFFE0) == 0xF380) { /* MSR to MSP, PSP or CONTROL moves the stack. */
    t->sp_lost = bits(l, 7, 1) == 4 || bits(l, 7, 0) == 20;
  }
}

static void wide_single(struct thumb *t, uint32_t h, uint32_t l) {
  uint32_t base = bits(h, 3, 0), reg = bits(l, 15, 12);
  int32_t step = (bit(l, 9) ? 1 : -1) * (int32_t)bits(l, 7, 0);
  if (reg == PC && bits(h, 6, 5) != 2) /* A preload hint. */
    return;
  if (base == PC || bit(h, 7)) {
    single(t, bit(h, 4), reg, base, (int32_t)bits(l, 11, 0));
  } else if (bit(l, 11)) {
    single(t, bit(h, 4), reg, base, bit(l, 10) ? step : 0);
    if (bit(l, 8))
      writes_back(t, base, step);
  } else {
    single(t, bit(h, 4), reg, base, 0);
    indexed_by(t, bits(l, 3, 0));
  }
}

static enum floating floating(uint32_t h, uint32_t l) {
  switch (bit(h, 7) << 2 | bits(h, 5, 4)) {
  case 2: /* VMUL, VNMUL */
  case 3: /* VADD, VSUB */
    return FLOAT_SIMPLE;
  case 4:
    return FLOAT_DIVIDE;
  case 7:
    if (!bit(l, 6) || (bits(h, 3, 0) == 0 && !bit(l, 7))) /* VMOV */
      return NO_FLOATING;
    return bits(h, 3, 0) == 1 && bit(l, 7) ? FLOAT_DIVIDE /* VSQRT */ : FLOAT_SIMPLE;
  default: /* VMLA, VFMA and their negated forms */
    return FLOAT_ACCUMULATE;
  }
}

static void wide(struct thumb *t, uint32_t h, uint32_t l) {
  if ((h & 0xFE40) == 0xE800) {
    multiple(t, bit(h, 4), bits(h, 3, 0), l, bit(h, 8), bit(h, 5));
  } else if ((h & 0xFFF0) == 0xE8D0 && bits(l, 7, 5) == 0) { /* TBB, TBH */
    single(t, true, PC, bits(h, 3, 0), 0);
    indexed_by(t, bits(l, 3, 0));
  } else if ((h & 0xFF60) == 0xE840) { /* Exclusive accesses. */
    single(t, bit(h, 4), bits(l, 15, 12), bits(h, 3, 0), bit(h, 7) ? 0 : 4 * (int32_t)(l & 0xFF));
  } else if ((h & 0xFFE0) == 0xEC40) { /* VMOV of two core registers. */
    t->moves_two = true;
    writes(t, bit(h, 4) ? bits(l, 15, 12) : PC);
    writes(t, bit(h, 4) ? bits(h, 3, 0) : PC);
  } else if ((h & 0xFE40) == 0xE840 || (h & 0xFE00) == 0xEC00) {
    words(t, h, l);
  } else if ((h & 0xFF00) == 0xEE00 && !bit(l, 4)) {
    t->floating = floating(h, l);
  } else if ((h & 0xEC00) == 0xEC00) { /* Of the FPU's rest, only moves write a core register. */
    writes(t, bit(h, 4) && bit(l, 4) ? bits(l, 15, 12) : PC);
  } else if ((h & 0xF800) == 0xF000) {
    (bit(l, 15) ? wide_control : wide_immediate)(t, h, l);
  } else if ((h & 0xFE00) == 0xF800) {
    wide_single(t, h, l);
  } else {
    t->divides = (h & 0xFFD0) == 0xFB90;
    writes(t, bits(l, 11, 8));
    writes(t, (h & 0xFF80) == 0xFB80 ? bits(l, 15, 12) : PC); /* Long products write two. */
  }
}

struct thumb thumb_decode(uint32_t address, uint32_t first, uint32_t second) {
  struct thumb t = {.address = address, .size = first >> 11 > 0x1C ? 4 : 2};
  if (t.size == 2)
    narrow(&t, first);
  else
    wide(&t, first, second);
  return t;
}
