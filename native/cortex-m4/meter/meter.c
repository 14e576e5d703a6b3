/* A QEMU plugin that meters calls of marked functions. It reads program.bin and writes report.txt
 * in the current folder. An instruction is charged when the next one starts, since only then are
 * its accesses and its branch known. */
#include <inttypes.h>
#include <string.h>

#include "program.h"
#include "qemu_plugin.h"
#include "timing.h"

EXPORTED int qemu_plugin_version = PLUGIN_VERSION;

enum { DEEPEST = 1 << 16 };

static FILE *report;
static struct site *current, *first_stage, **last_stage = &first_stage;
static const struct thumb nothing;
static struct executed now = {.thumb = &nothing}, before = {.thumb = &nothing};

/* The return addresses of the calls that are open. */
static uint32_t returns[DEEPEST];
static unsigned depth;

/* Old versions of the interface cannot read registers, so SP is followed, and checked at every
 * access that is relative to it. */
static uint32_t sp;
static bool sp_known = true;

/* An exception and whatever it calls run unmetered, until as many returns have followed. */
static struct site *in_handler;
static unsigned handler_depth;

static struct call {
  /* `outermost` is the function itself, until it jumps on to another. */
  struct site *function, *outermost, *stage;
  /* `public_depth` is that of the outermost open function marked PUBLIC, or 0. */
  unsigned depth, public_depth;
  uint64_t cycles, instructions, divisions, trace;
  uint32_t entry_sp, lowest_written;
  bool entry_sp_known;
  /* The span of the stores that went neither to the stack nor to a section. */
  uint32_t output_start, output_end;
} call;

