"""The C version of NTRU Prime: which files make it up on a target, and their constants."""

from collections.abc import Sequence

from ringlab.kem import hashes, parts
from ringlab.kem.inversion import inversion_mod3
from ringlab.kem.ntru_prime.common import NtruPrime
from ringlab.kem.ntru_prime.encoding import MixedRadix
from ringlab.kem.scheme import Choice
from ringlab.kem.sorting import sorting
from ringlab.kernels import Kernel
from ringlab.kernels.product_form import ProductFormKernel
from ringlab.rings.ring import Ring
from ringlab.strategies.product_form import ProductForm
from ringlab.targets.cache import native


def _native(*names: str) -> dict[str, str]:
    return native(*(f"kem/ntru-prime/{name}" for name in names))


def _plan(encoding: MixedRadix) -> str:
    return ", ".join(f"{{{', '.join(map(str, run))}}}" for run in encoding.runs()[0])


def _common(scheme: NtruPrime, choice: Choice, **constants: int | str) -> dict[str, str]:
    p, q = scheme.p, scheme.q
    kernel = Kernel.named(scheme.ring, choice.kernel, choice.target, small=True)
    return (
        parts.multiplier(kernel)
        | hashes.sha512(choice.target)
        | sorting(choice.target, p)
        | _native("arithmetic.h", "ring.h", "hash.h", "hash.c")
        | _native("avr/ring.c" if choice.target == "avr" else "portable/ring.c")
        | _native("encode.h", "encode.c", "sample.h", "sample.c")
        | parts.defines(
            "parameters.h",
            P=p,
            Q=q,
            W=scheme.w,
            Q_INVERSE=hex(pow(q, -1, 2**32)),
            R_MOD_Q=-(2**32) % q,
            CT_BYTES=scheme.sizes().ct,
            FULL_BYTES=scheme.full.size,
            ROUNDED_BYTES=scheme.rounded.size,
            ROUNDED_RUNS=_plan(scheme.rounded),
            DIGITS=scheme.rounded.runs()[1],
            **constants,
        )
    )


def _product_mod3(scheme: NtruPrime, target: str) -> dict[str, str]:
    if target == "cortex-m4":
        return _native("cortex-m4/r3mul.c", "cortex-m4/r3mul_base.S")
    if target == "avr":
        kernel = Kernel.named(Ring(3, scheme.ring.modulus), None, target, small=True)
        return _native("avr/r3mul.c") | parts.multiplier(kernel, "mod3mul")
    return _native("portable/r3mul.c")


def streamlined(
    scheme: NtruPrime, choice: Choice, f_bytes: int, weights: Sequence[int] | None
) -> dict[str, str]:
    """With `weights`, f is in product form."""
    target = choice.target
    sparse = {f"W{i}": weight for i, weight in enumerate(weights or (), 1)}
    files = _common(
        scheme, choice, STREAMLINED=1, FULL_RUNS=_plan(scheme.full), F_BYTES=f_bytes, **sparse
    )
    apply = "cortex-m4/invert_apply.S" if target == "cortex-m4" else "portable/invert_apply.c"
    secret = "secret_product_form.c" if weights else "secret_short.c"
    files |= _native("sntrup.c", "secret.h", secret, "invert.c", "jump.h", apply)
    if weights and target == "avr":
        files |= parts.multiplier(
            ProductFormKernel(ProductForm(scheme.ring, weights), target), "sparsemul"
        )
    return files | inversion_mod3(target, scheme.ring.modulus) | _product_mod3(scheme, target)


def lprime(scheme: NtruPrime, choice: Choice, tau: Sequence[int]) -> dict[str, str]:
    constants = {f"TAU{i}": value for i, value in enumerate(tau)}
    files = _common(scheme, choice, STREAMLINED=0, **constants)
    return files | _native("ntrulpr.c") | hashes.aes(choice.target)
