/* Old versions of QEMU's interface cannot read registers. So SP is followed from instruction to
 * instruction, and put right at every access that is relative to it. */
#ifndef RINGLAB_STACK_H
#define RINGLAB_STACK_H

#include "a64.h"

/* As much as the emulator is told to give. */
enum { STACK_BYTES = 8 << 20 };

struct stack {
  /* `entry` is SP at the start of the call. While SP is not known, the two share their error. */
  uint64_t sp, entry;
  bool known, entry_known;
  /* The X registers that hold a constant, and their values. */
  uint32_t constant;
  uint64_t values[31];
};

static inline void stack_enter(struct stack *s) {
  s->entry = s->sp;
  s->entry_known = s->known;
}

/* Whether the access of this instruction lies in the frames of the call. */
static inline bool stack_holds(struct stack *s, const struct a64 *a, uint64_t address) {
  if (a->sp_relative) {
    uint64_t actual = address - (uint64_t)a->sp_offset;
    s->entry += s->entry_known ? 0 : actual - s->sp;
    s->sp = actual;
    s->known = s->entry_known = true;
    return address + a->bytes <= s->entry;
  }
  uint64_t lowest = s->known ? s->sp : s->entry - STACK_BYTES;
  return s->entry_known && lowest <= address && address + a->bytes <= s->entry;
}

static inline void stack_follow(struct stack *s, const struct a64 *a) {
  if (a->sp_effect == SP_MOVED)
    s->sp += (uint64_t)a->sp_change;
  else if (a->sp_effect == SP_LOST || (a->sp_effect && !bit(s->constant, a->sp_register)))
    s->known = false;
  else if (a->sp_effect)
    s->sp +=
        a->sp_effect == SP_PLUS_REGISTER ? s->values[a->sp_register] : -s->values[a->sp_register];
  if (a->moves_constant) {
    uint64_t *value = &s->values[a->uops[0].out[0] - X0];
    *value = (*value & a->kept) | a->constant;
    s->constant |= a->kept ? 0 : a->written;
  } else {
    s->constant &= ~a->written;
  }
}

#endif