static void trace(uint32_t address) {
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

static void begin_call(struct site *function) {
  call = (struct call){.function = function,
                       .outermost = function,
                       .depth = depth,
                       .entry_sp = sp,
                       .entry_sp_known = sp_known,
                       .lowest_written = UINT32_MAX,
                       .output_start = UINT32_MAX};
  enter_stage(function);
}

static void report_totals(void) {
  for (struct site *s = first_stage, *next; s; s = next) {
    fprintf(report, "stage %" PRIu32 " %" PRIu64 "\n", s->thumb.address, s->stage_cycles);
    next = s->next_stage;
    s->stage_cycles = 0, s->is_stage = false, s->next_stage = NULL;
  }
  first_stage = NULL, last_stage = &first_stage;
  program_report(report);
}

static void end_call(void) {
  uint32_t stack = call.lowest_written < call.entry_sp ? call.entry_sp - call.lowest_written : 0;
  fprintf(report,
          "call %" PRIu64 " %" PRIu64 " %" PRIu32 " %" PRIu64 " %" PRIu64 " %" PRIu32 " %" PRIu32
          "\n",
          call.cycles, call.instructions, stack, call.divisions, call.trace, call.output_start,
          call.output_end);
  if (call.function->marks & APART) {
    report_totals();
    fputs("apart\n", report);
  }
  call.function = NULL;
}

static void follow_calls(const struct thumb *t, uint32_t next) {
  if (t->calls && depth < DEEPEST) {
    returns[depth++] = t->address + t->size;
  } else if (t->indirect) {
    /* A return may skip frames, as longjmp does. A computed jump matches none. */
    unsigned match = depth, floor = t->returns || !depth ? 0 : depth - 1;
    while (match > floor && returns[match - 1] != next)
      match--;
    depth = match > floor ? match - 1 : depth;
  }
}

static void charge(struct site *next, bool jumped) {
  bool ends = depth < call.depth;
  /* Where the caller resumes is not the callee's cost. */
  unsigned cycles = cycles_of(&now, &before, ends ? &nothing : &next->thumb);
  call.cycles += cycles;
  call.instructions++;
  call.divisions += now.thumb->divides;
  call.stage->stage_cycles += cycles;
  current->cycles += cycles;
  current->count++;
  trace(now.thumb->address);
  if (depth < call.public_depth)
    call.public_depth = 0;
  if (jumped && (next->marks & PUBLIC) && !call.public_depth)
    call.public_depth = depth;
  if (ends) {
    end_call();
  } else if (jumped && depth == call.depth + 1 && now.thumb->calls) {
    enter_stage(next);
  } else if (jumped && depth == call.depth) {
    call.outermost = next->marks & FUNCTION ? next : call.outermost;
    enter_stage(call.outermost);
  }
}

/* A jump may land on the very next address, but only if a function starts there. */
static bool jumps(const struct thumb *t, const struct site *next) {
  return next->thumb.address != t->address + t->size || ((t->direct || t->indirect) && next->marks);
}

static void retire(struct site *next) {
  const struct thumb *t = now.thumb;
  bool jumped = jumps(t, next);
  if (now.access == t->access) {
    sp += (uint32_t)t->sp_change;
    sp_known &= !t->sp_lost;
  }
  if (jumped)
    follow_calls(t, next->thumb.address);
  if (call.function)
    charge(next, jumped);
  if (!call.function && (next->marks & MEASURED))
    begin_call(next);
}

/* Whether the processor came to `next` by an exception, and not by running `t`. */
static bool is_exception(const struct thumb *t, const struct site *next) {
  if (t->direct && next->thumb.address == t->target)
    return false;
  return (next->marks & HANDLER) || (!t->indirect && next->thumb.address != t->address + t->size);
}

static bool still_in_handler(struct site *next) {
  const struct thumb *t = &in_handler->thumb;
  if (jumps(t, next))
    handler_depth += (unsigned)t->calls - t->returns;
  if (next != in_handler)
    handler_depth += is_exception(t, next);
  in_handler = handler_depth ? next : NULL;
  return in_handler;
}

static void on_instruction(unsigned cpu, void *data) {
  (void)cpu;
  struct site *next = data;
  if (in_handler && still_in_handler(next))
    return;
  /* QEMU starts an instruction again when it touches a device or a page of code. */
  bool restarted = next == current && !now.thumb->direct && !now.thumb->indirect;
  if (current && !restarted) {
    if (current->in_file && is_exception(now.thumb, next)) {
      in_handler = next;
      handler_depth = 1;
      return;
    }
    retire(next);
    before = now;
  } else if (!current && (next->marks & MEASURED)) {
    begin_call(next);
  }
  current = next;
  now = (struct executed){.thumb = &next->thumb};
}

static void check_sp(uint32_t actual) {
  if (call.function && !call.entry_sp_known)
    call.entry_sp += actual - sp;
  call.entry_sp_known = sp_known = true;
  sp = actual;
}

static bool on_stack(uint32_t address, const struct section *section) {
  if (now.thumb->sp_relative)
    return address < call.entry_sp;
  if (sp_known)
    return sp <= address && address < call.entry_sp;
  return address < call.entry_sp && (!section || section == program_section(call.entry_sp - 1));
}

static void on_access(unsigned cpu, uint32_t info, uint64_t where, void *data) {
  (void)cpu, (void)data;
  if (in_handler)
    return;
  uint32_t address = (uint32_t)where, bytes = 1u << qemu_plugin_mem_size_shift(info);
  if (!now.access && now.thumb->sp_relative)
    check_sp(address - (uint32_t)now.thumb->sp_offset);
  now.access = now.thumb->access;
  now.lowest = now.bytes ? now.lowest : address;
  now.bytes += bytes;
  if (!call.function)
    return;
  trace(address);
  struct section *section = program_section(address);
  bool stack = on_stack(address, section), store = qemu_plugin_mem_is_store(info);
  now.flash = section && !section->writable;
  if (section && !stack && !now.thumb->sp_relative) {
    uint32_t at = address - section->start, room = section->size - at;
    memset(section->touched + at, 1, bytes < room ? bytes : room);
  }
  if (store && stack && address < call.lowest_written)
    call.lowest_written = address;
  if (store && !stack && (!section || now.flash)) {
    call.output_start = address < call.output_start ? address : call.output_start;
    call.output_end = address + bytes > call.output_end ? address + bytes : call.output_end;
  }
}

static void on_translation(uint64_t id, struct qemu_block *block) {
  (void)id;
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
    struct qemu_instruction *instruction = qemu_plugin_tb_get_insn(block, i);
    struct site *site = program_site((uint32_t)qemu_plugin_insn_vaddr(instruction));
    qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_instruction, NO_REGISTERS, site);
    if (site->thumb.access)
      qemu_plugin_register_vcpu_mem_cb(instruction, on_access, NO_REGISTERS, READS_AND_WRITES,
                                       NULL);
  }
}

static void on_exit_of_qemu(uint64_t id, void *data) {
  (void)id, (void)data;
  report_totals();
  fprintf(report, "end %" PRIu32 " %d\n", now.thumb->address, call.function != NULL);
  fflush(report);
}

EXPORTED int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
  (void)info, (void)argc, (void)argv;
  FILE *program = fopen("program.bin", "rb");
  report = fopen("report.txt", "w");
  if (!program || !report || !program_read(program, &sp))
    return 1;
  fclose(program);
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
  qemu_plugin_register_atexit_cb(id, on_exit_of_qemu, NULL);
  return 0;
}
