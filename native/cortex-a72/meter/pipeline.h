/* The one-pass model of the Cortex-A72's out-of-order core. */
#ifndef RINGLAB_PIPELINE_H
#define RINGLAB_PIPELINE_H

#include "a64.h"

/* What instructions ask of the core: dispatch slots, and the cycles for which a pipe is busy. */
struct load {
  uint64_t slots, busy[PIPES];
};

/* Starts a call on an idle core. */
void pipeline_begin(void);
/* Takes the next instruction, whose access starts at `address` (0 if it made none). Returns the
 * cycles by which it delays the end of the call, so that the shares add up to the whole. */
uint64_t pipeline_take(const struct a64 *a, uint64_t address, struct load *load);

#endif
