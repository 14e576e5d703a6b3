/* What native/qemu/program.c needs to know of an A64 instruction. */
#ifndef RINGLAB_INSTRUCTION_H
#define RINGLAB_INSTRUCTION_H

#include <inttypes.h>
#include <stdio.h>

#include "pipeline.h"

typedef struct {
  struct load load;
  struct a64 a64;
} instruction_t;

/* Decodes an instruction from its two halfwords. Those that the file lacks are zero, and zero is no
 * instruction. */
static inline instruction_t instruction_decode(uint64_t address, uint32_t first, uint32_t second) {
  (void)address;
  return (instruction_t){.a64 = a64_decode(first | second << 16)};
}

static inline unsigned instruction_size(const instruction_t *instruction) {
  (void)instruction;
  return 4;
}

/* Ends its site's line with the load since the last report. */
static inline void instruction_report(FILE *file, instruction_t *instruction) {
  fprintf(file, " %" PRIu64, instruction->load.slots);
  for (int p = 0; p < PIPES; p++)
    fprintf(file, " %" PRIu64, instruction->load.busy[p]);
  fputs(instruction->a64.guessed ? "\nguessed\n" : "\n", file);
  instruction->load = (struct load){0};
}

#endif
