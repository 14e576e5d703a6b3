"""The operations on transmitted values, compiled for a target."""

from collections.abc import Collection, Sized
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ringlab import folders
from ringlab.arithmetic.modular import Ints, integer
from ringlab.errors import InputError, MissingTool
from ringlab.kernels import catalogue, export, trial_build
from ringlab.kernels.header import coefficient_type
from ringlab.kernels.provenance import (
    NOT_PROVED,
    Provenance,
    checked_proof_time,
    licensed,
    status_of_functions,
    valued,
)
from ringlab.kernels.renaming import checked_prefix, prefixed
from ringlab.kernels.transform import twiddles
from ringlab.kernels.transform.contracts import contracts
from ringlab.kernels.transform.definition import BIT_REVERSED, Definition
from ringlab.kernels.transform.sources import TransformSources
from ringlab.kernels.transform.tuning import Interface
from ringlab.prover import Proof, prove
from ringlab.prover.core.contract import Contract
from ringlab.prover.inputs import Inputs
from ringlab.prover.proving import TIME_LIMIT
from ringlab.report import Table, excerpt
from ringlab.rings.operands import one_row
from ringlab.rings.ring import Ring
from ringlab.rings.samples import extreme_operands, random_operands
from ringlab.rings.workload import MOST_ROWS
from ringlab.targets.library import Call, Library
from ringlab.targets.measurement import Measurement

_CALLS = {
    "forward": ("c_hat", "a"),
    "multiply": ("c_hat", "a_hat", "b_hat"),
    "accumulate": ("c_hat", "a_hat", "b_hat"),
    "dot": ("c_hat", "row", "column"),
    "invert": ("c_hat", "a_hat"),
    "inverse": ("c", "a_hat"),
}


def _call(name: str) -> Call:
    return Call(f"polymul_ntt_{name}", _CALLS[name])


