/* Steps libsimavr one instruction at a time, and reports on the calls of marked functions. */
#ifndef METER_H
#define METER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

#include <simavr/sim_avr.h>

enum { FLASH_BYTES = 1 << 17, DATA_BYTES = 1 << 16 };
/* What is known of a word of flash. */
enum { FUNCTION = 1, MEASURED = 2, PUBLIC = 4, CODE = 8 };

typedef struct {
  uint8_t marks[FLASH_BYTES / 2];
  bool read_only[DATA_BYTES];
  bool guard_stores;   /* Whether a store past data_end must go to the stack. */
  bool lenient;        /* Whether a stray store is noted in the report, and the run goes on. */
  uint32_t static_end; /* Past .data and .bss. */
  uint32_t data_end;   /* Past the buffers too. The stack must stay above it. */
  double seconds;      /* Of processor time, from `started` on. */
  clock_t started;
  FILE *report;
} Rules;

extern Rules rules;

/* Runs one instruction. Returns false once the program has halted. */
bool step(avr_t *avr);
bool in_call(void);
uint32_t last_instruction(void);
/* The number of measured calls that have returned. */
uint32_t calls_made(void);
uint32_t stack_pointer(const avr_t *avr);

/* Reports where the calls since the last such report spent their cycles, and what they touched. */
void report_sums(const avr_t *avr);
/* Prints the last instruction's address and the problem, and exits. */
__attribute__((noreturn, format(printf, 1, 2))) void fail(const char *format, ...);

#endif
