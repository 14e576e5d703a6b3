"""The pieces from which a family puts its C version together."""

from ringlab.kernels import Kernel, catalogue
from ringlab.kernels.product_form import ProductFormKernel
from ringlab.rings.ring import Ring
from ringlab.targets.cache import native


def multiplier(kernel: Kernel | ProductFormKernel, prefix: str = "polymul") -> dict[str, str]:
    """A kernel's files under another name, so that one program can hold several kernels."""
    files = kernel.files

    def moved(name: str) -> str:
        return name.replace("polymul", prefix) if "polymul" in name else f"{prefix}_{name}"

    def renamed(text: str) -> str:
        text = text.replace("polymul", prefix).replace("POLYMUL", prefix.upper())
        for name in files:
            text = text.replace(f'"{name.replace("polymul", prefix)}"', f'"{moved(name)}"')
        return text

    return {moved(name): renamed(text) for name, text in files.items()}


def defines(name: str, **values: int | str) -> dict[str, str]:
    """A header with this file name, of one #define for each value."""
    lines = (f"#define {key} {int(v) if isinstance(v, bool) else v}\n" for key, v in values.items())
    return {name: "".join(lines)}


def common(target: str) -> dict[str, str]:
    """What every KEM's program has: NIST's interface, and its source of random bytes."""
    files = native("kem/kem.h", "kem/tape.c")
    return files | native("kem/memory.c") if target == "cortex-m4" else files


def named(ring: Ring, name: str | None, target: str, small: bool = False) -> Kernel:
    """A named kernel and never a planned one, so that a KEM is the same code on every machine."""
    if name is None:
        name = catalogue.fastest(ring, catalogue.checked_target(target), small).name
    return Kernel.named(ring, name, target, small)
