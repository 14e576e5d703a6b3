"""The C sources of SHA-512 and AES-256, with their constants derived."""

from sympy import integer_nthroot, prime

from ringlab.kem import aes_cortex_m4
from ringlab.kem.aes_circuits import in_c, mix, sbox
from ringlab.kem.parts import defines
from ringlab.targets.cache import native

_NARROW = {"cortex-m4": "sha512_cortex_m4.S", "avr": "sha512_avr.S"}


def _fractions(degree: int, count: int) -> str:
    """The first 64 bits after the point, in this root of each of the first primes."""
    roots = (integer_nthroot(prime(i + 1) << 64 * degree, degree)[0] for i in range(count))
    return ", ".join(f"UINT64_C({root % 2**64:#018x})" for root in roots)


def sha512(target: str) -> dict[str, str]:
    """`sha512.h`, and what implements it."""
    block = ["sha512_narrow.c", _NARROW[target]] if target in _NARROW else ["sha512_wide.c"]
    files = native(*(f"kem/sha512/{name}" for name in ["sha512.h", "sha512.c", *block]))
    return files | defines(
        "sha512_constants.h", SHA512_START=_fractions(2, 8), SHA512_KEYS=_fractions(3, 80)
    )


def _twice(x: int) -> int:
    """In AES's field, GF(2)[x] / (x^8 + x^4 + x^3 + x + 1)."""
    return x << 1 ^ 0x11B * (x >> 7)


def _aes_table() -> str:
    powers = [1]  # of 3, which generates the field's units
    while len(powers) < 255:
        powers.append(powers[-1] ^ _twice(powers[-1]))
    inverses = {0: 0} | {x: powers[-i] for i, x in enumerate(powers)}
    entries = []
    for x in range(256):
        s = 0x63
        for turn in range(5):
            s ^= inverses[x] * 0x101 >> 8 - turn & 255
        entries.append(int.from_bytes([_twice(s), s, s, _twice(s) ^ s], "little"))
    return ", ".join(f"{entry:#010x}" for entry in entries)


def aes(target: str) -> dict[str, str]:
    """`aes.h`, and what implements it. Tables beat bit slices only on the Cortex-M4."""
    files = native("kem/aes/aes.h", "kem/aes/aes.c")
    heads = "void aes_sbox(word *s)", "void aes_middle(word *restrict s, const word *key)"
    if target == "cortex-m4":
        files |= {"aes_round.h": ";\n".join([*heads, ""]), "aes_round.S": aes_cortex_m4.assembly()}
        return (
            files
            | native("kem/aes/aes_tables.c")
            | defines("aes_constants.h", AES_TABLE=_aes_table())
        )
    rows = "for (int row = 0; row < 4; row++) aes_sbox(s + 8 * row);"
    bodies = in_c(sbox()), f"for (int n = 13; n--; key += 32) {{\n{in_c(mix())}\n{rows}\n}}"
    text = "".join(
        f"static {head} {{\n{body}\n}}\n" for head, body in zip(heads, bodies, strict=True)
    )
    return files | native("kem/aes/aes_public.c") | {"aes_round.h": text}
