"""AES-256 for NTRU LPRime's C, in bit slices, with its rounds in assembly on the Cortex-M4.

There a public key goes through one table instead, which this module derives.
"""

from ringlab.kem.aes import cortex_m4
from ringlab.kem.aes.circuits import in_c, mix, sbox
from ringlab.kem.parts import defines
from ringlab.targets.cache import native

__all__ = ["aes"]

_ASSEMBLY = {"cortex-m4": cortex_m4.assembly}


def _twice(x: int) -> int:
    """Multiply by x in AES's field, GF(2)[x] / (x^8 + x^4 + x^3 + x + 1)."""
    return x << 1 ^ 0x11B * (x >> 7)


def _table() -> str:
    """The table of aes_tables.c: for each S-box value s, the bytes 2s, s, s and 3s."""
    powers = [1]  # of 3, which generates the field's units
    while len(powers) < 255:
        powers.append(powers[-1] ^ _twice(powers[-1]))
    inverses = {0: 0} | {x: powers[-i] for i, x in enumerate(powers)}
    entries = []
    for x in range(256):
        s = 0x63
        for rotation in range(5):
            s ^= inverses[x] * 0x101 >> 8 - rotation & 255
        entries.append(int.from_bytes([_twice(s), s, s, _twice(s) ^ s], "little"))
    return ", ".join(f"{entry:#010x}" for entry in entries)


def aes(target: str) -> dict[str, str]:
    """`aes.h`, and what implements it. Tables beat bit slices only on the Cortex-M4."""
    files = native("kem/aes/aes.h", "kem/aes/aes.c")
    heads = "void aes_sbox(word *s)", "void aes_middle(word *restrict s, const word *key)"
    if target in _ASSEMBLY:
        files |= {"aes_round.h": ";\n".join([*heads, ""]), "aes_round.S": _ASSEMBLY[target]()}
        return (
            files | native("kem/aes/aes_tables.c") | defines("aes_constants.h", AES_TABLE=_table())
        )
    rows = "for (int row = 0; row < 4; row++) aes_sbox(s + 8 * row);"
    bodies = in_c(sbox()), f"for (int n = 13; n--; key += 32) {{\n{in_c(mix())}\n{rows}\n}}"
    text = "".join(
        f"static {head} {{\n{body}\n}}\n" for head, body in zip(heads, bodies, strict=True)
    )
    return files | native("kem/aes/aes_public.c") | {"aes_round.h": text}
