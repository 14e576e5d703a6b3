"""A kernel: a strategy made into code for a target."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from ringlab.arithmetic.modular import Ints
from ringlab.errors import InputError, MissingTool
from ringlab.kernels import catalogue, matrix, readback, stored
from ringlab.kernels.arrays import ArrayPath
from ringlab.kernels.compiled import Compiled
from ringlab.kernels.header import coefficient_type, stride
from ringlab.kernels.portable import portable
from ringlab.kernels.product_form import ProductFormKernel
from ringlab.kernels.provenance import (
    NOT_PROVED,
    Provenance,
    of_workload,
    product_contract,
    proof_status,
    valued,
)
from ringlab.kernels.source import Source
from ringlab.kernels.transform import kernel as from_transform
from ringlab.kernels.transform.definition import Definition
from ringlab.prover import Proof, prove
from ringlab.prover.contracts import of_product
from ringlab.prover.core.contract import Contract
from ringlab.prover.core.specifications import Linear, OfValues, Products
from ringlab.prover.inputs import Inputs
from ringlab.prover.proving import TIME_LIMIT
from ringlab.report import Table
from ringlab.rings import nmod_poly
from ringlab.rings.operands import check_room, multiply_with, operand_rows, sage_row
from ringlab.rings.polynomials import is_sage_polynomial
from ringlab.rings.ring import Ring
from ringlab.rings.samples import random_operands
from ringlab.rings.workload import Workload
from ringlab.strategies import chains, saved
from ringlab.strategies.named.cdg19 import PRODUCT_FORM
from ringlab.strategies.overflow import Overflow
from ringlab.strategies.product_form import ProductForm
from ringlab.strategies.strategy import Strategy
from ringlab.targets.host import Host
from ringlab.targets.measurement import Measurement


class Kernel(Compiled[Strategy]):
    """Compiled code for a strategy, on one of the four targets. It is built at its first use.

        kernel = Kernel(Strategy("kyber768").cooley_tukey(2, layers=7), "cortex-m4")
        kernel([1, 2], [3, 4])[:3]  # [3, 10, 8]

    `kernel(a, b)` takes Sage elements, lists or NumPy arrays, or batches of them as rows, and
    answers in kind. Values are reduced modulo q, and missing high coefficients are zero. Arrays
    come back as int64, or as int16 if both are that narrow; `out=` takes an array of yours.

    Sage's default polynomials modulo q are FLINT's, whose words are copied whole. Other elements,
    such as those of `GF(q^n)` or of `implementation="NTL"`, are converted one coefficient at a
    time, which takes milliseconds.

    Operands outside the strategy's workload are refused. If that has a shape, a is a matrix of
    polynomials, b is a vector of them, and the answer has one for each row. An operand that
    arrives transformed is given as its values, in the place of its coefficients.
    """

    def __init__(self, strategy: Strategy, target: str = "host") -> None:
        if not isinstance(strategy, Strategy):
            raise InputError("a kernel is made from a Strategy; for a ring, use Kernel.named(ring)")
        super().__init__(strategy, target)
        self.workload, self.small, self.name = strategy.workload, strategy.small, "custom"

    @overload
    @classmethod
    def named(  # type: ignore[overload-overlap]
        cls, ring: Ring | str, name: Literal["product-form"], target: str = "host"
    ) -> ProductFormKernel: ...

    @overload
    @classmethod
    def named(
        cls,
        ring: Ring | str,
        name: str | None = None,
        target: str = "host",
        workload: Workload | bool | None = None,
        *,
        small: bool = False,
    ) -> "Kernel": ...

    @classmethod
    def named(
        cls,
        ring: Ring | str,
        name: str | None = None,
        target: str = "host",
        workload: Workload | bool | None = None,
        *,
        small: bool = False,
    ) -> "Kernel | ProductFormKernel":
        """One of ringlab's own kernels: by default the fastest that is valid for the operands.

        Where the ring has none that is tuned for the target, that is the planner's winner, which
        the first use searches for and later ones remember. "planned" asks for it on any ring.
        "product-form" gives a `ProductFormKernel`, whose b is three lists of positions.

        For a matrix, a kernel is valid only if its lifts have room for the sum along a row. If an
        operand arrives transformed, the kernel is called "transform".
        """
        ring, workload = Ring(ring), Workload.of(workload, bool(small))
        if name == PRODUCT_FORM.name and ring in PRODUCT_FORM.weights:
            if not workload.is_plain:
                raise InputError(f"{name} has weights of its own, and takes no range or shape")
            form = ProductForm(ring, PRODUCT_FORM.weights[ring])
            return ProductFormKernel(form, target)
        if workload.transformed and name in (None, from_transform.NAME):
            own = chains.follow(Strategy(ring, workload), from_transform.own_chain(ring))
            kernel = cls(own, target)
            kernel.name = from_transform.NAME
            return kernel
        if name in (None, catalogue.PLANNED) and not workload.transformed:
            if planned := cls._planned(Strategy(ring, workload), target, asked=bool(name)):
                return planned
            name = None
        chosen = catalogue.choose(ring, name, catalogue.checked_target(target), workload)
        kernel = cls(chosen.chain(Strategy(ring, workload)), target)
        kernel.name = chosen.name
        return kernel

    @classmethod
    def _planned(cls, start: Strategy, target: str, asked: bool) -> "Kernel | None":
        """The planner's winner, if it was `asked` for or is the default here."""
        from ringlab import planner  # It makes kernels, so it can only be imported later.

        ring, target = start.ring, catalogue.checked_target(target)
        if not (asked or catalogue.is_planned(ring, target, start.workload)):
            return None
        winner = planner.winner(start, target, asked or ring.n > catalogue.SEARCHED_DEGREE)
        if winner is None:
            return None
        kernel = cls(winner, target)
        kernel.name = catalogue.PLANNED
        return kernel

    @cached_property
    def _source(self) -> Source:
        source = from_transform.source if self.workload.transformed else catalogue.source
        return source(self.strategy, self.target)

    @cached_property
    def _arrays(self) -> ArrayPath | None:
        library = self._library if catalogue.is_timed(self.target) else None
        if not (isinstance(library, Host) and self.workload.is_plain):
            return None
        return ArrayPath(library, self.ring, self.small, self._source.tail)

    def __call__(self, a: Any, b: Any, *, out: NDArray[Any] | None = None) -> Any:
        if out is not None:
            check_room(self.ring, out)
        if type(a) is type(b) is np.ndarray and (path := self._arrays):
            products = path(a, b, out)
            if products is not None:
                return products
        elif out is None and is_sage_polynomial(a) and is_sage_polynomial(b):
            rows = sage_row(self.ring, a, "a"), sage_row(self.ring, b, "b")
            if (path := self._arrays) and (product := path(*rows, None)) is not None:
                return nmod_poly.element(a.parent(), product, self.ring.q)
        return multiply_with(self._multiply, self.ring, self.workload, a, b, out)

    def _padded(self, x: Ints) -> NDArray[Any]:
        """Rows of polymul_t, with the zero tail that the code may ask for."""
        tail = [(0, 0)] * (x.ndim - 1) + [(0, self._source.tail)]
        return np.pad(x.astype(coefficient_type(self.ring)), tail)

    def _multiply(self, a: Ints, b: Ints) -> Ints:
        if self.workload.is_matrix:
            given = matrix.buffers(self._source, self.strategy, a, b)
            c = self._library.run([matrix.CALL], given)["c"].reshape(self.workload.rows, -1)
        else:
            c = self._library.multiply(self._padded(a), self._padded(b))
        return c[:, : self.ring.n].astype(np.int64)

    def _buffers(self, a: Ints, b: Ints) -> dict[str, NDArray[Any]]:
        buffers = {"c": self._padded(0 * a), "a": self._padded(a), "b": self._padded(b)}
        return buffers | {name: np.zeros(1, one) for name, one in self._source.layouts.items()}

    def stages(self, a: Any, b: Any) -> Table:
        """Run one stage at a time, and hold each against the strategy's maps and its bound.

        The table has a row for each stage. It says whether the results agree with the maps on these
        operands, and whether their absolute values stay within the bound that the generator states.
        """
        if self.workload.transformed:
            raise InputError(
                "a kernel whose operand arrives transformed has no stages to read back"
            )
        pairs = zip(*operand_rows(self.ring, self.workload, a, b), strict=True)
        inputs = [self._buffers(*pair) for pair in pairs]
        return readback.read_back(self._library, self._source.stages, inputs, self.ring.n)

    def prove(self, *, time_limit: float = TIME_LIMIT) -> Proof:
        """Prove the compiled binary right for all operands, and find the range of each stage.

        The answer is "open" once so many seconds of processor time have passed.
        """
        ring, workload = self.ring, self.workload

        def run(inputs: Inputs) -> Ints:
            a, b = inputs["a"].T, inputs["b"].T
            if not workload.is_matrix:
                return self._multiply(a, b).T
            pairs = zip(a.reshape(len(a), -1, ring.n), b.reshape(len(b), -1, ring.n), strict=True)
            return np.array([self._multiply(*pair).ravel() for pair in pairs]).T

        return prove(self._library.elf, self._contract, run, time_limit=time_limit)

    @property
    def _contract(self) -> Contract:
        ring, tail = self.ring, self._source.tail
        bits = 8 * coefficient_type(ring).itemsize
        found = of_product(ring, self.workload, bits, ring.n + tail, stride(ring, tail))
        if sides := self.workload.transformed:
            assert isinstance(found.specification, Products)
            inverse = Linear(Definition.of_strategy(self.strategy).inverse_matrix())
            return replace(found, specification=OfValues(found.specification, inverse, sides))
        return found

    def replay(self, overflow: Overflow) -> Table:
        """Run what `bounds(without=…)` found, on portable C with the reduction and without it."""
        if (
            not isinstance(overflow, Overflow)
            or overflow.programs[0].root is not self.strategy.tree
        ):
            raise InputError("replay takes an overflow that this kernel's strategy has found")
        a, b = np.array([overflow.a]), np.array([overflow.b])
        expected, rows = self.ring.multiply(a[0], b[0]), []
        for code, program in zip(("with", "without"), overflow.programs, strict=True):
            source = catalogue.fitted(portable(self.strategy, program), self.ring, self.target)
            other = variant(self, self.name, source)
            got = other._library.multiply(other._padded(a), other._padded(b))[0]
            rows.append(
                {
                    "the reduction": code,
                    f"coefficient {overflow.position}": int(got[overflow.position]),
                    "wrong coefficients": int((got != expected).sum()),
                }
            )
        return Table(rows, f"Portable C on {self.target}, for {overflow.description}")

    def _measured(self) -> Measurement:
        workload = self.workload
        a, b = random_operands(self.ring, workload, workload.rows * workload.columns)
        given = self._buffers(a[0], b[0])
        if workload.has_matrix_function:
            given |= matrix.buffers(self._source, self.strategy, a, b[: workload.columns])
            found = matrix.measure(self._library, workload, given)
        else:
            found = self._library.measure(given)
        found = replace(found, workload="" if workload.is_plain else workload.text)
        return replace(found, kernel=self._name(), ring=self.ring.name, small=self.small)

    def _stored(self) -> Measurement | None:
        if not self.workload.is_plain:
            return None
        return stored.find(self._name(), self.ring, self.target, self.small)

    def _provenance(self, prefix: str, proof_time: float) -> tuple[Provenance, dict[str, str]]:
        proof = NOT_PROVED
        with suppress(MissingTool):
            compiler = catalogue.TARGETS[self.target].compiler.version()
            if proof_time:
                proof = proof_status(self.prove(time_limit=proof_time), compiler)
        found = Provenance([], product_contract(self.ring, self.workload), proof)
        name, files = self.name, {}
        # A plan may differ from one machine to the next, so it goes along as a file too.
        if name in ("custom", catalogue.PLANNED):
            name = f"{prefix}.strategy"
            try:
                files[name] = saved.text(self.strategy)
            except InputError:
                return found, {}
        options = valued({"ring": self.ring.name, "kernel": name, "target": self.target})
        return found._replace(options=options + of_workload(self.workload)), files

    def _name(self) -> str:
        """Its name, also where the reader has rebuilt a named chain step by step."""
        if self.name != "custom":
            return self.name
        return catalogue.identify(self.strategy) or self.name

    def __repr__(self) -> str:
        kind = "tuned" if self.tuned else "portable C"
        operands, why = self.workload.description, self.why_portable
        head = f"Kernel {self._name()} for {self.ring!r}{operands}, on {self.target} ({kind})"
        return f"{head}\nIt is not tuned, because {why}." if why else head


def variant(kernel: Kernel, name: str, source: Source) -> Kernel:
    """The same strategy and target with other code, to compare a design choice or plant a bug."""
    other = Kernel(kernel.strategy, kernel.target)
    other.name, other._source = name, source
    return other
