/* As much of a Thumb-2 instruction as timing it, and following calls and the stack, requires. */
#ifndef RINGLAB_THUMB_H
#define RINGLAB_THUMB_H

#include <stdbool.h>
#include <stdint.h>

/* The block kinds move several words: LDM, PUSH, LDRD, VLDR and their relatives. */
enum access { NO_ACCESS, LOAD, STORE, BLOCK_LOAD, BLOCK_STORE };

/* The FPU's arithmetic. Its moves, loads and stores are none of these. */
enum floating { NO_FLOATING, FLOAT_SIMPLE, FLOAT_ACCUMULATE, FLOAT_DIVIDE };

struct thumb {
  uint32_t address, size;
  enum access access;
  enum floating floating;
  /* Sets of core registers, one bit each. For a memory instruction, `written` is its write-back. */
  uint32_t addressing, loaded, written;
  /* Where a direct branch goes. */
  uint32_t target;
  /* The lowest address accessed, relative to SP, and what is added to SP. */
  int32_t sp_offset, sp_change;
  bool sp_relative, sp_lost;
  bool register_offset, moves_two, is_it, divides;
  bool direct, indirect, calls, returns;
};

/* `second` is ignored if `first` is a whole instruction. */
struct thumb thumb_decode(uint32_t address, uint32_t first, uint32_t second);

#endif
