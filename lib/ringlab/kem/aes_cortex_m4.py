"""AES's inner functions in Cortex-M4 assembly, where a compiler runs out of registers."""

from functools import cache

from ringlab.kem.aes_circuits import Circuit, Wire, mix, sbox, wires
from ringlab.kernels.cortex_m4.packed.block import Block, Word


def _cells(array: str, i: int) -> frozenset[tuple[object, int]]:
    return frozenset({(array, 2 * i), (array, 2 * i + 1)})


def _lines(circuit: Circuit) -> list[str]:
    """A word's rotation waits for the barrel shifter of the gate that reads it."""
    block, places = Block(), {wire: i for i, wire in circuit.outputs.items()}
    inputs = {wire.gate: wire for wire in wires(circuit) if not wire.sources}
    words: dict[Wire, tuple[Word, int]] = {}

    def word(wire: Wire) -> tuple[Word, int]:
        if wire not in words:
            array, i = wire.gate.removesuffix("]").split("[")
            pointer = block.fixed("r0" if array == "s" else "r1")
            words[wire] = block.load(pointer, 4 * int(i), _cells(array, int(i))), 0
        return words[wire]

    for wire in wires(circuit):
        if not wire.sources:
            continue
        (x, turn), *others = map(word, wire.sources)
        if wire.gate == "ror":
            turn += wire.bits
        elif wire.gate == "~":
            x = block.op("mvn.w {d}, {0}", x)
        else:
            y, shift = others[0][0], (others[0][1] - turn) % 32
            name = "eor" if wire.gate == "^" else "and"
            # Not `block.op`, which would merge the gates that the circuit repeats on purpose.
            text = f"{name}.w {{d}}, {{0}}, {{1}}" + f", ror #{shift}" * bool(shift)
            x = Word(block, text, (x, y))
        words[wire] = x, turn
        block.need(x)
        if wire in places:
            block.need(word(inputs[f"s[{places[wire]}]"])[0])  # before it is overwritten
            block.store(block.fixed("r0"), 4 * places[wire], _cells("s", places[wire]), x)
    return block.lines()


def _table_rounds() -> list[str]:
    """Rounds 3 to 14 on the block at r0, with the keys at r1 and the table at r2."""
    block = Block()
    state, keys, table = map(block.fixed, ("r0", "r1", "r2"))
    columns = [block.load(state, 4 * c, _cells("s", c)) for c in range(4)]
    for done in range(3, 15):
        sums = [block.load(keys, 16 * done + 4 * c, _cells("key", c)) for c in range(4)]
        for c, column in enumerate(columns):
            indices = [block.op(f"ubfx {{d}}, {{0}}, #{8 * r}, #8", column) for r in range(4)]
            # The last round wants the bare S-box, which is byte 1 of an entry.
            load, base = (
                ("ldr", table) if done < 14 else ("ldrb", block.op("add.w {d}, {0}, #1", table))
            )
            entries = [
                block.op(f"{load}.w {{d}}, [{{0}}, {{1}}, lsl #2]", base, i) for i in indices
            ]
            block.need(*indices[::-1], *entries[::-1], *sums)
            for r, entry in enumerate(entries):
                shift = f", ror #{32 - 8 * r}" * bool(r)
                sums[c - r] = block.op(f"eor.w {{d}}, {{0}}, {{1}}{shift}", sums[c - r], entry)
            block.need(*sums)
        columns = sums
    for c, column in enumerate(columns):
        block.store(state, 4 * c, _cells("s", c), column)
    return block.lines()


def _function(name: str, lines: list[str], rows: bool = False) -> str:
    """With `rows`, it repeats r1 times, 32 bytes further each time."""
    if rows:
        head = ["add.w r1, r0, r1, lsl #5", "str.w r1, [sp, #-4]!", "1:"]
        tail = ["ldr.w r1, [sp]", "add.w r0, r0, #32", "cmp.w r0, r1", "bne.w 1b", "add sp, #4"]
        lines = head + lines + tail
    body = "".join(f"  {line}\n" for line in ["push {r4-r11, lr}", *lines, "pop {r4-r11, pc}"])
    head = [".p2align 2", f".global {name}", f".type {name}, %function", f"{name}:"]
    return "\n".join(head) + f"\n{body}.size {name}, . - {name}\n"


@cache
def assembly() -> str:
    """aes_sbox, aes_mix and aes_rounds."""
    return (
        ".syntax unified\n.thumb\n.text\n"
        + _function("aes_sbox", _lines(sbox()), rows=True)
        + _function("aes_mix", _lines(mix()))
        + _function("aes_rounds", _table_rounds())
    )
