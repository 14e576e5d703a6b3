"""Programs that run snippets on a real or an emulated processor, from any state.

A record holds the address of a snippet, the flags, some registers and a scratch area of memory.
The driver loads each record in turn, jumps to the snippet, and stores the state back over it.
"""

import subprocess
import tempfile
from functools import cached_property

import numpy as np

from ringlab.prover.core.image import Image
from ringlab.targets import cache
from ringlab.targets.cortex_a72 import board as cortex_a72
from ringlab.targets.cortex_m4 import board as cortex_m4
from ringlab.targets.elf import Elf
from ringlab.targets.library import Call
from ringlab.targets.tools import CC

SCRATCH = 128
"""Bytes."""
_BYTES_AT_ONCE = 6 * 2**20
_ARM_FLAGS = {"negative": 31, "zero": 30, "carry": 29, "overflow": 28}
_X86_FLAGS = {"negative": 7, "zero": 6, "borrow": 0, "overflow": 11}


class Rig:
    """`registers` has the bits of each one that a record holds, the stack pointer among them."""

    def __init__(self, snippets, registers):
        self.snippets, self.fields, self.size = snippets, {}, 0
        sizes = {"snippet": 8, "flags": 8} | {name: n // 8 for name, n in registers.items()}
        for name, size in (sizes | {"scratch": SCRATCH}).items():
            self.fields[name] = slice(self.size, self.size + size)
            self.size += size
        places = {name: self.fields[name].start for name in registers}
        code = self.driver(places, self.fields["scratch"].start)
        code += "".join(
            f"snippet{i}: {text}\n{self.jump} back\n" for i, text in enumerate(snippets)
        )
        code += f".bss\n.balign 64\nstate: .space {self.size + 64 & -64}\nsaved: .space 64\n"
        self.build(f"{code}scratch: .space {SCRATCH}\n.text")

    @cached_property
    def symbols(self):
        return {one.name: one.start for one in self.elf.symbols}

    @cached_property
    def image(self):
        return Image.of(self.elf)

    def packed(self, state):
        """A state is a number for each field."""
        return b"".join(
            state.get(name, 0).to_bytes(at.stop - at.start, "little")
            for name, at in self.fields.items()
        )

    def unpacked(self, record):
        data = record.tobytes()
        return {name: int.from_bytes(data[at], "little") for name, at in self.fields.items()}

    def results(self, states):
        """For each snippet, its record after each of these states."""
        one = np.frombuffer(b"".join(map(self.packed, states)), np.uint8).reshape(-1, self.size)
        records = np.tile(one, (len(self.snippets), 1, 1))
        starts = np.array([self.symbols[f"snippet{i}"] for i in range(len(records))], "<u8")
        records[:, :, :8] = starts.view(np.uint8).reshape(-1, 1, 8)
        return self.run(records.reshape(-1, self.size)).reshape(records.shape)

    def run(self, records):
        """A record of zeros ends each batch."""
        batches = np.array_split(records, 1 + records.nbytes // _BYTES_AT_ONCE)
        return np.vstack([self.drive(np.pad(one, [(0, 1), (0, 0)]))[:-1] for one in batches])

    def drive(self, records):
        return self.board.run([Call("drive", ["records"])], {"records": records})["records"]


class ThumbRig(Rig):
    """The driver keeps lr for itself."""

    jump, address_bits, flag_bits, greater_bits = "b.w", 32, _ARM_FLAGS, range(16, 20)

    def build(self, code):
        self.board = cortex_m4.assembled(drive=code)
        self.elf = self.board.elf

    def driver(self, places, scratch):
        def each(access):
            return "\n".join(
                f"{'v' * (name[1:].isdigit() and name[0] == 's')}{access} {name}, [lr, #{at}]"
                for name, at in places.items()
            )

        return f"""
            push {{r4-r11, lr}}; vpush {{s16-s31}}
            ldr r1, =saved; str sp, [r1]
        next:
            ldr r1, [r0]; cmp r1, #0; beq done
            ldr r1, =saved; str r0, [r1, #4]
            ldr r1, =state; mov r2, #{scratch}; bl copy
            ldr r1, =scratch; mov r2, #{SCRATCH}; bl copy
            ldr lr, =state; ldr r0, [lr, #8]; msr APSR_nzcvqg, r0
            {each("ldr")}
            ldr lr, [lr]; mov pc, lr
        back:
            ldr lr, =state
            {each("str")}
            mrs r0, APSR; str r0, [lr, #8]
            ldr r1, =saved; ldr sp, [r1]; ldr r1, [r1, #4]
            ldr r0, =state; mov r2, #{scratch}; bl copy
            ldr r0, =scratch; mov r2, #{SCRATCH}; bl copy
            mov r0, r1; b next
        copy:
            ldr r3, [r0], #4; str r3, [r1], #4; subs r2, #4; bne copy; bx lr
        done:
            vpop {{s16-s31}}; pop {{r4-r11, pc}}
            .ltorg
        """


class AArch64Rig(Rig):
    """The driver keeps x30 for itself."""

    jump, address_bits, flag_bits, greater_bits = "b", 64, _ARM_FLAGS, ()

    def build(self, code):
        self.board = cortex_a72.assembled(drive=code)
        self.elf = self.board.elf

    def driver(self, places, scratch):
        def each(access):
            names = {name.replace("v", "q"): at for name, at in places.items() if name != "sp"}
            return "\n".join(
                f"add x30, x30, #{at}; {access} {name}, [x30]; sub x30, x30, #{at}"
                for name, at in names.items()
            )

        kept = [
            f"{kind}{n}" for kind, ns in [("x", range(19, 31)), ("d", range(8, 16))] for n in ns
        ]
        return f"""
            {"; ".join(f"str {name}, [sp, #-16]!" for name in kept)}
            ldr x1, =saved; mov x2, sp; str x2, [x1]
        next:
            ldr x1, [x0]; cbz x1, done
            ldr x1, =saved; str x0, [x1, #8]
            ldr x1, =state; mov x2, #{scratch}; bl copy
            ldr x1, =scratch; mov x2, #{SCRATCH}; bl copy
            ldr x30, =state; ldr x0, [x30, #8]; msr nzcv, x0
            ldr x0, [x30, #{places["sp"]}]; mov sp, x0
            {each("ldr")}
            ldr x30, [x30]; br x30
        back:
            ldr x30, =state
            {each("str")}
            mov x0, sp; str x0, [x30, #{places["sp"]}]
            mrs x0, nzcv; str x0, [x30, #8]
            ldr x1, =saved; ldp x2, x1, [x1]; mov sp, x2
            ldr x0, =state; mov x2, #{scratch}; bl copy
            ldr x0, =scratch; mov x2, #{SCRATCH}; bl copy
            mov x0, x1; b next
        copy:
            ldr x3, [x0], #8; str x3, [x1], #8; subs x2, x2, #8; b.ne copy; ret
        done:
            {"; ".join(f"ldr {name}, [sp], #16" for name in reversed(kept))}
            ret
            .ltorg
        """


class X86Rig(Rig):
    """A static Linux program, so that its addresses are those of its file. It maps its input."""

    jump, address_bits, flag_bits, greater_bits = "jmp", 64, _X86_FLAGS, ()

    def build(self, code):
        files = {"lines.S": f".intel_syntax noprefix\n.global _start\n{code}\n"}
        self.elf = Elf(cache.build(CC, ["-static", "-nostdlib", "-no-pie"], files, ".elf"))

    def driver(self, places, scratch):
        moves = {name: "vmovdqu" if name[0] == "y" else "mov" for name in places}
        loads = [f"{moves[name]} {name}, [state + {at}]" for name, at in places.items()]
        stores = [f"{moves[name]} [state + {at}], {name}" for name, at in places.items()]
        return f"""
        _start:
            mov [saved], rsp
            mov eax, 9; mov edi, 0; mov esi, {2 * _BYTES_AT_ONCE}; mov edx, 3
            mov r10d, 1; mov r8d, 0; mov r9d, 0; syscall
            mov rsi, rax
        next:
            cmp qword ptr [rsi], 0; je done
            mov [saved + 8], rsi
            lea rdi, [state]; mov ecx, {scratch}; rep movsb
            lea rdi, [scratch]; mov ecx, {SCRATCH}; rep movsb
            push qword ptr [state + 8]; popfq
            {"; ".join(loads)}
            jmp [state]
        back:
            {"; ".join(stores)}
            mov rsp, [saved]; pushfq; pop qword ptr [state + 8]
            mov rdi, [saved + 8]
            lea rsi, [state]; mov ecx, {scratch}; rep movsb
            lea rsi, [scratch]; mov ecx, {SCRATCH}; rep movsb
            mov rsi, rdi; jmp next
        done:
            mov eax, 60; mov edi, 0; syscall
        """

    def drive(self, records):
        with tempfile.TemporaryFile() as file:
            records.tofile(file)
            subprocess.run([self.elf.path], stdin=file, check=True, timeout=60)
            file.seek(0)
            return np.fromfile(file, np.uint8).reshape(records.shape)
