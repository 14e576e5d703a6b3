"""AES's inner functions in Cortex-M4 assembly, where a compiler runs out of registers."""

from functools import cache

from ringlab.kem.aes.circuits import BooleanCircuit, Wire, mix, sbox, wires
from ringlab.kernels.cortex_m4.wrapping.block import PackedWord, StraightLine


def _cells(array: str, i: int) -> frozenset[tuple[object, int]]:
    return frozenset({(array, 2 * i), (array, 2 * i + 1)})


def _lines(circuit: BooleanCircuit, row: int = 0) -> list[str]:
    """Assembly for a circuit on the state, from this row on.

    A rotation takes no instruction of its own, but is left to the next gate's barrel shifter.
    """
    block, places = StraightLine(), {wire: i for i, wire in circuit.outputs.items()}
    inputs = {wire.gate: wire for wire in wires(circuit) if not wire.sources}
    words: dict[Wire, tuple[PackedWord, int]] = {}

    def word(wire: Wire) -> tuple[PackedWord, int]:
        if wire not in words:
            array, i = wire.gate.removesuffix("]").split("[")
            pointer = block.fixed("r0" if array == "s" else "r1")
            words[wire] = block.load(pointer, 32 * row + 4 * int(i), _cells(array, int(i))), 0
        return words[wire]

    for wire in wires(circuit):
        if not wire.sources:
            continue
        (x, rotation), *others = map(word, wire.sources)
        if wire.gate == "ror":
            rotation += wire.bits
        else:
            y, shift = others[0][0], (others[0][1] - rotation) % 32
            name = "eor" if wire.gate == "^" else "and"
            # Not `block.op`, which would merge the gates that the circuit repeats on purpose.
            text = f"{name}.w {{d}}, {{0}}, {{1}}"
            if shift:
                text += f", ror #{shift}"
            x = PackedWord(block, text, (x, y))
        words[wire] = x, rotation
        block.need(x)
        if wire in places:
            block.need(word(inputs[f"s[{places[wire]}]"])[0])  # before it is overwritten
            at = 32 * row + 4 * places[wire]
            block.store(block.fixed("r0"), at, _cells("s", places[wire]), x)
    return block.lines()


def _table_rounds() -> list[str]:
    """Rounds 3 to 14 on the block at r0, with the keys at r1 and the table at r2."""
    block = StraightLine()
    state, keys, table = map(block.fixed, ("r0", "r1", "r2"))
    columns = [block.load(state, 4 * c, _cells("s", c)) for c in range(4)]
    for done in range(3, 15):
        sums = [block.load(keys, 16 * done + 4 * c, _cells("key", c)) for c in range(4)]
        for c, column in enumerate(columns):
            indices = [block.op(f"ubfx {{d}}, {{0}}, #{8 * r}, #8", column) for r in range(4)]
            # The last round wants the bare S-box, which is byte 1 of an entry.
            if done < 14:
                load, base = "ldr", table
            else:
                load, base = "ldrb", block.op("add.w {d}, {0}, #1", table)
            entries = [
                block.op(f"{load}.w {{d}}, [{{0}}, {{1}}, lsl #2]", base, i) for i in indices
            ]
            block.need(*indices[::-1], *entries[::-1], *sums)
            for r, entry in enumerate(entries):
                shift = f", ror #{32 - 8 * r}" if r else ""
                sums[c - r] = block.op(f"eor.w {{d}}, {{0}}, {{1}}{shift}", sums[c - r], entry)
            block.need(*sums)
        columns = sums
    for c, column in enumerate(columns):
        block.store(state, 4 * c, _cells("s", c), column)
    return block.lines()


def _middle() -> list[str]:
    """Thirteen rounds on the slices at r0. The S-boxes need r1, so it is saved on the stack."""
    return [
        *("add.w r2, r1, #13 * 128", "push.w {r1, r2}", "1:"),
        *_lines(mix()),
        *("add.w r1, r1, #128", "str.w r1, [sp]"),
        *(line for row in range(4) for line in _lines(sbox(), row)),
        *("ldr.w r1, [sp]", "ldr.w r2, [sp, #4]", "cmp.w r1, r2", "bne.w 1b", "add sp, #8"),
    ]


def _function(name: str, lines: list[str]) -> str:
    body = "".join(f"  {line}\n" for line in ["push {r4-r11, lr}", *lines, "pop {r4-r11, pc}"])
    head = [".p2align 2", f".global {name}", f".type {name}, %function", f"{name}:"]
    return "\n".join(head) + f"\n{body}.size {name}, . - {name}\n"


@cache
def assembly() -> str:
    """The assembly file with aes_sbox, aes_middle and aes_rounds."""
    return (
        ".syntax unified\n.thumb\n.text\n"
        + _function("aes_sbox", _lines(sbox()))
        + _function("aes_middle", _middle())
        + _function("aes_rounds", _table_rounds())
    )
