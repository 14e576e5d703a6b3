/* The program under the meter: its sections, and what is known and counted at each address. */
#ifndef RINGLAB_PROGRAM_H
#define RINGLAB_PROGRAM_H

#include <stdio.h>

#include "pipeline.h"

enum mark { FUNCTION = 1, MEASURED = 4, APART = 8, PUBLIC = 16 };

struct site {
  uint64_t address;
  unsigned marks;
  bool in_file, is_stage;
  /* Within measured calls. `stage_cycles` is for a function that the measured one calls. */
  uint64_t count, cycles, stage_cycles;
  struct load load;
  struct site *next, *next_stage;
  struct a64 a64;
};

struct section {
  uint64_t start, size, writable, stored;
  uint8_t *data, *touched;
};

/* Reads what ringlab.targets.cortex_a72.meter wrote. */
bool program_read(FILE *file, uint64_t *entry);
struct site *program_site(uint64_t address);
struct section *program_section(uint64_t address);
/* A line for each site that ran, and for each run of bytes that was touched, since the last
 * report. */
void program_report(FILE *file);

#endif
