"""The two halves of an AES round as circuits on bit slices, and their text in C."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple


@dataclass(frozen=True, eq=False)
class Wire:
    """A word of 32 bits: an input, such as "key[3]", or the result of "^", "&" or "ror"."""

    gate: str
    sources: tuple["Wire", ...] = ()
    bits: int = 0
    """How far "ror" rotates."""

    def __xor__(self, other: "Wire") -> "Wire":
        return Wire("^", (self, other))

    def __and__(self, other: "Wire") -> "Wire":
        return Wire("&", (self, other))

    def ror(self, bits: int) -> "Wire":
        return Wire("ror", (self,), bits) if bits else self


class BooleanCircuit(NamedTuple):
    outputs: dict[int, Wire]
    """What is written to each s[i]."""
    first: tuple[Wire, ...] = ()
    """Wires to compute before the outputs, in an order that keeps few others alive."""


@cache
def sbox() -> BooleanCircuit:
    """SubBytes on s[0..8), lowest bit first, but for its constant: an inversion in a field tower.

    The gates follow Boyar and Peralta, "A new combinational logic minimization technique
    with applications to cryptology" (2010), and the wires keep their names.
    """
    x7, x6, x5, x4, x3, x2, x1, x0 = (Wire(f"s[{i}]") for i in range(8))
    y13, t0 = x0 ^ x6, x1 ^ x2
    y12, y5 = y13 ^ x3 ^ x5, t0 ^ x7 ^ x6
    y3, t1 = y5 ^ x0 ^ x5, x4 ^ y12
    y15, y11 = t1 ^ x5, t1 ^ x1 ^ x0 ^ x3
    y16, y7 = t0 ^ y11, x7 ^ y11

    def others() -> tuple[Wire, ...]:
        """They are made twice: a gate each is cheaper than finding room to keep them."""
        y17, y11, y14, y8 = y15 ^ y16, x7 ^ y7, y12 ^ y13, y3 ^ y5
        return y16 ^ y7, y13 ^ y5, y12 ^ y3, y15 ^ x7, y8, y14 ^ y8, y17 ^ y11, y11, y14, y17

    y1, y2, y4, y6, y8, y9, y10, y11, y14, y17 = others()
    t2, t7, t12 = y12 & y15, y13 & y16, y9 & y11
    t14, t16 = t12 ^ (y14 & y17), t12 ^ (y8 & y10)
    t21, t22 = t14 ^ y11 ^ y9 ^ t2 ^ (y3 & y6), t16 ^ y10 ^ y8 ^ t2 ^ (y4 & x7)
    t23, t24 = t14 ^ t7 ^ (y5 & y1) ^ y13 ^ y16, t16 ^ t7 ^ (y2 & y7) ^ y2 ^ y7
    t25, t26 = t21 ^ t22, t21 & t23
    t27, t33 = t24 ^ t26, ((t22 ^ t26) & (t23 ^ t24)) ^ t24
    t29, t36 = (t25 & t27) ^ t22, t24 & (t27 ^ t33)
    t37, t40 = t36 ^ t23 ^ t33, t25 ^ (t29 & (t27 ^ t36))
    t41, t42, t43, t44 = t40 ^ t37, t29 ^ t33, t29 ^ t40, t33 ^ t37
    factors = t44, t37, t33, t43, t40, t29, t42, t42 ^ t41, t41
    y1, y2, y4, y6, y8, y9, y10, y11, y14, y17 = others()
    linear = y15, y6, x7, y16, y1, y7, y11, y17, y10, y12, y3, y4, y13, y5, y2, y9, y14, y8
    z = [t & y for t, y in zip(2 * factors, linear, strict=True)]

    t46, t48, t53, t59 = z[15] ^ z[16], z[5] ^ z[13], z[0] ^ z[3], z[6] ^ z[7] ^ z[3]
    t57, t58, t64 = z[2] ^ z[12] ^ t53, z[4] ^ t46, z[4] ^ t59
    t62, t63 = z[7] ^ z[8] ^ t58, z[9] ^ z[10] ^ t58
    t65, t66 = z[14] ^ t57 ^ t62, z[1] ^ t63
    s3 = t53 ^ t66
    outputs = {
        0: t48 ^ t46 ^ t57,
        1: z[12] ^ t48 ^ t62,
        2: z[10] ^ z[11] ^ t65,
        3: z[2] ^ z[5] ^ t66,
        4: s3,
        5: z[16] ^ z[17] ^ t64 ^ t65,
        6: t64 ^ s3,
        7: t59 ^ t63,
    }
    return BooleanCircuit(outputs, (t21, z[11], t40, z[0], outputs[3], y11, t62, outputs[6]))


@cache
def mix() -> BooleanCircuit:
    """ShiftRows, MixColumns and AddRoundKey, on bit b of row r in s[8r + b].

    With t[r] the sum of rows r and r + 1, row r becomes 2 t[r] + row r + 1 + t[r + 2].
    """
    a = [[Wire(f"s[{8 * r + b}]").ror(8 * r) for b in range(8)] for r in range(4)]
    t = [[x ^ y for x, y in zip(a[r], a[r - 3], strict=True)] for r in range(4)]
    circuit = {}
    for b in range(8):
        for r in range(4):
            # x^8 is x^4 + x^3 + x + 1.
            twice = t[r][b - 1] ^ t[r][7] if b in (1, 3, 4) else t[r][b - 1]
            circuit[8 * r + b] = Wire(f"key[{8 * r + b}]") ^ (twice ^ a[r - 3][b] ^ t[r - 2][b])
    return BooleanCircuit(circuit)


def wires(circuit: BooleanCircuit) -> list[Wire]:
    """Every wire, after its sources."""
    found: dict[Wire, None] = {}

    def visit(wire: Wire) -> None:
        if wire not in found:
            for source in wire.sources:
                visit(source)
            found[wire] = None

    for wire in *circuit.first, *circuit.outputs.values():
        visit(wire)
    return list(found)


def in_c(circuit: BooleanCircuit) -> str:
    """The body of a function."""
    names = {wire: f"w{i}" for i, wire in enumerate(wires(circuit))}

    def value(wire: Wire) -> str:
        sources = [names[source] for source in wire.sources]
        if wire.gate == "ror":
            return f"{sources[0]} >> {wire.bits} | {sources[0]} << {32 - wire.bits}"
        return f" {wire.gate} ".join(sources) or wire.gate

    lines = [f"  word {name} = {value(wire)};" for wire, name in names.items()]
    return "\n".join(lines + [f"  s[{i}] = {names[wire]};" for i, wire in circuit.outputs.items()])
