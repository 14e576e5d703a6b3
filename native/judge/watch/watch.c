/* A QEMU plugin, for any processor, that watches the calls of one function. It reads its rules from
 * rules.bin, keeps the latest instruction's address in last.bin, and writes lines to watch.txt:
 *
 *   call INSTRUCTIONS STACK   a call has returned; the lines since the last such one belong to it
 *   ran PC                    an instruction runs for the first time
 *   stack PC RESIDUE STORES   it starts an access to the stack at a new address modulo 16
 *   stray PC ADDRESS          it stores where it may not; once for each instruction
 *   wild PC                   it jumps out of the program, and that ends the run
 *   branch PC                 from here on, the call takes another path than the reference did
 *   address PC                on the same path, this instruction accessed other addresses
 *
 * The first call may set up tables, so the second is the reference. */
#define _POSIX_C_SOURCE 200809L

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#if defined(__linux__)
#include <signal.h>
#include <sys/prctl.h>
#endif

#include "hash.h"
#include "qemu_plugin.h"

EXPORTED int qemu_plugin_version = PLUGIN_VERSION;

enum { REFERENCE = 1, BUCKETS = 1 << 16, MOST_SPANS = 64, LONGEST_PATH = 1 << 26 };

struct span {
  uint64_t start, end;
};

static struct {
  uint64_t entry, returned, stopped;
  /* The run ends when it has made `fewest` calls and has spent `budget` instructions. */
  uint64_t fewest, budget;
  struct span code[2], stack, writable[MOST_SPANS];
} rules;

struct site {
  uint64_t address, accesses, reference;
  uint16_t residues;
  bool ran, strayed, differed;
  struct site *next, *next_run;
};

static struct site *sites[BUCKETS], *first_run, **last_run = &first_run;
static FILE *report;
static volatile uint64_t *last;
static uint64_t calls, spent;
static bool accessed;

static struct call {
  bool open, diverged;
  uint64_t instructions, blocks, path, lowest;
} call, reference;
/* The blocks that the reference entered. A longer path is compared by its hash alone. */
static uint32_t *path;

static void diverge(uint64_t address) {
  if (!call.diverged)
    fprintf(report, "branch %" PRIu64 "\n", address);
  call.diverged = true;
}

static void follow_path(uint64_t block) {
  call.path = mixed(call.path, block);
  if (calls == REFERENCE && call.blocks < LONGEST_PATH)
    path[call.blocks] = (uint32_t)block;
  if (calls > REFERENCE && call.blocks < LONGEST_PATH && path[call.blocks] != (uint32_t)block)
    diverge(*last);
  call.blocks++;
}

static void end_call(void) {
  if (calls > REFERENCE && call.path != reference.path)
    diverge(0);
  for (struct site *s = first_run; s; s = s->next_run) {
    if (calls == REFERENCE)
      s->reference = s->accesses;
    if (calls > REFERENCE && !call.diverged && !s->differed && s->accesses != s->reference) {
      s->differed = true;
      fprintf(report, "address %" PRIu64 "\n", s->address);
    }
    s->accesses = 0;
  }
  if (calls++ == REFERENCE)
    reference = call;
  fprintf(report, "call %" PRIu64 " %" PRIu64 "\n", call.instructions,
          rules.stack.end - call.lowest);
  spent += call.instructions;
  call.open = false;
  *last = rules.returned;
}

static void on_instruction(unsigned cpu, void *data) {
  struct site *site = data;
  if (!call.open || cpu)
    return;
  *last = site->address;
  accessed = false;
  call.instructions++;
  if (!site->ran) {
    site->ran = true;
    *last_run = site;
    last_run = &site->next_run;
    fprintf(report, "ran %" PRIu64 "\n", site->address);
  }
}

static bool within(struct span span, uint64_t address) {
  return span.start <= address && address < span.end;
}

/* Every branch ends a block, so the starts of the blocks are the path. */
static void on_block(unsigned cpu, void *data) {
  uint64_t address = ((struct site *)data)->address;
  if (cpu)
    return;
  if (!call.open && address == rules.entry) {
    if (calls >= rules.fewest && spent >= rules.budget)
      _exit(0);
    call = (struct call){.open = true, .lowest = rules.stack.end};
  }
  call.open &= address != rules.stopped;
  if (call.open && !within(rules.code[0], address) && !within(rules.code[1], address)) {
    fprintf(report, "wild %" PRIu64 "\n", *last);
    _exit(0);
  }
  if (call.open)
    follow_path(address);
  if (call.open && address == rules.returned)
    end_call();
  on_instruction(cpu, data);
}

/* The first of these bytes that lies in no writable span, or their end. */
static uint64_t first_stray(uint64_t address, uint64_t end) {
  for (const struct span *s = rules.writable; s < rules.writable + MOST_SPANS && s->end; s++)
    if (within(*s, address))
      return end <= s->end ? end : first_stray(s->end, end);
  return address;
}

static void on_access(unsigned cpu, uint32_t info, uint64_t address, void *data) {
  struct site *site = data;
  if (!call.open || cpu)
    return;
  bool stores = qemu_plugin_mem_is_store(info), first = !accessed;
  accessed = true;
  site->accesses = mixed(site->accesses + call.blocks, address);
  if (within(rules.stack, address)) {
    if (first && !(site->residues >> address % 16 & 1))
      fprintf(report, "stack %" PRIu64 " %d %d\n", site->address, (int)(address % 16), stores);
    site->residues |= (uint16_t)(first << address % 16);
    call.lowest = stores && address < call.lowest ? address : call.lowest;
  }
  if (stores && !site->strayed) {
    uint64_t end = address + (1u << qemu_plugin_mem_size_shift(info));
    uint64_t stray = first_stray(address, end);
    if ((site->strayed = stray != end))
      fprintf(report, "stray %" PRIu64 " %" PRIu64 "\n", site->address, stray);
  }
}

static struct site *site_at(uint64_t address) {
  struct site **bucket = &sites[address % BUCKETS], *site = *bucket;
  while (site && site->address != address)
    site = site->next;
  if (site)
    return site;
  if (!(site = malloc(sizeof *site)))
    abort();
  *site = (struct site){.address = address, .next = *bucket};
  return *bucket = site;
}

static void on_translation(uint64_t id, struct qemu_block *block) {
  (void)id;
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
    struct qemu_instruction *instruction = qemu_plugin_tb_get_insn(block, i);
    struct site *site = site_at(qemu_plugin_insn_vaddr(instruction));
    qemu_plugin_register_vcpu_insn_exec_cb(instruction, i ? on_instruction : on_block, NO_REGISTERS,
                                           site);
    qemu_plugin_register_vcpu_mem_cb(instruction, on_access, NO_REGISTERS, READS_AND_WRITES, site);
  }
}

EXPORTED int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
  (void)info, (void)argc, (void)argv;
  FILE *file = fopen("rules.bin", "rb");
  last = mmap(NULL, sizeof *last, PROT_READ | PROT_WRITE, MAP_SHARED, open("last.bin", O_RDWR), 0);
  path = calloc(LONGEST_PATH, sizeof *path);
  if (!file || !fread(&rules, 1, sizeof rules, file) || last == MAP_FAILED || !path ||
      !(report = fopen("watch.txt", "w")))
    return 1;
  fclose(file);
#if defined(__linux__)
  /* A kernel that hangs must not outlive a Python that is killed. */
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  /* Whole lines must survive a crash. */
  setvbuf(report, NULL, _IOLBF, 0);
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
  return 0;
}
