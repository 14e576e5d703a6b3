/* A QEMU plugin that meters calls of marked functions. An instruction is charged when the next one
 * starts, since only then are its access and its branch known.
 *
 * The model wants the cache warmed by a pass over the same trace, so the program runs twice: with
 * pass=warm, then with pass=time. With pass=check, it is only watched. In the current folder,
 *   program.bin  describes the program, and outputs.bin, if it is there, what each call may write;
 *   cache.bin    goes from one pass to the next;
 *   last.bin     holds the latest instruction's address, even after a crash;
 *   report.txt   gets the results. */
#define _POSIX_C_SOURCE 200809L

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "memory.h"
#include "program.h"
#include "qemu_plugin.h"
#include "stack.h"

EXPORTED int qemu_plugin_version = PLUGIN_VERSION;

enum { DEEPEST = 1 << 20, OUTPUTS = 4 };

static enum { CHECK, WARM, TIME } pass;
static FILE *report, *warmth, *outputs;
static volatile uint64_t *last;
static bool forked;

/* A position-independent program runs `bias` bytes above its own addresses. */
static uint64_t entry, bias;
static bool started;

static struct site *current, *first_stage, **last_stage = &first_stage;
/* The lowest address that the current instruction has accessed. */
static uint64_t accessed = UINT64_MAX;
static struct stack stack;

/* The return addresses of the calls that are open. */
static uint64_t returns[DEEPEST];
static unsigned depth;

static struct call {
  /* `outermost` is the function itself, until it jumps on to another. */
  struct site *function, *outermost, *stage;
  /* `public_depth` is that of the outermost open function marked PUBLIC, or 0. */
  unsigned depth, public_depth;
  uint64_t cycles, instructions, divisions, trace, stack;
  struct {
    uint64_t start, end;
  } outputs[OUTPUTS];
} call;

static void give_up(const char *reason, uint64_t address) {
  fprintf(report, "%s %" PRIu64 " %" PRIu64 "\n", reason, current->address, address);
  fflush(report);
  _exit(0);
}

static void trace(uint64_t address) {
  if (call.public_depth)
    return;
  call.trace = (call.trace ^ address) * UINT64_C(0x9E3779B97F4A7C15);
  call.trace ^= call.trace >> 32;
}

static void enter_stage(struct site *stage) {
  call.stage = stage;
  if (!stage->is_stage) {
    stage->is_stage = true;
    *last_stage = stage;
    last_stage = &stage->next_stage;
  }
}

static void report_totals(void) {
  for (struct site *s = first_stage, *next; s; s = next) {
    fprintf(report, "stage %" PRIu64 " %" PRIu64 "\n", s->address, s->stage_cycles);
    next = s->next_stage;
    s->stage_cycles = 0, s->is_stage = false, s->next_stage = NULL;
  }
  first_stage = NULL, last_stage = &first_stage;
  if (pass == TIME)
    program_report(report);
}

static void begin_call(struct site *function) {
  call = (struct call){.function = function, .outermost = function, .depth = depth};
  if (outputs && !fread(call.outputs, sizeof call.outputs, 1, outputs))
    memset(call.outputs, 0, sizeof call.outputs);
  if (pass == WARM)
    cache_empty();
  if (pass == TIME) {
    cache_restore(warmth);
    pipeline_begin();
  }
  stack_enter(&stack);
  enter_stage(function);
}

static void end_call(void) {
  fprintf(report, "call %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", call.cycles,
          call.instructions, call.stack, call.divisions, call.trace);
  if (pass == WARM)
    cache_save(warmth);
  if (call.function->marks & APART) {
    report_totals();
    fputs("apart\n", report);
  }
  call.function = NULL;
}

static void check_output(uint64_t address, unsigned bytes) {
  for (int i = 0; i < OUTPUTS; i++)
    if (call.outputs[i].start <= address && address < call.outputs[i].end) {
      if (address + bytes <= call.outputs[i].end)
        return;
      give_up("stray", call.outputs[i].end);
    }
  give_up("stray", address);
}

