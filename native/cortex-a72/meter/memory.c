#include "memory.h"

enum { LINES = 512, LINE_BYTES = 64, BUCKETS = 4096 };

/* Fully associative: a hash table, and a ring in order of use. Entry 0 heads the ring. */
static struct line {
  uint64_t number;
  uint16_t newer, older, next;
} lines[1 + LINES];
static uint16_t buckets[BUCKETS], used;

static uint16_t *link_to(uint64_t number) {
  uint16_t *link = &buckets[number % BUCKETS];
  while (*link && lines[*link].number != number)
    link = &lines[*link].next;
  return link;
}

static void leave_ring(uint16_t i) {
  lines[lines[i].newer].older = lines[i].older;
  lines[lines[i].older].newer = lines[i].newer;
}

static bool use_line(uint64_t number) {
  uint16_t i = *link_to(number);
  bool missed = !i;
  if (!missed) {
    leave_ring(i);
  } else {
    if (used < LINES) {
      i = ++used;
    } else {
      leave_ring(i = lines[0].newer);
      *link_to(lines[i].number) = lines[i].next;
    }
    *link_to(number) = i;
    lines[i] = (struct line){.number = number};
  }
  lines[i].newer = 0;
  lines[i].older = lines[0].older;
  lines[lines[0].older].newer = i;
  lines[0].older = i;
  return missed;
}

bool cache_touch(uint64_t address, unsigned bytes) {
  bool missed = false;
  for (uint64_t line = address / LINE_BYTES; line <= (address + bytes - 1) / LINE_BYTES; line++)
    missed |= use_line(line);
  return missed;
}

void cache_empty(void) {
  for (; used; used--)
    buckets[lines[used].number % BUCKETS] = 0;
  lines[0] = (struct line){0};
}

void cache_save(FILE *file) {
  fwrite(&used, sizeof used, 1, file);
  for (uint16_t i = lines[0].newer; i; i = lines[i].newer)
    fwrite(&lines[i].number, sizeof lines[i].number, 1, file);
}

void cache_restore(FILE *file) {
  uint16_t count;
  /* A program that makes more calls the second time keeps the cache of the call before. */
  if (!fread(&count, sizeof count, 1, file))
    return;
  cache_empty();
  for (uint64_t number; count-- && fread(&number, sizeof number, 1, file);)
    use_line(number);
}

/* The newest cells that were stored to, chained by hash. An older store has retired, since at
 * most 128 uops are under way and each writes to two cells at most. */
enum { RECENT = 256, CELL_BYTES = 8 };

static struct cell {
  uint64_t number, done, previous;
} recent[RECENT];
static uint64_t newest[BUCKETS], stored = RECENT;

void store_record(uint64_t address, unsigned bytes, uint64_t done) {
  for (uint64_t cell = address / CELL_BYTES; cell <= (address + bytes - 1) / CELL_BYTES; cell++) {
    recent[++stored % RECENT] = (struct cell){cell, done, newest[cell % BUCKETS]};
    newest[cell % BUCKETS] = stored;
  }
}

uint64_t stores_done(uint64_t address, unsigned bytes) {
  uint64_t done = 0;
  for (uint64_t cell = address / CELL_BYTES; cell <= (address + bytes - 1) / CELL_BYTES; cell++)
    for (uint64_t i = newest[cell % BUCKETS]; i + RECENT > stored; i = recent[i % RECENT].previous)
      if (recent[i % RECENT].number == cell) {
        done = recent[i % RECENT].done > done ? recent[i % RECENT].done : done;
        break;
      }
  return done;
}
