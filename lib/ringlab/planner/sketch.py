"""A chain that has been thought of but not built, and the problem that it is for."""

from dataclasses import dataclass, replace
from functools import cached_property

from ringlab.arithmetic.modular import centre
from ringlab.kernels.backends import AVX2, Backend, backend
from ringlab.planner import model
from ringlab.rings.ring import Ring
from ringlab.strategies.strategy import Strategy
from ringlab.targets.host import has_avx2


@dataclass(frozen=True)
class Sketch:
    """A chain as text, with the cost model's estimates. Nothing has been built from it yet."""

    name: str
    chain: str
    family: str | None
    """The tuned code that it is meant for: a family, or the compiler. None is portable C."""
    kind: str
    """Sketches of one kind differ only in their lengths, and so use memory alike."""
    cycles: float
    """The cost model's estimate. It orders the trials, and is never reported as a measurement."""
    ram: int
    """The bytes that its transformed values take. A call needs more than that."""
    may_unroll: bool = True

    def without_unrolling(self) -> "Sketch":
        """The same chain, with a schedule that makes the compiler's code as short as it can be."""
        if self.family != model.COMPILER or not self.may_unroll:
            return self
        return replace(
            self,
            name=f"{self.name}-u1",
            chain=f"{self.chain}.schedule(unroll=1)",
            kind=f"{self.kind}, not unrolled",
            may_unroll=False,
        )


@dataclass(frozen=True)
class Problem:
    """What is to be planned: a ring and its operands, as a strategy with no steps, and a target."""

    start: Strategy
    target: str

    @property
    def ring(self) -> Ring:
        return self.start.ring

    @cached_property
    def backend(self) -> Backend:
        """The tuned code that would run. A processor without AVX2 has none."""
        offered = backend(self.target)
        return Backend() if offered is AVX2 and not has_avx2() else offered

    def rates(self, word: int) -> list[model.Rates]:
        """The compiler's rates, if the target has the compiler, and then those of portable C."""
        machine, portable = self.backend.machine, model.portable(self.target, word)
        return [model.compiled(machine, word), portable] if machine else [portable]

    @property
    def word(self) -> int:
        """The bits that a residue modulo q takes."""
        q = self.ring.q
        return 16 if q < model.NARROW or (q.bit_count() == 1 and q < 2**16) else 32

    @cached_property
    def low(self) -> dict[int, int]:
        """The ring's relation, as x^n = Σ low[e]·x^e, without its zero terms."""
        q = self.ring.q
        return {e: int(centre(-c, q)) for e, c in enumerate(self.ring.modulus[:-1]) if c}

    @cached_property
    def twist(self) -> int | None:
        """The c of a polynomial modulus x^n − c, or None for any other modulus."""
        return self.low[0] if self.low.keys() == {0} else None

    @cached_property
    def largest(self) -> int:
        """What a lift must hold: the largest coefficient of a sum of plain integer products."""
        return self.start.workload.largest(self.ring)

    @property
    def products(self) -> int:
        """How many products the workload has."""
        return self.start.workload.rows * self.start.workload.columns

    @property
    def transforms(self) -> float:
        """The workload's transforms, in units of the three that a single product takes."""
        return (self.products + self.start.workload.rows + self.start.workload.columns) / 3
