"""The pieces from which a family puts its C version together."""

from ringlab.kernels import Kernel, catalogue
from ringlab.kernels.product_form import ProductFormKernel
from ringlab.kernels.renaming import prefixed
from ringlab.rings.ring import Ring
from ringlab.targets.cache import native

_RUNTIME = {"cortex-m4": ["kem/memory.c"]}


def multiplier(kernel: Kernel | ProductFormKernel, prefix: str = "polymul") -> dict[str, str]:
    """A kernel's files under another name, so that one program can hold several kernels."""
    return prefixed(kernel.files, prefix)


def defines(name: str, **values: int | str) -> dict[str, str]:
    """A header with this file name, of one #define for each value."""
    lines = (f"#define {key} {int(v) if isinstance(v, bool) else v}\n" for key, v in values.items())
    return {name: "".join(lines)}


def common(target: str) -> dict[str, str]:
    """What every KEM's program has: NIST's interface, and its source of random bytes."""
    return native("kem/kem.h", "kem/tape.c", *_RUNTIME.get(target, []))


def named(ring: Ring, name: str | None, target: str, small: bool = False) -> Kernel:
    """The kernel of this name, or else the fastest named one.

    The planner is never asked, so that a KEM is the same code on every machine.
    """
    if name is None:
        name = catalogue.fastest(ring, catalogue.checked_target(target), small).name
    return Kernel.named(ring, name, target, small)
