/* A QEMU plugin that meters calls of marked functions. It reads program.bin and writes report.txt
 * in the current folder. An instruction is charged when the next one starts, since only then are
 * its accesses and its branch known. */
#include "calls.h"
#include "qemu_plugin.h"
#include "timing.h"

static struct site *current;
static const struct thumb nothing;
static struct executed now = {.thumb = &nothing}, before = {.thumb = &nothing};

/* Old versions of the interface cannot read registers, so SP is followed, and checked at every
 * access that is relative to it. */
static uint32_t sp;
static bool sp_known = true;

/* An exception and whatever it calls run unmetered, until as many returns have followed. */
static struct site *in_handler;
static unsigned handler_depth;

/* What the call does to memory. */
static struct memory {
  uint32_t entry_sp, lowest_written;
  bool entry_sp_known;
  /* The span of the stores that went neither to the stack nor to a section. */
  uint32_t output_start, output_end;
} memory;

static void begin_call(struct site *function) {
  memory = (struct memory){.entry_sp = sp,
                           .entry_sp_known = sp_known,
                           .lowest_written = UINT32_MAX,
                           .output_start = UINT32_MAX};
  call_begin(function);
}

static void end_call(void) {
  uint32_t lowest = memory.lowest_written;
  call_end(lowest < memory.entry_sp ? memory.entry_sp - lowest : 0, memory.output_start,
           memory.output_end);
}

static void charge(struct site *next, bool jumped) {
  bool ends = call_returned();
  /* Where the caller resumes is not the callee's cost. */
  unsigned cycles = cycles_of(&now, &before, ends ? &nothing : &next->instruction);
  call_charge(current, cycles, now.thumb->divides);
  if (ends)
    end_call();
  else if (jumped)
    call_branch(next, now.thumb->calls);
}

/* A jump may land on the very next address, but only if a function starts there. */
static bool jumps(const struct thumb *t, const struct site *next) {
  return next->address != t->address + t->size || ((t->direct || t->indirect) && next->marks);
}

static void retire(struct site *next) {
  const struct thumb *t = now.thumb;
  bool jumped = jumps(t, next);
  if (now.access == t->access) {
    sp += (uint32_t)t->sp_change;
    sp_known &= !t->sp_lost;
  }
  if (jumped && t->calls)
    follow_call(t->address + t->size);
  else if (jumped && t->indirect)
    follow_indirect(next->address, t->returns);
  if (call.function)
    charge(next, jumped);
  if (!call.function && (next->marks & MEASURED))
    begin_call(next);
}

/* Whether the processor came to `next` by an exception, and not by running `t`. */
static bool is_exception(const struct thumb *t, const struct site *next) {
  if (t->direct && next->address == t->target)
    return false;
  return (next->marks & HANDLER) || (!t->indirect && next->address != t->address + t->size);
}

static bool still_in_handler(struct site *next) {
  const struct thumb *t = &in_handler->instruction;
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
  now = (struct executed){.thumb = &next->instruction};
}

static void check_sp(uint32_t actual) {
  if (call.function && !memory.entry_sp_known)
    memory.entry_sp += actual - sp;
  memory.entry_sp_known = sp_known = true;
  sp = actual;
}

static bool on_stack(uint32_t address, const struct section *section) {
  if (now.thumb->sp_relative)
    return address < memory.entry_sp;
  if (sp_known)
    return sp <= address && address < memory.entry_sp;
  return address < memory.entry_sp && (!section || section == program_section(memory.entry_sp - 1));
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
  if (section && !stack && !now.thumb->sp_relative)
    section_touch(section, address, bytes);
  if (store && stack && address < memory.lowest_written)
    memory.lowest_written = address;
  if (store && !stack && (!section || now.flash)) {
    memory.output_start = address < memory.output_start ? address : memory.output_start;
    memory.output_end = address + bytes > memory.output_end ? address + bytes : memory.output_end;
  }
}

static void on_translation(struct qemu_block *block) {
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
    struct qemu_instruction *instruction = qemu_plugin_tb_get_insn(block, i);
    struct site *site = program_site((uint32_t)qemu_plugin_insn_vaddr(instruction));
    qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_instruction, NO_REGISTERS, site);
    if (site->instruction.access)
      qemu_plugin_register_vcpu_mem_cb(instruction, on_access, NO_REGISTERS, READS_AND_WRITES,
                                       NULL);
  }
}

static void on_exit_of_qemu(void) {
  report_end(now.thumb->address);
}

EXPORTED int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
  (void)info, (void)argc, (void)argv;
  uint64_t initial_sp;
  if (!program_read(&initial_sp) || !(report = fopen("report.txt", "w")))
    return 1;
  sp = (uint32_t)initial_sp;
  register_callbacks(id);
  return 0;
}
