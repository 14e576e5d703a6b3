"""A transform's files: the compiler's routines, and native/portable/ntt.c, which calls them."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.arithmetic.reductions import Montgomery
from ringlab.compiler.machines.c_tables import table
from ringlab.compiler.standalone.layers import GIVEN, RESULT
from ringlab.errors import NotApplicable
from ringlab.kernels import catalogue
from ringlab.kernels.backends import backend
from ringlab.kernels.dispatch import IF_AVX2, as_fallback, for_avx2
from ringlab.kernels.transform import header
from ringlab.kernels.transform.definition import Definition
from ringlab.kernels.transform.portable_layers import PortableLayers, portable_layers
from ringlab.kernels.transform.tuning import Interface, TunedCalls, tuned
from ringlab.targets.cache import native

_LAYERS, _PRODUCTS = ("forward", "inverse"), ("multiply", "accumulate", "dot")
_GUARDED = f"""\
{IF_AVX2}
#define IF_TUNED(calls) (__builtin_cpu_supports("avx2") && (calls, 1))
#else
#define IF_TUNED(calls) 0
#endif"""


def _check(definition: Definition) -> None:
    """Refuse base products that ntt.c cannot sum or invert."""
    q, d = definition.ring.q, definition.degree
    if d >= q:
        raise NotApplicable(
            f"base inversion divides by 1 to {d}, the degree left, so q must be more"
        )
    if d * q >= 2**31:
        raise NotApplicable(f"base products need q times their degree below 2³¹, not {q}·{d}")


def _wrapper(name: str, body: TunedCalls | None) -> str:
    """A function that makes the tuned calls and returns 1, or returns 0 if there are none."""
    names = (RESULT, GIVEN) if name in _LAYERS else ("c", "a", "b")
    head = f"static inline int tuned_{name}(void *{', const void *'.join(names)}) {{"
    lines = [f"  {', '.join(f'(void){one}' for one in names)};"]
    if body is None:
        return "\n".join([head, *lines, "  return 0;", "}"])
    declared = [
        f"void {one.symbol}(void *{', const void *' * (len(buffers) - 1)});"
        for one, buffers in body.calls
    ]
    for one in body.scratch:
        lines += [f"  ALIGNED int{one.bits}_t {one.name}[{one.size}];", f"  (void){one.name};"]
    calls = ",\n                   ".join(f"{x.symbol}({', '.join(y)})" for x, y in body.calls)
    return "\n".join([*declared, head, *lines, f"  return IF_TUNED(({calls}));", "}"])


class TransformSources:
    """All that is generated for one transform on one target."""

    def __init__(self, definition: Definition, interface: Interface, target: str) -> None:
        _check(definition)
        self.definition, self.interface, self.target = definition, interface, target
        self._backend = backend(target)
        self.tuned = tuned(definition, interface, self._backend.machine)
        self.ranges = header.ranges(definition, interface, self.tuned)
        self.has_tuned_layers = self.tuned.bodies.keys() >= {*_LAYERS}

    @cached_property
    def _portable(self) -> PortableLayers | None:
        """The layers in portable C, unless every processor of the target runs tuned ones."""
        if self.has_tuned_layers and not self._backend.guarded:
            return None
        d, found = self.definition, portable_layers(self.definition)
        # Values may be wider than coefficients, and inversion keeps two words for each factor.
        stack = max(found.source.stack, 2 * len(d.exponents) * self._word_bits // 8)
        wider = d.value_bits // d.coefficient_bits
        polynomials = (1 + 2 * self.interface.terms) * wider
        source = replace(found.source, stack=stack)
        return found._replace(source=catalogue.fitted(source, d.ring, self.target, polynomials))

    @property
    def _word_bits(self) -> int:
        d = self.definition
        return 16 if d.degree * d.ring.q < 2**15 else 32

    def _constants(self) -> str:
        """The text of ntt_constants.h, which has the word type, factors and tables of ntt.c."""
        d, bits = self.definition, self._word_bits
        q, montgomery = d.ring.q, Montgomery(d.ring.q, bits)
        r = montgomery.R % q
        factors = {
            "ONE": 1,
            "PRODUCT": r * pow(d.scale, -1, q),
            "RECIPROCAL": (d.scale * pow(r, -1, q)) ** 2,
        }
        if self._portable:
            factors |= {"FORWARD": self._portable.forward, "INVERSE": self._portable.inverse}

        def stored(name: str, entries: Ints) -> str:
            return table("word", name, centre(entries % q * r, q), "static const IN_FLASH")

        steps = [0] + [(k - d.degree) * pow(k, -1, q) for k in range(1, d.degree)]
        lines = [
            f"/* Generated for ntt.c, which explains each. Factors are stored times 2^{bits}. */",
            f"typedef int{bits}_t word;\ntypedef int{2 * bits}_t wide;",
            f"#define REDUCE(a) montgomery{bits}(a, POLYMUL_Q, {montgomery.inverse})",
            *(f"#define {name} ({montgomery.form(factor)})" for name, factor in factors.items()),
            stored("roots", d.powers(d.exponents)),
            stored("steps", np.array(steps)),
        ]
        if (d.leaves != np.arange(len(d.leaves))).any():
            lines += [
                "#define REORDERED",
                table("uint16_t", "leaves", d.leaves, "static const IN_FLASH"),
            ]
        return "\n".join([*lines, ""])

    def _calls(self) -> str:
        """The text of ntt_tuned.h, through which ntt.c reaches the compiler's routines."""
        guard = _GUARDED if self._backend.guarded else "#define IF_TUNED(calls) (calls, 1)"
        wrappers = (_wrapper(name, self.tuned.bodies.get(name)) for name in _LAYERS + _PRODUCTS)
        head = "/* Generated for ntt.c: the tuned code of each function, where it has any. */"
        return "\n\n".join([head, guard, *wrappers]) + "\n"

    @cached_property
    def files(self) -> dict[str, str]:
        files = native("portable/ntt.c", "portable/aligned.h", "portable/reductions.h") | {
            "ntt.h": header.text(self.definition, self.interface, self.tuned),
            "ntt_constants.h": self._constants(),
            "ntt_tuned.h": self._calls(),
        }
        if routines := self.tuned.routines:
            own = type(routines[0]).files(routines)
            files |= for_avx2(own) if self._backend.guarded else own
        if self._portable:
            fallback = as_fallback(self._portable.source.files)
            assert all(files.get(name, text) == text for name, text in fallback.items())
            files |= fallback
        return files
