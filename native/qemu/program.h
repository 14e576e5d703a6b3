/* The program under a meter: its sections, and what is known and counted at each address. */
#ifndef RINGLAB_PROGRAM_H
#define RINGLAB_PROGRAM_H

#include <stdio.h>
#include <string.h>

#include "instruction.h"

enum mark { FUNCTION = 1, HANDLER = 2, MEASURED = 4, APART = 8, PUBLIC = 16 };

struct site {
  uint64_t address;
  unsigned marks;
  bool in_file, is_stage;
  /* Within measured calls. `stage_cycles` is for a function that the measured one calls. */
  uint64_t count, cycles, stage_cycles;
  instruction_t instruction;
  struct site *next, *next_stage;
};

struct section {
  uint64_t start, size, writable, stored;
  uint8_t *data, *touched;
};

/* Reads program.bin, which ringlab.targets.qemu wrote. Each meter knows what its `start` is. */
bool program_read(uint64_t *start);
struct site *program_site(uint64_t address);
/* A line for each site that ran, and for each run of bytes that was touched, since the last
 * report. */
void program_report(FILE *file);

/* These two run for every access, so they are inline. */
extern struct section *sections, *sections_end;

static inline struct section *program_section(uint64_t address) {
  for (struct section *s = sections; s < sections_end; s++)
    if (address - s->start < s->size)
      return s;
  return NULL;
}

static inline void section_touch(struct section *s, uint64_t address, unsigned bytes) {
  uint64_t at = address - s->start, room = s->size - at;
  memset(s->touched + at, 1, bytes < room ? bytes : room);
}

#endif
