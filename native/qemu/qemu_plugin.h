/* The few functions of QEMU's plugin interface that our plugins call. Debian ships no header for
 * them. They are the same in versions 1 to 5 of the interface. */
#ifndef RINGLAB_QEMU_PLUGIN_H
#define RINGLAB_QEMU_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

struct qemu_block;
struct qemu_instruction;

enum { NO_REGISTERS = 0, READS_AND_WRITES = 3 };

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, struct qemu_block *));
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *);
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

#endif
