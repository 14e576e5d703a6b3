/* What native/qemu/program.c needs to know of a Thumb instruction. */
#ifndef RINGLAB_INSTRUCTION_H
#define RINGLAB_INSTRUCTION_H

#include <stdio.h>

#include "thumb.h"

typedef struct thumb instruction_t;

/* Decodes an instruction from its two halfwords. Those that the file lacks are zero. */
static inline instruction_t instruction_decode(uint64_t address, uint32_t first, uint32_t second) {
  return thumb_decode((uint32_t)address, first, second);
}

static inline unsigned instruction_size(const instruction_t *instruction) {
  return instruction->size;
}

/* Ends its site's line, and notes floating-point arithmetic, whose timing is not calibrated. */
static inline void instruction_report(FILE *file, instruction_t *instruction) {
  fputs(instruction->floating ? "\nfloating\n" : "\n", file);
}

#endif
