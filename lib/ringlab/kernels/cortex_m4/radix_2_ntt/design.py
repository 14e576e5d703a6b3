"""The choices that the generator leaves open, and the loops and functions that they shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import gcd

from ringlab.errors import InputError
from ringlab.kernels.cortex_m4.radix_2_ntt.methods import METHODS

UNROLLED = 1024
"""An `unroll` that leaves no loop."""


@dataclass(frozen=True)
class NttDesign:
    """How the NTT is written. The defaults are the choices of ABCG20."""

    merges: tuple[int, ...]
    """How many layers each pass takes: up to 3, or 4 if the last lies within a word."""
    method: str = "montgomery"
    """How it multiplies by a twiddle factor: "montgomery", "barrett" or "plantard"."""
    base: str = "lazy"
    """How it makes a base product: "lazy" reduces sums, "eager" each term, or "karatsuba"."""
    unroll: int = 1
    """How many groups of 16 coefficients a loop takes at once."""
    fpu: bool = False
    """Whether counters and reused twiddle factors wait in floating-point registers."""
    barrett: bool = True
    """Whether a transform ends by reducing to 0..q, needed or not."""

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"the method is one of {', '.join(METHODS)}, not {self.method}")
        if self.base not in ("lazy", "eager", "karatsuba"):
            raise InputError(f"base products are lazy, eager or karatsuba, not {self.base}")
        if self.method == "plantard" and self.base != "lazy":
            raise InputError("Plantard's constants leave registers for lazy base products only")
        if self.unroll < 1:
            raise InputError(f"a loop takes at least one group at once, not {self.unroll}")

    def loop(self, count: int, body: list[str], copies: int, level: int = 0) -> list[str]:
        """Run the body `count` times, unrolled at most `copies` times. The counter overwrites z."""
        copies = count if copies >= count else gcd(count, max(1, copies))
        body = [f".rept {copies}", *body, ".endr"] if copies > 1 else body
        if copies == count:
            return body
        home = "fpu" if self.fpu else "stack"
        label = level + 1
        start, again = f"{home}_counter {level}, {count // copies}", f"{home}_again {level}"
        return [start, f"{label}:", *body, f"{again}, {label}b"]

    def function(self, name: str, about: str, body: Sequence[str]) -> str:
        if not self.fpu:
            body = ["sub.w sp, sp, #8", *body, "add.w sp, sp, #8"]
        lines = [f"function {name}", *body, f"end_function {name}"]
        return f"/* {about} */\n" + "".join(f"  {line}\n" for line in lines)
