"""The sources of tests/prover/textbook.c, for each of its methods."""

from ringlab.arithmetic.modular import root_of_unity
from support.paths import ROOT

N = 32
# By name: q, the bits of a word, and the macros that choose the method.
METHODS = {
    "signed Montgomery": (3329, 16, "MONTGOMERY"),
    "signed Barrett": (3329, 16, "BARRETT"),
    "signed Plantard": (3329, 16, "PLANTARD"),
    "signed remainder": (3329, 16, "REMAINDER"),
    "signed Montgomery, 32 bits": (8380417, 32, "MONTGOMERY"),
    "unsigned Montgomery": (12289, 16, "MONTGOMERY UNSIGNED SUBTRACT_BY_MASK"),
    "unsigned Montgomery, by xor": (7681, 16, "MONTGOMERY UNSIGNED SUBTRACT_BY_XOR"),
    "unsigned Barrett": (3329, 16, "BARRETT UNSIGNED SUBTRACT_BY_COMPARISON"),
    "unsigned Barrett, by minimum": (7681, 16, "BARRETT UNSIGNED SUBTRACT_BY_MINIMUM"),
    "unsigned Plantard": (3329, 16, "PLANTARD UNSIGNED SUBTRACT_BY_MASK"),
    "unsigned remainder": (12289, 16, "REMAINDER UNSIGNED SUBTRACT_BY_MASK"),
    "unsigned Montgomery, 32 bits": (8380417, 32, "MONTGOMERY UNSIGNED SUBTRACT_BY_MASK"),
}


def textbook(method):
    """The files, and the ring."""
    q, bits, macros = METHODS[method]
    u = "u" * ("UNSIGNED" in macros)
    r = {"MONTGOMERY": 2**bits, "PLANTARD": -(2**32)}.get(macros.split()[0], 1)
    root, layers = root_of_unity(N, q), N.bit_length() - 2

    def word(x):
        return x * r % q if u else (x * r + q // 2) % q - q // 2

    def table(name, values):
        return f"static const word {name}[] = {{{', '.join(str(word(x)) for x in values)}}};"

    zetas = [pow(root, int(f"{k:0{layers}b}"[::-1], 2), q) for k in range(N // 2)]
    shift = bits + q.bit_length() - 2
    constants = {"Q": q, "N": N, "BITS": bits, "INVERSE": f"{pow(q, -1, 2**32)}u"}
    constants |= {"TIDY": (2**shift + q // 2) // q, "TIDY_SHIFT": shift}
    constants |= {"SCALE": word(r * pow(N // 2, -1, q)), **dict.fromkeys(macros.split(), 1)}
    lines = [
        *(f"#define {name} {value}" for name, value in constants.items()),
        f"typedef int{bits}_t small;",
        f"typedef {u}int{bits}_t word;",
        f"typedef {u}int{2 * bits}_t wide;",
        table("zetas", zetas),
        table("inverses", [pow(zeta, -1, q) for zeta in zetas]),
        table("roots", [sign * zeta for zeta in zetas[N // 4 :] for sign in (1, -1)]),
    ]
    source = (ROOT / "tests" / "prover" / "textbook.c").read_text()
    return {"textbook.c": source, "constants.h": "\n".join(lines) + "\n"}, f"{q}, x^{N}+1"