class Transform:
    """A polynomial's remainders modulo the factors x^d − root^e of the polynomial modulus.

    These are its *values*, for a scheme that stores or transmits them.

        ntt = Transform("ml-kem-768")
        a_hat, b_hat = ntt.forward([1, 2]), ntt.forward([3, 4])
        ntt.inverse(ntt.multiply(a_hat, b_hat))[:3]  # [3, 10, 8]

    `layers` lead to the factors. It is their number or the list of their radices, 2 or 3. By
    default there are as many as `root` allows, with radix 3 as early as possible, or else as many
    halvings as q allows. A standard's ring has the standard's root, and any other has a power of
    the least generator.

    `order` is "bit-reversed", "natural" or the list of the exponents e. Every value is multiplied
    by `scale`, and is centred, or with `positive` in 0..q − 1. With `lazy`, results are only
    congruent to those, within the `ranges`. `dot` sums `terms` products, at most 64.

    A polynomial is given as to a kernel, and values as a list or an array of all n. The methods
    reduce what they are given, take no batches, and give lists.
    """

    def __init__(
        self,
        ring: Ring | str,
        target: str = "host",
        *,
        root: int | None = None,
        layers: Any = None,
        order: Any = BIT_REVERSED,
        scale: int | str = 1,
        positive: bool = False,
        lazy: bool = False,
        terms: int = 1,
    ) -> None:
        self.ring, self.target = Ring(ring), catalogue.checked_target(target)
        self._definition = d = Definition.of(self.ring, root, layers, order, scale, positive)
        self.root, self.layers, self.degree = d.root, d.layers, d.degree
        self.exponents: tuple[int, ...] = tuple(d.exponents.tolist())
        self.scale, self.positive = d.scale, d.positive
        self.radices, self.lazy = d.radices, bool(lazy)
        self.terms = integer(terms, "the number of terms", least=1)
        if self.terms > MOST_ROWS:
            raise InputError(f"a sum has at most {MOST_ROWS} terms, not {self.terms}")

    @cached_property
    def _sources(self) -> TransformSources:
        return TransformSources(
            self._definition, Interface(self.lazy, self.lazy, self.terms), self.target
        )

    @property
    def files(self) -> dict[str, str]:
        """The source code, by file name."""
        return self._sources.files | {"twiddles.h": self.twiddles}

    @property
    def tuned(self) -> bool:
        """Whether its layers are the compiler's code for the target, and not portable C.

        They are not on the AVR, or if the ring is too small to fill vectors. Inversion is always
        portable C, and so is the extra pass for an order other than the layers' own. On Neon and
        AVX2, so are base products whose degree is no power of two.
        """
        return self._sources.has_tuned_layers

    @property
    def ranges(self) -> Table:
        """What ntt.h states of each function's operands and result, and what `prove` checks."""
        pairs = self._sources.ranges.items()
        return Table({"function": name, **own._asdict()} for name, own in pairs)

    @property
    def twiddles(self) -> str:
        """A C header with its tables, and their derivation.

        For ML-KEM, the table of twiddle factors begins 1, 1729, 2580, 3289 with `positive`, and
        −1044, −758, −359, −1517 with the scale 2^16.
        """
        return twiddles.header(self._definition)

    @cached_property
    def _library(self) -> Library:
        return catalogue.TARGETS[self.target](self.files)

    def _buffer(self, name: str, given: Any) -> NDArray[Any]:
        if name in ("row", "column"):
            if not isinstance(given, Sized) or len(given) != self.terms:
                raise InputError(f"the {name} must be a list of {self.terms} lists of values")
            return np.concatenate([self._buffer(f"{name}_hat", x) for x in given])  # type: ignore[attr-defined]
        row, d = one_row(self.ring, given, name), self._definition
        if not name.endswith("_hat"):
            return row.astype(coefficient_type(self.ring))
        # A polynomial, or a message cut short, would pass for values that end in zeros.
        if not isinstance(given, Sized) or len(given) != self.ring.n:
            found = len(given) if isinstance(given, Sized) else excerpt(given)
            raise InputError(
                f"{name} must be a list or an array of {self.ring.n} values, not {found}"
            )
        return d.written(row).astype(f"int{d.value_bits}")

    def _run(self, operation: str, **given: Any) -> list[int]:
        call, zeros = _call(operation), np.zeros(self.ring.n, np.int64)
        buffers = {name: self._buffer(name, given.get(name, zeros)) for name in call.buffers}
        result = self._library.run([call], buffers)[call.buffers[0]]
        return list(map(int, result[: self.ring.n]))

    def forward(self, a: Any) -> list[int]:
        """The values of a polynomial."""
        return self._run("forward", a=a)

    def multiply(self, a_hat: Any, b_hat: Any) -> list[int]:
        """The values of a·b."""
        return self._run("multiply", a_hat=a_hat, b_hat=b_hat)

    def accumulate(self, c_hat: Any, a_hat: Any, b_hat: Any) -> list[int]:
        """The values of c + a·b."""
        return self._run("accumulate", c_hat=c_hat, a_hat=a_hat, b_hat=b_hat)

    def dot(self, row: Any, column: Any) -> list[int]:
        """The values of a₁b₁ + a₂b₂ + …, from the values of `terms` polynomials on each side."""
        if self.terms == 1:
            raise InputError("dot sums as many products as Transform(…, terms=k) has asked for")
        return self._run("dot", row=row, column=column)

    def invert(self, a_hat: Any) -> list[int]:
        """The values of 1/a."""
        values = self._run("invert", a_hat=a_hat)
        if not any(values):
            raise InputError(
                f"these are the values of a polynomial with no inverse in {self.ring!r}"
            )
        return values

    def inverse(self, a_hat: Any) -> list[int]:
        """The polynomial that has these values. Its coefficients are centred, unless it is lazy."""
        return self._run("inverse", a_hat=a_hat)

    def measurement(self, function: str) -> Measurement:
        """All the figures of one function. A transform works in place, if its types allow that."""
        [a], [b] = random_operands(self.ring, False, 1)
        given = {"a": a, "c": b, "a_hat": a, "b_hat": b, "c_hat": b}
        given |= {"row": [a] * self.terms, "column": [b] * self.terms}
        call = _call(self._known(function, self._functions))
        d = self._definition
        if function in ("forward", "inverse") and d.coefficient_bits == d.value_bits:
            call = call._replace(buffers=[call.buffers[1]] * 2)
        buffers = {name: self._buffer(name, given[name]) for name in call.buffers}
        [found] = self._library.observe([call], buffers).costs
        name = "transform, lazy" if self.lazy else "transform"
        return replace(found, kernel=name, ring=self.ring.name)

    def measure(self) -> Table:
        """The cycles and the stack of each function."""
        costs = {name: self.measurement(name) for name in self._functions}
        rows = (
            {"function": name, "cycles": cost.cycles, "basis": cost.basis, "stack": cost.stack}
            for name, cost in costs.items()
        )
        first = costs["forward"]
        return Table(rows, repr(self), f"{first.machine}; {first.compiler}; {first.flags}.")

    @property
    def _functions(self) -> list[str]:
        return [name for name in _CALLS if name != "dot" or self.terms > 1]

    @staticmethod
    def _known(function: str, among: Collection[str]) -> str:
        if not isinstance(function, str) or function not in among:
            raise InputError(f"the function is one of {', '.join(among)}, not {excerpt(function)}")
        return function

    def _on_inputs(self, contract: Contract, inputs: Inputs) -> Ints:
        """The real binary's results, for operands that stand in columns."""
        call, results = Call(contract.symbol, list(map(str, contract.arguments))), []
        for k in range(inputs["a"].shape[1]):
            buffers = {}
            for name, one in contract.buffers.items():
                entries = inputs[name][:, k] if one.holds else np.zeros(contract.n)
                buffers[name] = entries.astype(f"int{one.bits}")
            results.append(self._library.run([call], buffers)[contract.output])
        return np.array(results, np.int64).T

    def prove(self, *functions: str, time_limit: float = TIME_LIMIT) -> dict[str, Proof]:
        """Prove these functions from the binary, for all operands within their `ranges`.

        By default they are all but `invert`. The two transforms are proved in place too. Each
        proof may take so many seconds.
        """
        stated = self._sources.ranges
        names = [self._known(name, stated) for name in functions or stated]
        proofs = {}
        for one in contracts(self._sources, names):
            label = one.symbol.removeprefix("polymul_ntt_")
            if one.output == "a":
                label += ", in place"
            run = partial(self._on_inputs, one)
            proofs[label] = prove(self._library.elf, one, run, time_limit=time_limit, widen=False)
        return proofs

    def _vectors(self) -> str:
        samples = random_operands(self.ring, False, 1), extreme_operands(self.ring, False)
        a, b = (np.vstack([x[:1], y[:1]]) for x, y in zip(*samples, strict=True))
        c = np.array(list(map(self.ring.multiply, a, b)))
        values = self._definition.values
        hats = {
            f"{n}_hat": np.array(list(map(values, x)))
            for n, x in zip("abc", (a, b, c), strict=True)
        }
        head = (
            "A random and an extreme a and b, and the values of a, b and a * b by the definition."
        )
        return export.vectors(head, {"a": a} | hats, self.target, "polymul_value_t")

    def _provenance(self, what: str, contract: str, proof: str) -> Provenance:
        d = self._definition
        layers = str(d.layers)
        if 3 in d.radices:
            # A lone radix gets a comma, or it would be read as a number of layers.
            layers = "3," if d.layers == 1 else ",".join(map(str, d.radices))
        options = {"ring": self.ring.name, "target": self.target, "root": d.root}
        options |= {"layers": layers, "order": d.order or ",".join(map(str, d.exponents))}
        options |= {"scale": d.scale, "terms": self.terms if self.terms > 1 else None}
        flags = [f"--{name}" for name, on in (("positive", d.positive), ("lazy", self.lazy)) if on]
        return Provenance([f"--{what}", *valued(options), *flags], contract, proof)

    def export(
        self,
        folder: str | PathLike[str],
        *,
        force: bool = False,
        prefix: str | None = None,
        proof_time: float = TIME_LIMIT,
    ) -> list[Path]:
        """Write sources, twiddles.h, test vectors and a Makefile that builds libpolymul.a.

        They are built, run and proved first, and take a `prefix`, as a kernel's do.
        """
        proof_time, proof = checked_proof_time(proof_time), NOT_PROVED
        folders.prepare(Path(folder), [], force, make=False)
        tests = export.tests(self.target, "portable/check_ntt.c", self._vectors())
        library = export.Export(self.target, self.files, tests, prefix)
        with suppress(MissingTool):
            if proof_time:
                compiler = catalogue.TARGETS[self.target].compiler.version()
                proof = status_of_functions(self.prove(time_limit=proof_time), compiler)
        contract = "the next comment defines the values, and each function states its ranges."
        provenance = self._provenance("transform", contract, proof)
        return library.write(Path(folder), "ntt.h", provenance, force)

    def export_twiddles(
        self, folder: str | PathLike[str], *, force: bool = False, prefix: str | None = None
    ) -> list[Path]:
        """Write twiddles.h alone, once it has been compiled."""
        files = {"twiddles.h": self.twiddles}
        if prefix is not None:
            files = prefixed(files, checked_prefix(prefix))
        [(name, text)] = files.items()
        trial_build.header(self.target, name, text)
        proof = "none is needed, since it holds no code."
        provenance = self._provenance("twiddles", "the next comment defines the tables.", proof)
        head = provenance.text(prefix)
        return folders.write(Path(folder), {name: licensed(name, f"{head}\n{text}")}, force)

    def __repr__(self) -> str:
        d = self._definition
        layers = "1 layer" if d.layers == 1 else f"{d.layers} layers"
        return (
            f"Transform of {self.ring!r} on {self.target}: {layers} "
            f"with the root {d.root}, in {d.order or 'the given'} order, "
            f"times {d.scale}, {'lazily reduced' if self.lazy else f'in {d.span}'}"
        )
