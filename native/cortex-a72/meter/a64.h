/* An A64 instruction as the model sees it: its uops, its access, and what it does to SP. */
#ifndef RINGLAB_A64_H
#define RINGLAB_A64_H

#include "timing.h"

/* Registers. The zero register is NONE, and TEMPORARY passes values within an instruction. */
enum { NONE, X0, SP = X0 + 31, V0, FLAGS = V0 + 32, TEMPORARY, REGISTERS = TEMPORARY + 4 };

enum access { NO_ACCESS, READS, WRITES };

struct uop {
  struct timing timing;
  uint8_t in[5], accumulator, out[2];
  /* The 64-bit vector halves that it writes, and the dispatch slots that it takes. */
  uint8_t halves, slots;
  /* Its bytes and those of its whole register, counted from the instruction's lowest address. */
  uint8_t access, offset, bytes, register_offset, register_bytes;
};

enum sp_effect { SP_KEPT, SP_MOVED, SP_PLUS_REGISTER, SP_MINUS_REGISTER, SP_LOST };

struct a64 {
  /* An instruction that the model does not know has no uops. The longest is a Q-form st4. */
  struct uop uops[13];
  uint8_t count, access, bytes;
  bool branches, calls, indirect, returns, divides, guessed;
  /* With `sp_relative`, the access starts at SP + sp_offset. */
  bool sp_relative;
  uint8_t sp_effect, sp_register;
  int32_t sp_offset, sp_change;
  /* A bit for each X register that it writes. For movz and movk, the new value is (old & kept) |
   * constant: a large frame's size reaches SP that way. */
  uint32_t written;
  bool moves_constant;
  uint64_t kept, constant;
};

struct a64 a64_decode(uint32_t word);

/* For the decoder's three files. */
void a64_memory(struct a64 *a, uint32_t word);
void a64_vector(struct a64 *a, uint32_t word);
struct uop *a64_add(struct a64 *a, struct timing timing, int out, int first, int second);
struct uop *a64_add_vector(struct a64 *a, struct timing timing, bool q, int out, int first,
                           int second);

static inline uint32_t bits(uint32_t word, int high, int low) {
  return word >> low & ((2u << (high - low)) - 1);
}

static inline bool bit(uint32_t word, int at) {
  return word >> at & 1;
}

/* The register whose number starts at this bit. */
static inline int x_or_sp(uint32_t word, int at) {
  return X0 + (int)bits(word, at + 4, at);
}

static inline int x(uint32_t word, int at) {
  return x_or_sp(word, at) == SP ? NONE : x_or_sp(word, at);
}

static inline int v(uint32_t word, int at) {
  return V0 + (int)bits(word, at + 4, at);
}

#endif
