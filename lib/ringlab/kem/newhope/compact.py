"""NewHope-Compact: NewHope with a small q, whose transform stops at 128 remainders.

It follows its designers' C code. The Cortex-M4 code of ABCG20 gives other bytes.
"""

from functools import cached_property
from typing import Any

from ringlab.arithmetic.modular import centre
from ringlab.kem.newhope.newhope import NewHope
from ringlab.kem.rlwe.fields import brv
from ringlab.kem.rlwe.transform import SchemeTransform
from ringlab.rings.ring import Ring


class Compact(NewHope):
    @cached_property
    def transform(self) -> SchemeTransform:
        ring = Ring(self.name)
        if ring.n == 768:
            exponents = [6 * brv(j, 6) + unit for unit in (1, 5) for j in range(64)]
        else:
            exponents = [2 * brv(j, 7) + 1 for j in range(128)]
        return SchemeTransform(ring, [pow(self.root, e, ring.q) for e in exponents], by_degree=True)

    @property
    def degrees(self) -> list[int]:
        d = self.transform.degree
        return [i + d * t for i in range(d) for t in range(128)]

    @property
    def input_degrees(self) -> list[int]:
        return self.degrees

    def public(self, rho: bytes) -> Any:
        """Its designers' code reads each field with a sign, and divides by Montgomery's 2¹⁶."""
        signed = (field - (field >> 15 << 16) for field in self._uniform_fields(rho))
        return self.transform.vector(signed) * pow(2, -16, self.ring.q)

    def _parameters(self) -> dict[str, int | str]:
        factor = int(centre(pow(2, -16, self.ring.q), self.ring.q))
        return super()._parameters() | {"UNIFORM_SIGNED_FACTOR": factor}
