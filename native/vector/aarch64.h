/* What AArch64 assembly spells differently in Mach-O (macOS) and in ELF (Linux). */
#ifndef POLYMUL_AARCH64_H
#define POLYMUL_AARCH64_H

/* clang-format off */
#ifdef __APPLE__
/* A semicolon starts a comment here, and %% separates statements. */
#define FUNCTION(name) .text %% .balign 16 %% .globl _##name %% _##name:
#define END(name)
#define TABLES .const
#define ADDRESS(to, label) adrp to, label@PAGE %% add to, to, label@PAGEOFF
#else
#define FUNCTION(name) .text; .balign 16; .globl name; .type name, %function; name:
#define END(name) .size name, . - name
#define TABLES .section .rodata
#define ADDRESS(to, label) adrp to, label; add to, to, :lo12:label
.section .note.GNU-stack, "", %progbits
#endif
/* clang-format on */

#endif
