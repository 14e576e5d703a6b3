/* The program under the meter: its sections, and what is known and counted at each address. */
#ifndef RINGLAB_PROGRAM_H
#define RINGLAB_PROGRAM_H

#include <stdio.h>

#include "thumb.h"

enum mark { FUNCTION = 1, HANDLER = 2, MEASURED = 4, APART = 8, PUBLIC = 16 };

struct site {
  struct thumb thumb;
  unsigned marks;
  bool in_file;
  /* Within measured calls. `stage_cycles` is for a function that the measured one calls. */
  uint64_t count, cycles, stage_cycles;
  struct site *next, *next_stage;
  bool is_stage;
};

struct section {
  uint32_t start, size, writable, stored;
  uint8_t *data, *touched;
};

/* Reads what ringlab.targets.cortex_m4.meter wrote. */
bool program_read(FILE *file, uint32_t *initial_sp);
struct site *program_site(uint32_t address);
struct section *program_section(uint32_t address);
/* A line for each site that ran, and for each run of bytes that was touched, since the last
 * report. */
void program_report(FILE *file);

#endif
