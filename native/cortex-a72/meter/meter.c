/* A QEMU plugin that meters calls of marked functions. An instruction is charged when the next one
 * starts, since only then are its access and its branch known.
 *
 * The model wants the cache warmed by a pass over the same trace, so the program runs twice: with
 * pass=warm, then with pass=time. With pass=check, it is only watched. The file cache.bin
 * goes from one pass to the next. With pass=load, QEMU ends before the first instruction. */
#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <string.h>

#include "calls.h"
#include "memory.h"
#include "qemu_plugin.h"
#include "stack.h"
#include "user.h"

static enum { LOAD_ONLY, CHECK, WARM, TIME } pass;
static FILE *warmth;
static bool forked;

/* A position-independent program runs `bias` bytes above its own addresses. */
static uint64_t entry, bias;
static bool started;

static struct site *current;
/* The lowest address that the current instruction has accessed. */
static uint64_t accessed = UINT64_MAX;
static struct stack stack;

/* The most stack that the call has taken. */
static uint64_t deepest;

static void begin_call(struct site *function) {
  deepest = 0;
  read_outputs();
  if (pass == WARM)
    cache_empty();
  if (pass == TIME) {
    cache_restore(warmth);
    pipeline_begin();
  }
  stack_enter(&stack);
  call_begin(function);
}

static void end_call(void) {
  call_end(deepest, 0, 0);
  if (pass == WARM)
    cache_save(warmth);
}

static void watch_access(const struct a64 *a, uint64_t address, bool on_stack) {
  trace(address);
  if (pass == WARM)
    cache_touch(address, a->bytes);
  struct section *section = on_stack ? NULL : program_section(address - bias);
  if (on_stack && stack.entry - address > deepest)
    deepest = stack.entry - address;
  if (section)
    section_touch(section, address - bias, a->bytes);
  if (a->access == WRITES && !on_stack && !(section && section->writable))
    check_output(address, a->bytes);
}

static void after_branch(const struct a64 *a, struct site *next) {
  /* The C library picks its memcpy at start-up, and calls reach it through a nameless stub. */
  bool leaves_stub = a->indirect && !(call.stage->marks & FUNCTION) && (next->marks & FUNCTION);
  if (call_returned())
    end_call();
  else
    call_branch(next, a->calls || leaves_stub);
}

static void retire(struct site *next) {
  const struct a64 *a = &current->instruction.a64;
  uint64_t address = accessed == UINT64_MAX ? 0 : accessed;
  accessed = UINT64_MAX;
  bool on_stack = address && stack_holds(&stack, a, address);
  stack_follow(&stack, a);
  if (a->calls)
    follow_call(current->address + 4);
  else if (a->indirect)
    follow_indirect(next->address, a->returns);
  if (!call.function)
    return;
  if (!a->count && pass != CHECK)
    give_up("unknown", current->in_file);
  if (address)
    watch_access(a, address, on_stack);
  uint64_t cycles = pass == TIME ? pipeline_take(a, address, &current->instruction.load) : 0;
  call_charge(current, cycles, a->divides);
  if (a->branches)
    after_branch(a, next);
}

/* Only the first thread of the first process is metered. */
static void on_instruction(unsigned cpu, void *data) {
  struct site *next = data;
  if (cpu || forked)
    return;
  if (current)
    retire(next);
  if (!call.function && (next->marks & MEASURED))
    begin_call(next);
  current = next;
  *last = next->address;
}

static void on_access(unsigned cpu, uint32_t info, uint64_t address, void *data) {
  (void)info, (void)data;
  if (!cpu && address < accessed && current->instruction.a64.access)
    accessed = address;
}

static void on_translation(struct qemu_block *block) {
  if (pass == LOAD_ONLY)
    _exit(0);
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
    struct qemu_instruction *instruction = qemu_plugin_tb_get_insn(block, i);
    uint64_t address = qemu_plugin_insn_vaddr(instruction);
    bias = started ? bias : address - entry;
    started = true;
    struct site *site = program_site(address - bias);
    qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_instruction, NO_REGISTERS, site);
    if (site->instruction.a64.access)
      qemu_plugin_register_vcpu_mem_cb(instruction, on_access, NO_REGISTERS, READS_AND_WRITES,
                                       NULL);
  }
}

static void on_exit_of_qemu(void) {
  if (forked)
    return;
  report_end(*last);
  fflush(NULL);
}

static void before_fork(void) {
  fflush(NULL);
}

static void in_child(void) {
  forked = true;
}

EXPORTED int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
  (void)info;
  if (argc != 1)
    return 1;
  pass = !strcmp(argv[0], "pass=time") ? TIME : !strcmp(argv[0], "pass=warm") ? WARM : CHECK;
  pass = !strcmp(argv[0], "pass=load") ? LOAD_ONLY : pass;
  detailed = pass == TIME;
  warmth = fopen("cache.bin", pass == TIME ? "rb" : "wb");
  if (!warmth || !open_files(&entry))
    return 1;
  pthread_atfork(before_fork, NULL, in_child);
  register_callbacks(id);
  return 0;
}
