/* The few functions of QEMU's plugin interface that our plugins call. Debian ships no header for
 * them. One file of a plugin includes this, and defines the two callbacks. */
#ifndef RINGLAB_QEMU_PLUGIN_H
#define RINGLAB_QEMU_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int qemu_plugin_version = PLUGIN_VERSION;

struct qemu_block;
struct qemu_instruction;

enum { NO_REGISTERS = 0, READS_AND_WRITES = 3 };

size_t qemu_plugin_tb_n_insns(const struct qemu_block *);
struct qemu_instruction *qemu_plugin_tb_get_insn(const struct qemu_block *, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_instruction *);
void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_instruction *, void (*)(unsigned, void *),
                                            int flags, void *);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_instruction *,
                                      void (*)(unsigned, uint32_t, uint64_t, void *), int flags,
                                      int directions, void *);
unsigned qemu_plugin_mem_size_shift(uint32_t access);
bool qemu_plugin_mem_is_store(uint32_t access);

static void on_translation(struct qemu_block *);
static void on_exit_of_qemu(void);

/* Version 7 of the interface changed the arguments of these two callbacks. */
#if PLUGIN_VERSION < 7
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, struct qemu_block *));
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *);

static void translating(uint64_t id, struct qemu_block *block) {
  (void)id;
  on_translation(block);
}

static void exiting(uint64_t id, void *data) {
  (void)id, (void)data;
  on_exit_of_qemu();
}

static void register_callbacks(uint64_t id) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, translating);
  qemu_plugin_register_atexit_cb(id, exiting, NULL);
}
#else
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(struct qemu_block *, void *),
                                           void *);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(void *), void *);

static void translating(struct qemu_block *block, void *data) {
  (void)data;
  on_translation(block);
}

static void exiting(void *data) {
  (void)data;
  on_exit_of_qemu();
}

static void register_callbacks(uint64_t id) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, translating, NULL);
  qemu_plugin_register_atexit_cb(id, exiting, NULL);
}
#endif

#endif
