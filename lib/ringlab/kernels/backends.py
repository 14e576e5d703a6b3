"""The code that each target has: the compiler's, and that of special generators."""

import platform
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.machines.avx2 import Avx2
from ringlab.compiler.machines.cortex_m4 import CortexM4
from ringlab.compiler.machines.neon import Neon
from ringlab.errors import NotApplicable
from ringlab.kernels import avr, cortex_m4, families, vector
from ringlab.kernels.dispatch import with_fallback
from ringlab.kernels.families import Family
from ringlab.kernels.generated import generated
from ringlab.kernels.source import Source
from ringlab.kernels.tuning import Tuning
from ringlab.rings.ring import Ring
from ringlab.strategies.strategy import Strategy


class Backend(NamedTuple):
    """The sources of tuned code for one target. A target that has none runs portable C."""

    machine: type[Routine] | None = None
    """The compiler's instruction set."""
    tunings: Sequence[Tuning] = ()
    """Special code for named chains."""
    families: Mapping[str, Family] = {}
    """Special code that also serves other rings, sizes, roots and points."""
    fitted: Callable[[Source, Ring, int], Source] | None = None
    """Adapts any source to the target, given how many polynomials a call has in memory."""
    guarded: Callable[[Strategy, Source], Source] | None = None
    """Adds a fallback to the compiler's code, if not every processor of the target can run it."""
    measured_on: str | None = None
    """The target whose stored figures rank its kernels, if that is another one."""

    def by_family(self, strategy: Strategy) -> Source | None:
        """The source from the first family that takes this strategy, if there is one."""
        for family in self.families.values():
            with suppress(NotApplicable):
                return family(strategy)
        return None

    def by_compiler(self, strategy: Strategy) -> Source:
        """The compiler's source for this strategy. `NotApplicable` says why if there is none."""
        if self.machine is None:
            raise NotApplicable("the compiler does not know this target's instruction set")
        if self.guarded:
            # The size of a transformed value is not known yet, so no function can take a row.
            return self.guarded(strategy, generated(strategy, self.machine))
        return generated(strategy, self.machine, strategy.workload.columns)


NEON = Backend(Neon, vector.NEON, families.NEON, measured_on="cortex-a72")
AVX2 = Backend(Avx2, families=families.AVX2, guarded=with_fallback)

BACKENDS = {
    "host": NEON if platform.machine().lower() in ("aarch64", "arm64") else AVX2,
    "cortex-m4": Backend(CortexM4, cortex_m4.TUNINGS, families.CORTEX_M4),
    "cortex-a72": NEON,
    "avr": Backend(None, avr.TUNINGS, families.AVR, avr.fitted),
}


def backend(target: str) -> Backend:
    return BACKENDS.get(target, Backend())
