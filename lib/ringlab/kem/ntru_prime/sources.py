"""The C version of NTRU Prime: which files make it up on a target, and their constants."""

import re
from collections.abc import Sequence

from ringlab.kem import parts
from ringlab.kem.aes import aes
from ringlab.kem.inversion import inversion_mod3
from ringlab.kem.ntru_prime.common import NtruPrime
from ringlab.kem.ntru_prime.encoding import MixedRadixEncoding
from ringlab.kem.scheme import Choice
from ringlab.kem.sha512 import sha512
from ringlab.kem.sorting import sorting
from ringlab.kernels import Kernel
from ringlab.kernels.product_form import ProductFormKernel
from ringlab.rings.ring import Ring
from ringlab.strategies.product_form import ProductForm
from ringlab.targets.cache import native

_PORTABLE = "portable/invert_apply.c", "portable/r3mul.c"
_INNER = {
    "cortex-m4": ("cortex-m4/invert_apply.S", "cortex-m4/r3mul.c", "cortex-m4/r3mul_base.S"),
    "avr": ("portable/invert_apply.c", "avr/invert_dot.S", "avr/r3mul.c"),
}
"""The inner loop of the inversion modulo q, and the product in R/3."""
_RING = {"avr": "avr/ring.c"}


def _native(*names: str) -> dict[str, str]:
    return native(*(f"kem/ntru-prime/{name}" for name in names))


def _runs_in_c(encoding: MixedRadixEncoding) -> str:
    return ", ".join(f"{{{', '.join(map(str, run))}}}" for run in encoding.runs()[0])


def _common(
    scheme: NtruPrime, choice: Choice, others: dict[str, str], **constants: int | str
) -> dict[str, str]:
    """The files that both schemes need. `others` are those of any further kernels."""
    p, q, target = scheme.p, scheme.q, choice.target
    kernels = parts.multiplier(parts.named(scheme.ring, choice.kernel, target, small=True)) | others
    length = max(map(int, re.findall(r"#define \w+MUL_LEN (\d+)", "".join(kernels.values()))))
    return (
        kernels
        | sha512(target)
        | sorting(target, p)
        | _native("arithmetic.h", "ring.h", _RING.get(target, "portable/ring.c"))
        | _native("hash.h", "hash.c", "encode.h", "encode.c", "sample.h", "sample.c")
        | parts.defines(
            "parameters.h",
            P=p,
            Q=q,
            W=scheme.w,
            LENGTH=-(-length // 16) * 16,
            Q_INVERSE=hex(pow(q, -1, 2**32)),
            R_MOD_Q=-(2**32) % q,
            CT_BYTES=scheme.sizes().ct,
            FULL_BYTES=scheme.full.size,
            ROUNDED_BYTES=scheme.rounded.size,
            ROUNDED_RUNS=_runs_in_c(scheme.rounded),
            DIGITS=scheme.rounded.runs()[1],
            **constants,
        )
    )


def _avr_kernels(ring: Ring, weights: Sequence[int]) -> dict[str, str]:
    """As in CDG19, R/3 and a product form have kernels of their own."""
    files = parts.multiplier(Kernel.named(Ring(3, ring.modulus), None, "avr", True), "mod3mul")
    if weights:
        files |= parts.multiplier(ProductFormKernel(ProductForm(ring, weights), "avr"), "sparsemul")
    return files


_FURTHER_KERNELS = {"avr": _avr_kernels}


def streamlined(
    scheme: NtruPrime, choice: Choice, f_bytes: int, weights: Sequence[int]
) -> dict[str, str]:
    """The files of Streamlined NTRU Prime. If `weights` are given, f is in product form."""
    target = choice.target
    others = _FURTHER_KERNELS[target](scheme.ring, weights) if target in _FURTHER_KERNELS else {}
    constants = {"FULL_RUNS": _runs_in_c(scheme.full), "F_BYTES": str(f_bytes)}
    constants |= {f"W{i}": str(weight) for i, weight in enumerate(weights, 1)}
    return (
        _common(scheme, choice, others, STREAMLINED=1, **constants)
        | _native("sntrup.c", "invert.c", "jump.h", *_INNER.get(target, _PORTABLE))
        | _native("secret.h", "secret_product_form.c" if weights else "secret_short.c")
        | inversion_mod3(target, scheme.ring.modulus)
    )


def lprime(scheme: NtruPrime, choice: Choice, tau: Sequence[int]) -> dict[str, str]:
    constants = {f"TAU{i}": value for i, value in enumerate(tau)}
    files = _common(scheme, choice, {}, STREAMLINED=0, **constants)
    return files | _native("ntrulpr.c") | aes(choice.target)