static void watch_access(const struct a64 *a, uint64_t address, bool on_stack) {
  trace(address);
  if (pass == WARM)
    cache_touch(address, a->bytes);
  struct section *section = on_stack ? NULL : program_section(address - bias);
  uint64_t at = section ? address - bias - section->start : 0;
  if (on_stack && stack.entry - address > call.stack)
    call.stack = stack.entry - address;
  if (section)
    memset(section->touched + at, 1, a->bytes < section->size - at ? a->bytes : section->size - at);
  if (outputs && a->access == WRITES && !on_stack && !(section && section->writable))
    check_output(address, a->bytes);
}

static void follow_calls(const struct a64 *a, uint64_t next) {
  if (a->calls && depth < DEEPEST) {
    returns[depth++] = current->address + 4;
  } else if (a->indirect) {
    /* Assembly may return by `br x30`. A `ret` may skip frames; a computed jump matches none. */
    unsigned match = depth, floor = a->returns || !depth ? 0 : depth - 1;
    while (match > floor && returns[match - 1] != next)
      match--;
    depth = match > floor ? match - 1 : depth;
  }
}

static void charge(const struct a64 *a, uint64_t address) {
  uint64_t cycles = pass == TIME ? pipeline_take(a, address, &current->load) : 0;
  call.cycles += cycles;
  call.instructions++;
  call.divisions += a->divides;
  call.stage->stage_cycles += cycles;
  current->cycles += cycles;
  current->count++;
  trace(current->address);
}

static void after_branch(const struct a64 *a, struct site *next) {
  if (depth < call.public_depth)
    call.public_depth = 0;
  if ((next->marks & PUBLIC) && !call.public_depth)
    call.public_depth = depth;
  /* The C library picks its memcpy at start-up, and calls reach it through a nameless stub. */
  bool leaves_stub = a->indirect && !(call.stage->marks & FUNCTION) && (next->marks & FUNCTION);
  if (depth < call.depth) {
    end_call();
  } else if (depth == call.depth + 1 && (a->calls || leaves_stub)) {
    enter_stage(next);
  } else if (depth == call.depth) {
    call.outermost = next->marks & FUNCTION ? next : call.outermost;
    enter_stage(call.outermost);
  }
}

static void retire(struct site *next) {
  const struct a64 *a = &current->a64;
  uint64_t address = accessed == UINT64_MAX ? 0 : accessed;
  accessed = UINT64_MAX;
  bool on_stack = address && stack_holds(&stack, a, address);
  stack_follow(&stack, a);
  if (a->branches)
    follow_calls(a, next->address);
  if (!call.function)
    return;
  if (!a->count && pass != CHECK)
    give_up("unknown", current->in_file);
  if (address)
    watch_access(a, address, on_stack);
  charge(a, address);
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
  if (!cpu && address < accessed && current->a64.access)
    accessed = address;
}

static void on_translation(uint64_t id, struct qemu_block *block) {
  (void)id;
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
    struct qemu_instruction *instruction = qemu_plugin_tb_get_insn(block, i);
    uint64_t address = qemu_plugin_insn_vaddr(instruction);
    bias = started ? bias : address - entry;
    started = true;
    struct site *site = program_site(address - bias);
    qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_instruction, NO_REGISTERS, site);
    if (site->a64.access)
      qemu_plugin_register_vcpu_mem_cb(instruction, on_access, NO_REGISTERS, READS_AND_WRITES,
                                       NULL);
  }
}

static void on_exit_of_qemu(uint64_t id, void *data) {
  (void)id, (void)data;
  if (forked)
    return;
  report_totals();
  fprintf(report, "end %" PRIu64 " %d\n", *last, call.function != NULL);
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
  FILE *program = fopen("program.bin", "rb");
  warmth = fopen("cache.bin", pass == TIME ? "rb" : "wb");
  outputs = fopen("outputs.bin", "rb");
  last = mmap(NULL, sizeof *last, PROT_READ | PROT_WRITE, MAP_SHARED, open("last.bin", O_RDWR), 0);
  if (!program || !warmth || last == MAP_FAILED || !program_read(program, &entry) ||
      !(report = fopen("report.txt", "w")))
    return 1;
  fclose(program);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  pthread_atfork(before_fork, NULL, in_child);
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
  qemu_plugin_register_atexit_cb(id, on_exit_of_qemu, NULL);
  return 0;
}
