/* The cycle model: a Cortex-M4 with no wait states. The numbers in the comments below are those of
 * the rules in docs/measurements.md.
 *
 * Flash means the ELF file's read-only sections. A load or store that an IT block skips costs one
 * cycle, and is no access for the rules. The 14 cycles of VDIV and VSQRT, and the 3 of VMLA, VFMA
 * and their negated forms, are not calibrated: others quote them from Arm's manual, which we have
 * not seen. */
#ifndef RINGLAB_TIMING_H
#define RINGLAB_TIMING_H

#include "thumb.h"

/* One execution of an instruction. */
struct executed {
  const struct thumb *thumb;
  /* This is NO_ACCESS if an IT block skipped the instruction. */
  enum access access;
  uint32_t lowest, bytes;
  bool flash;
};

static inline bool straddles(const struct thumb *t) {
  return t->size == 4 && (t->address & 2);
}

static inline unsigned memory_cycles(const struct executed *now, const struct executed *before) {
  const struct thumb *t = now->thumb, *b = before->thumb;
  bool single = now->access == LOAD || now->access == STORE;
  bool pipelined = single && before->access == LOAD && !(b->loaded & t->addressing);
  bool after_store = (now->access == LOAD || now->access == BLOCK_LOAD) && before->access == STORE;
  uint32_t fresh = before->access == b->access ? b->written : 0;
  unsigned cycles = 1;
  cycles += now->access == LOAD && !pipelined; /* 1 */
  cycles += single ? 0 : now->bytes / 4;       /* 2 */
  if (single && now->lowest % now->bytes)      /* 3 */
    cycles += now->bytes == 4 && now->lowest % 2 ? 2 : 1;
  cycles += now->access == STORE && t->register_offset;                              /* 5 */
  cycles += after_store;                                                             /* 6 */
  cycles += !after_store && (fresh & t->addressing);                                 /* 7 */
  cycles -= now->access == STORE && pipelined;                                       /* 8 */
  cycles += now->access == LOAD && pipelined && now->flash != before->flash;         /* 9 */
  cycles += single && now->access == before->access && straddles(t) && straddles(b); /* 10 */
  return cycles;
}

/* The cycles of `now`, between `before` and `next`. */
static inline unsigned cycles_of(const struct executed *now, const struct executed *before,
                                 const struct thumb *next) {
  const struct thumb *t = now->thumb;
  unsigned cycles = now->access ? memory_cycles(now, before) : 1;
  cycles += t->moves_two;                         /* 5 */
  cycles -= t->is_it && before->thumb->size == 2; /* 13 */
  cycles += t->divides ? 6 : 0;                   /* Really 2 to 12 in all, by the operands. */
  cycles += t->floating == FLOAT_ACCUMULATE ? 2 : t->floating == FLOAT_DIVIDE ? 13 : 0;
  if (next->address != t->address + t->size)
    cycles += 1 + t->indirect + straddles(next); /* 4, 11, 12 */
  return cycles;
}

#endif
