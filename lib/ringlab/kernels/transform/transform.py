"""The five operations on transmitted values, compiled for a target."""

from collections.abc import Sized
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ringlab import folders
from ringlab.errors import InputError
from ringlab.kernels import catalogue, export, rehearsal
from ringlab.kernels.header import coefficient_type
from ringlab.kernels.provenance import NOT_PROVED, Provenance, licensed, valued
from ringlab.kernels.renaming import checked_prefix, prefixed
from ringlab.kernels.transform import sources, twiddles
from ringlab.kernels.transform.carrier import Carrier, carrier
from ringlab.kernels.transform.definition import BIT_REVERSED, Definition
from ringlab.report import Table, excerpt
from ringlab.rings.operands import one_row
from ringlab.rings.ring import Ring
from ringlab.rings.samples import extreme_operands, random_operands
from ringlab.targets.library import Call, Library

_CALLS = {
    "forward": ("c_hat", "a"),
    "multiply": ("c_hat", "a_hat", "b_hat"),
    "accumulate": ("c_hat", "a_hat", "b_hat"),
    "invert": ("c_hat", "a_hat"),
    "inverse": ("c", "a_hat"),
}


def _call(name: str) -> Call:
    return Call(f"polymul_ntt_{name}", _CALLS[name])


class Transform:
    """A polynomial's remainders modulo the factors x^d − root^e of the ring's modulus.

    `layers` halvings lead to the factors: by default as many as `root` allows, or else as q does.
    `order` is "bit-reversed", "natural" or the list of the exponents e. Every value is multiplied
    by `scale`, and is centred, or with `positive` in 0..q−1.

    A polynomial is given as to a kernel, and values as a list or an array of all n. The methods
    take no batches, and give lists.
    """

    def __init__(
        self,
        ring: Ring | str,
        target: str = "host",
        *,
        root: int | None = None,
        layers: int | None = None,
        order: Any = BIT_REVERSED,
        scale: int | str = 1,
        positive: bool = False,
    ) -> None:
        self.ring, self.target = Ring(ring), catalogue.checked_target(target)
        self._definition = d = Definition.of(self.ring, root, layers, order, scale, positive)
        self.root, self.layers, self.degree = d.root, d.layers, d.degree
        self.exponents: tuple[int, ...] = tuple(d.exponents.tolist())
        self.scale, self.positive = d.scale, d.positive

    @cached_property
    def _carrier(self) -> Carrier:
        sources.check(self._definition)
        found = carrier(self._definition, self.target)
        sources.check_room(self._definition, found, self.target)
        return found

    @property
    def files(self) -> dict[str, str]:
        """The source code, by file name."""
        return sources.files(self._definition, self._carrier)

    @property
    def tuned(self) -> bool:
        """Whether its layers are the target's own tuned stages. The rest is portable C."""
        return self._carrier.source.tuned

    @property
    def twiddles(self) -> str:
        """A C header with its tables, and their derivation."""
        return twiddles.header(self._definition)

    @cached_property
    def _library(self) -> Library:
        return catalogue.TARGETS[self.target](self.files)

    def _buffer(self, name: str, given: Any) -> NDArray[Any]:
        row, d = one_row(self.ring, given, name), self._definition
        if not name.endswith("_hat"):
            return np.pad(row, (0, self._carrier.source.tail)).astype(coefficient_type(self.ring))
        # A polynomial, or a message cut short, would pass for values that end in zeros.
        if not isinstance(given, Sized) or len(given) != self.ring.n:
            found = len(given) if isinstance(given, Sized) else excerpt(given)
            raise InputError(
                f"{name} must be a list or an array of {self.ring.n} values, not {found}"
            )
        return d.written(row).astype(twiddles.value_type(d))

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

    def invert(self, a_hat: Any) -> list[int]:
        """The values of 1/a."""
        if not any(values := self._run("invert", a_hat=a_hat)):
            raise InputError(
                f"these are the values of a polynomial with no inverse in {self.ring!r}"
            )
        return values

    def inverse(self, a_hat: Any) -> list[int]:
        """The centred coefficients of the polynomial that has these values."""
        return self._run("inverse", a_hat=a_hat)

    def measure(self) -> Table:
        """The cycles and the stack of each of the five."""
        [a], [b] = random_operands(self.ring, False, 1)
        given = {"a": a, "c": b, "a_hat": a, "b_hat": b, "c_hat": b}
        buffers = {name: self._buffer(name, x) for name, x in given.items()}
        # One at a time, since the AVR may have no room for all five buffers.
        costs = [
            self._library.observe([call], {name: buffers[name] for name in call.buffers}).costs[0]
            for call in map(_call, _CALLS)
        ]
        rows = (
            {"function": name, "cycles": cost.cycles, "basis": cost.basis, "stack": cost.stack}
            for name, cost in zip(_CALLS, costs, strict=True)
        )
        return Table(
            rows, repr(self), f"{costs[0].machine}; {costs[0].compiler}; {costs[0].flags}."
        )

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

    def _provenance(self, what: str, contract: str) -> Provenance:
        d = self._definition
        options = {"ring": self.ring.name, "target": self.target, "root": d.root}
        options |= {"layers": d.layers, "order": d.order or ",".join(map(str, d.exponents))}
        words = [f"--{what}", *valued(options | {"scale": d.scale}), *["--positive"] * d.positive]
        return Provenance(words, contract, NOT_PROVED)

    def export(
        self, folder: str | PathLike[str], *, force: bool = False, prefix: str | None = None
    ) -> list[Path]:
        """Write sources, twiddles.h, test vectors and a Makefile that builds libpolymul.a.

        They are built and run first, and take a `prefix`, as a kernel's do.
        """
        tests = export.tests(self.target, "portable/check_ntt.c", self._vectors())
        library = export.Export(self.target, self.files, tests, prefix)
        provenance = self._provenance("transform", "the next comment defines the values.")
        return library.write(Path(folder), "ntt.h", provenance, force)

    def export_twiddles(
        self, folder: str | PathLike[str], *, force: bool = False, prefix: str | None = None
    ) -> list[Path]:
        """Write twiddles.h alone, once it has been compiled."""
        files = {"twiddles.h": self.twiddles}
        if prefix is not None:
            files = prefixed(files, checked_prefix(prefix))
        [(name, text)] = files.items()
        rehearsal.header(self.target, name, text)
        provenance = self._provenance("twiddles", "the next comment defines the tables.")
        head = provenance._replace(proof="none is needed, since it holds no code.").text(prefix)
        return folders.write(Path(folder), {name: licensed(name, f"{head}\n{text}")}, force)

    def __repr__(self) -> str:
        d = self._definition
        return (
            f"Transform of {self.ring!r} on {self.target}: {d.layers} layer{'s' * (d.layers > 1)} "
            f"with the root {d.root}, in {d.order or 'the given'} order, "
            f"times {d.scale}, in {d.span}"
        )
