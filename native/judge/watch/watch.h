/* Watches the calls of one function, as a part of qemu.c or valgrind.c. Those read the rules from
 * rules.bin, leave the latest instruction's address in last.bin, and send lines to watch.txt:
 *
 *   call INSTRUCTIONS STACK   a call has returned; the lines since the last such one belong to it
 *   ran PC                    an instruction runs for the first time
 *   stack PC ADDRESS STORES   it starts an access to the stack at a new address modulo 16
 *   pointer PC SP             in the first call, it meets a new stack pointer; only from Valgrind
 *   stray PC ADDRESS          it stores where it may not; once for each instruction
 *   wild PC                   it jumps out of the program, and that ends the run
 *   branch PC                 from here on, the call takes another path than the reference did
 *   address PC                on the same path, this instruction accessed other addresses
 *   division PC               on the same path, it divided other numbers; QEMU cannot tell this
 *
 * The first call may set up tables, so the second is the reference. */
#ifndef RINGLAB_WATCH_H
#define RINGLAB_WATCH_H

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>

#include "hash.h"

/* The file that includes this one defines these, and sets `rules` and `last`. */
__attribute__((format(printf, 1, 2))) static void say(const char *format, ...);
static void *allocate(size_t size); /* The bytes are zero. */
static void end_run(void);

enum { REFERENCE = 1, BUCKETS = 1 << 16, MOST_SPANS = 64, LONGEST_PATH = 1 << 26, PIECE = 1 << 16 };

struct span {
  uint64_t start, end;
};

static struct {
  uint64_t entry, returned, stopped;
  /* The run ends when it has made `fewest` calls and has spent `budget` instructions. */
  uint64_t fewest, budget;
  struct span code[2], stack, writable[MOST_SPANS];
} rules;

/* A hash of the numbers that one instruction met in this call, and the same for the reference. */
struct history {
  uint64_t hash, reference;
  bool differed;
};

struct site {
  uint64_t address;
  struct history accesses, operands;
  uint64_t lowest_pointer;
  uint16_t residues, pointer_residues;
  bool ran, strayed;
  struct site *next, *next_run;
};

static struct site *sites[BUCKETS], *first_run, **last_run = &first_run;
static volatile uint64_t *last;
static uint64_t calls, spent;
static bool accessed;

static struct call {
  bool open, diverged;
  uint64_t instructions, blocks, path, lowest;
} call, reference;
/* The blocks that the reference entered. A longer path is compared by its hash alone. */
static uint32_t *path[LONGEST_PATH / PIECE];

static uint32_t *on_path(uint64_t index) {
  uint32_t **piece = &path[index / PIECE];
  if (!*piece)
    *piece = allocate(PIECE * sizeof **piece);
  return &(*piece)[index % PIECE];
}

static void diverge(uint64_t address) {
  if (!call.diverged)
    say("branch %" PRIu64 "\n", address);
  call.diverged = true;
}

static void follow_path(uint64_t block) {
  call.path = mixed(call.path, block);
  if (calls == REFERENCE && call.blocks < LONGEST_PATH)
    *on_path(call.blocks) = (uint32_t)block;
  if (calls > REFERENCE && call.blocks < LONGEST_PATH && *on_path(call.blocks) != (uint32_t)block)
    diverge(*last);
  call.blocks++;
}

static void record(struct history *history, uint64_t number) {
  history->hash = mixed(history->hash + call.blocks, number);
}

static void compare(struct history *history, const char *kind, uint64_t address) {
  if (calls == REFERENCE)
    history->reference = history->hash;
  bool differs = calls > REFERENCE && !call.diverged && history->hash != history->reference;
  if (differs && !history->differed)
    say("%s %" PRIu64 "\n", kind, address);
  history->differed |= differs;
  history->hash = 0;
}

static void end_call(void) {
  if (calls > REFERENCE && call.path != reference.path)
    diverge(0);
  for (struct site *s = first_run; s; s = s->next_run) {
    compare(&s->accesses, "address", s->address);
    compare(&s->operands, "division", s->address);
  }
  if (calls++ == REFERENCE)
    reference = call;
  say("call %" PRIu64 " %" PRIu64 "\n", call.instructions, rules.stack.end - call.lowest);
  spent += call.instructions;
  call.open = false;
  *last = rules.returned;
}

static void watch_instruction(struct site *site) {
  if (!call.open)
    return;
  *last = site->address;
  accessed = false;
  call.instructions++;
  if (!site->ran) {
    site->ran = true;
    *last_run = site;
    last_run = &site->next_run;
    say("ran %" PRIu64 "\n", site->address);
  }
}

static bool within(struct span span, uint64_t address) {
  return span.start <= address && address < span.end;
}

/* Every branch ends a block, so the starts of the blocks are the path. */
static void watch_block(struct site *site) {
  uint64_t address = site->address;
  if (!call.open && address == rules.entry) {
    if (calls >= rules.fewest && spent >= rules.budget)
      end_run();
    call = (struct call){.open = true, .lowest = rules.stack.end};
  }
  call.open &= address != rules.stopped;
  if (call.open && !within(rules.code[0], address) && !within(rules.code[1], address)) {
    say("wild %" PRIu64 "\n", *last);
    end_run();
  }
  if (call.open)
    follow_path(address);
  if (call.open && address == rules.returned)
    end_call();
  watch_instruction(site);
}

/* The first of these bytes that lies in no writable span, or their end. */
static uint64_t first_stray(uint64_t address, uint64_t end) {
  for (const struct span *s = rules.writable; s < rules.writable + MOST_SPANS && s->end; s++)
    if (within(*s, address))
      return end <= s->end ? end : first_stray(s->end, end);
  return address;
}

static void watch_access(struct site *site, uint64_t address, unsigned bytes, bool stores) {
  if (!call.open)
    return;
  bool first = !accessed;
  accessed = true;
  record(&site->accesses, address);
  if (within(rules.stack, address)) {
    if (first && !(site->residues >> address % 16 & 1))
      say("stack %" PRIu64 " %" PRIu64 " %d\n", site->address, address, stores);
    site->residues |= (uint16_t)(first << address % 16);
    call.lowest = stores && address < call.lowest ? address : call.lowest;
  }
  if (stores && !site->strayed) {
    uint64_t end = address + bytes;
    uint64_t stray = first_stray(address, end);
    if ((site->strayed = stray != end))
      say("stray %" PRIu64 " %" PRIu64 "\n", site->address, stray);
  }
}

static inline void watch_operand(struct site *site, uint64_t operand) {
  if (call.open)
    record(&site->operands, operand);
}

/* A stack pointer is new if it is the lowest here so far, or the first of its residue modulo 16. */
static inline void watch_pointer(struct site *site, uint64_t pointer) {
  bool lowest = !site->lowest_pointer || pointer < site->lowest_pointer;
  if (lowest || !(site->pointer_residues >> pointer % 16 & 1))
    say("pointer %" PRIu64 " %" PRIu64 "\n", site->address, pointer);
  site->lowest_pointer = lowest ? pointer : site->lowest_pointer;
  site->pointer_residues |= (uint16_t)(1 << pointer % 16);
}

static struct site *site_at(uint64_t address) {
  struct site **bucket = &sites[address % BUCKETS], *site = *bucket;
  while (site && site->address != address)
    site = site->next;
  if (site)
    return site;
  site = allocate(sizeof *site);
  *site = (struct site){.address = address, .next = *bucket};
  return *bucket = site;
}

#endif
