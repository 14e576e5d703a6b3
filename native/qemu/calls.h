/* A meter's account of the measured call: where it ends, its stages, its sums and its trace. This
 * runs for every instruction, so it is a header, which one file of each meter includes. */
#ifndef RINGLAB_CALLS_H
#define RINGLAB_CALLS_H

#include <inttypes.h>

#include "hash.h"
#include "program.h"

enum { DEEPEST = 1 << 20 };

static FILE *report;
/* Whether the totals have the sites and the touched bytes, as well as the stages. */
static bool detailed = true;
static struct site *first_stage, **last_stage = &first_stage;

/* The return addresses of the calls that are open. */
static uint64_t returns[DEEPEST];
static unsigned depth;

static struct call {
  /* `function` is NULL between calls. `outermost` is the same, until it jumps on to another. */
  struct site *function, *outermost, *stage;
  /* `public_depth` is that of the outermost open function marked PUBLIC, or 0. */
  unsigned depth, public_depth;
  uint64_t cycles, instructions, divisions, trace;
} call;

static inline void follow_call(uint64_t return_address) {
  if (depth < DEEPEST)
    returns[depth++] = return_address;
}

/* A return may skip frames, as longjmp does. Another indirect jump can end only the innermost, as
 * `br x30` does, and a computed one matches none. */
static inline void follow_indirect(uint64_t next, bool is_return) {
  unsigned match = depth, floor = is_return || !depth ? 0 : depth - 1;
  while (match > floor && returns[match - 1] != next)
    match--;
  depth = match > floor ? match - 1 : depth;
}

static inline void trace(uint64_t address) {
  if (!call.public_depth)
    call.trace = mixed(call.trace, address);
}

static inline void enter_stage(struct site *stage) {
  call.stage = stage;
  if (!stage->is_stage) {
    stage->is_stage = true;
    *last_stage = stage;
    last_stage = &stage->next_stage;
  }
}

static inline void call_begin(struct site *function) {
  call = (struct call){.function = function, .outermost = function, .depth = depth};
  enter_stage(function);
}

static inline void call_charge(struct site *site, uint64_t cycles, bool divides) {
  call.cycles += cycles;
  call.instructions++;
  call.divisions += divides;
  call.stage->stage_cycles += cycles;
  site->cycles += cycles;
  site->count++;
  trace(site->address);
}

static inline bool call_returned(void) {
  return depth < call.depth;
}

/* After a branch within the call. `enters` says that it goes into a function that is called. */
static inline void call_branch(struct site *next, bool enters) {
  if (depth < call.public_depth)
    call.public_depth = 0;
  if ((next->marks & PUBLIC) && !call.public_depth)
    call.public_depth = depth;
  if (depth == call.depth + 1 && enters) {
    enter_stage(next);
  } else if (depth == call.depth) {
    call.outermost = next->marks & FUNCTION ? next : call.outermost;
    enter_stage(call.outermost);
  }
}

static inline void report_totals(void) {
  for (struct site *s = first_stage, *next; s; s = next) {
    fprintf(report, "stage %" PRIu64 " %" PRIu64 "\n", s->address, s->stage_cycles);
    next = s->next_stage;
    s->stage_cycles = 0, s->is_stage = false, s->next_stage = NULL;
  }
  first_stage = NULL, last_stage = &first_stage;
  if (detailed)
    program_report(report);
}

/* The line is a ringlab.targets.metering.MeteredCall. */
static inline void call_end(uint64_t stack, uint64_t output_start, uint64_t output_end) {
  fprintf(
      report,
      "call %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
      call.cycles, call.instructions, stack, call.divisions, call.trace, output_start, output_end);
  if (call.function->marks & APART) {
    report_totals();
    fputs("apart\n", report);
  }
  call.function = NULL;
}

static inline void report_end(uint64_t last_instruction) {
  report_totals();
  fprintf(report, "end %" PRIu64 " %d\n", last_instruction, call.function != NULL);
  fflush(report);
}

#endif
