/* watch.h as a plugin of QEMU, for any processor. */
#define _POSIX_C_SOURCE 200809L

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "qemu_plugin.h"
#include "watch.h"

static FILE *report;

static void say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(report, format, arguments);
  va_end(arguments);
}

static void *allocate(size_t size) {
  void *memory = calloc(size, 1);
  if (!memory)
    abort();
  return memory;
}

static void end_run(void) {
  _exit(0);
}

/* Only the first thread is watched. */
static void on_block(unsigned cpu, void *site) {
  if (!cpu)
    watch_block(site);
}

static void on_instruction(unsigned cpu, void *site) {
  if (!cpu)
    watch_instruction(site);
}

static void on_access(unsigned cpu, uint32_t info, uint64_t address, void *site) {
  if (!cpu)
    watch_access(site, address, 1u << qemu_plugin_mem_size_shift(info),
                 qemu_plugin_mem_is_store(info));
}

static void on_translation(struct qemu_block *block) {
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
    struct qemu_instruction *instruction = qemu_plugin_tb_get_insn(block, i);
    struct site *site = site_at(qemu_plugin_insn_vaddr(instruction));
    qemu_plugin_register_vcpu_insn_exec_cb(instruction, i ? on_instruction : on_block, NO_REGISTERS,
                                           site);
    qemu_plugin_register_vcpu_mem_cb(instruction, on_access, NO_REGISTERS, READS_AND_WRITES, site);
  }
}

/* A crash skips this, so last.bin is mapped, and each line of the report is written at once. */
static void on_exit_of_qemu(void) {}

EXPORTED int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
  (void)info, (void)argc, (void)argv;
  FILE *file = fopen("rules.bin", "rb");
  last = mmap(NULL, sizeof *last, PROT_READ | PROT_WRITE, MAP_SHARED, open("last.bin", O_RDWR), 0);
  if (!file || !fread(&rules, 1, sizeof rules, file) || last == MAP_FAILED ||
      !(report = fopen("watch.txt", "w")))
    return 1;
  fclose(file);
  setvbuf(report, NULL, _IOLBF, 0);
  register_callbacks(id);
  return 0;
}
