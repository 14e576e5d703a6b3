/* The rules of the Cortex-A72 model. Each instruction is split into micro-operations (uops), which
 * are timed in one pass. timing.h has their pipes and latencies.
 *
 * Dispatch is in order, with 3 slots a cycle, and a 128-bit result takes 2 slots. In one cycle it
 * sends one uop to each of B, I0, I1, F0 and F1, two to M, and two to L and S together.
 *
 * Each pipe has a queue of 8. F0 makes all vector products and F1 all vector shifts, and the other
 * vector uops alternate between them. At most 128 uops, and 40 halves of vector results, wait to
 * retire.
 *
 * A load waits for earlier stores to its 8-byte cells. The cache has 512 lines of 64 bytes, and is
 * warmed by a first run. A store takes 8 cycles more on a miss, and 1 more if it crosses a boundary
 * of 16 bytes.
 *
 * Instructions overlap, so each cycle is charged to the one that delays retirement. Stages and
 * functions then add up exactly, but the edge between two of them is blurred by a few cycles. */
#include "pipeline.h"

#include "memory.h"

enum {
  SLOTS = 3,
  QUEUE = 8,
  WINDOW = 128,
  /* These four are fitted. They stand in for real effects, and are no facts of the hardware. */
  QUEUE_DELAY = 2,
  HALVES = 40,
  MISS_PENALTY = 8,
  CROSSING_PENALTY = 1,
  /* More cycles than a full window of the slowest uops takes. */
  HORIZON = 2048,
};

/* The clock runs on from call to call, so that whatever an earlier one left lies in the past. */
static uint64_t cycle, finish;
static int slots;
static struct sent {
  uint8_t to[PIPES];
} sent;
static enum pipe last_vector;

static struct unit {
  /* When each entry of its queue is free, in rising order. */
  uint64_t free[QUEUE];
  /* It is busy in cycle t if taken[t % HORIZON] is t. */
  uint64_t taken[HORIZON];
} units[PIPES];

/* When the latest uops, and the latest vector halves, retire. */
static uint64_t uops_retire[WINDOW], halves_retire[HALVES];
static unsigned next_uop, next_half;

static struct value {
  uint64_t ready, forwarded;
  enum pipe pipe;
} values[REGISTERS];

static uint64_t later(uint64_t a, uint64_t b) {
  return a > b ? a : b;
}

static void wait_until(uint64_t when) {
  if (when <= cycle)
    return;
  /* A uop that took more slots than were left uses up some of the next cycle's. */
  slots = SLOTS + (when == cycle + 1 && slots < 0 ? slots : 0);
  sent = (struct sent){0};
  cycle = when;
}

void pipeline_begin(void) {
  wait_until(finish + QUEUE_DELAY);
  finish = cycle;
  last_vector = F1;
}

static bool is_open(enum pipe p) {
  bool room = p >= L ? sent.to[L] + sent.to[S] < 2 : sent.to[p] < (p == M ? 2 : 1);
  return room && units[p].free[0] <= cycle;
}

/* The first cycle in which the uop could start there. A younger one may fill an earlier gap. */
static uint64_t start_on(enum pipe p, const struct uop *u, uint64_t ready, unsigned busy) {
  const struct value *sum = &values[u->accumulator];
  uint64_t start = later(later(ready, cycle + 1), sum->pipe == p ? sum->forwarded : sum->ready);
  for (uint64_t t = start; t < start + busy; t++)
    if (units[p].taken[t % HORIZON] == t)
      start = t + 1;
  return start;
}

/* Waits for the first cycle in which a pipe takes the uop, and returns that pipe. */
static enum pipe dispatch(const struct uop *u, uint64_t ready) {
  enum pipe first = u->timing.pipe, second = first;
  if (first == F) {
    first = last_vector == F0 ? F1 : F0;
    second = last_vector;
  } else if (first == I) {
    first = I0;
    second = I1;
  }
  wait_until(later(uops_retire[next_uop], cycle + (slots <= 0)));
  if (u->halves)
    wait_until(halves_retire[(next_half + u->halves - 1) % HALVES]);
  while (!is_open(first) && !is_open(second))
    wait_until(cycle + 1);
  if (!is_open(first))
    return second;
  bool sooner = first == I0 && is_open(I1) && start_on(I1, u, ready, 1) < start_on(I0, u, ready, 1);
  return sooner ? I1 : first;
}

static void occupy(struct unit *unit, uint64_t start, unsigned busy) {
  for (uint64_t t = start; t < start + busy; t++)
    unit->taken[t % HORIZON] = t;
  int i = 0;
  for (; i + 1 < QUEUE && unit->free[i + 1] < start + QUEUE_DELAY; i++)
    unit->free[i] = unit->free[i + 1];
  unit->free[i] = start + QUEUE_DELAY;
}

static void retire(const struct uop *u, uint64_t done) {
  uops_retire[next_uop] = finish = later(finish, done);
  next_uop = (next_uop + 1) % WINDOW;
  for (int i = 0; i < u->halves; i++) {
    halves_retire[next_half] = finish;
    next_half = (next_half + 1) % HALVES;
  }
}

static void take(const struct uop *u, uint64_t address, struct load *load) {
  uint64_t ready = 0, at = address + u->offset;
  unsigned busy = u->timing.busy;
  enum access access = address ? u->access : NO_ACCESS;
  for (unsigned i = 0; i < sizeof u->in; i++)
    ready = later(ready, values[u->in[i]].ready);
  if (access == READS) {
    cache_touch(at, u->bytes);
    ready = later(ready, stores_done(at, u->bytes));
  } else if (access == WRITES) {
    busy += MISS_PENALTY * cache_touch(at, u->bytes);
    busy += CROSSING_PENALTY * ((address + u->register_offset) % 16 + u->register_bytes > 16);
  }

  enum pipe p = dispatch(u, ready);
  uint64_t start = start_on(p, u, ready, busy), done = start + later(u->timing.latency, busy);
  slots -= u->slots;
  sent.to[p]++;
  last_vector = p == F0 || p == F1 ? p : last_vector;
  occupy(&units[p], start, busy);
  retire(u, done);

  for (unsigned i = 0; i < sizeof u->out; i++)
    if (u->out[i])
      values[u->out[i]] =
          (struct value){done, u->timing.forward ? start + u->timing.forward : done, p};
  if (access == WRITES)
    store_record(at, u->bytes, done);
  load->slots += u->slots;
  load->busy[p] += busy;
}

uint64_t pipeline_take(const struct a64 *a, uint64_t address, struct load *load) {
  uint64_t before = finish;
  for (const struct uop *u = a->uops; u < a->uops + a->count; u++)
    take(u, address, load);
  return finish - before;
}
