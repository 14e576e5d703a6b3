"""What is promised of the operands, and how many products are summed."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints, centre, integer
from ringlab.errors import InputError
from ringlab.report import excerpt
from ringlab.rings.ring import Ring

MOST_ROWS = 64
"""The most rows of a matrix, and also the most columns."""

_NUMBER = r"\s*([-+]?[0-9]{1,30})\s*"
_FIELDS = "a", "a_weight", "b", "b_weight", "shape", "transformed", "reused"


@dataclass(frozen=True)
class Promise:
    """One operand: its coefficients lie in `span` modulo q, and at most `weight` are not zero."""

    span: tuple[int, int] | None = None
    weight: int | None = None

    @property
    def ternary(self) -> bool:
        return self.span is not None and max(map(abs, self.span)) <= 1

    def ends(self, q: int) -> tuple[int, int]:
        """The least and the greatest coefficient. A span wider than q gives −q/2 and q/2."""
        if self.span is None or self.span[1] - self.span[0] >= q:
            return -(q // 2), q // 2
        return self.span

    def magnitude(self, q: int) -> int:
        """A bound on the absolute value of a centred coefficient."""
        return min(q // 2, max(map(abs, self.ends(q))))

    def terms(self, n: int) -> int:
        """How many of n coefficients can be other than zero."""
        return n if self.weight is None else min(n, self.weight)

    def broken(self, q: int, rows: Ints) -> Any:
        """Which of these rows of residues break the promise."""
        low, high = self.ends(q)
        broken = np.zeros(len(rows), bool)
        if self.span:
            broken |= ((rows - low) % q > high - low).any(axis=1)
        if self.weight:
            broken |= np.count_nonzero(rows, axis=1) > self.weight
        return broken

    def breach(self, q: int, row: Ints) -> tuple[int, str]:
        """The first position at which this row breaks the promise, and the promise in words."""
        low, high = self.ends(q)
        outside = np.flatnonzero((row - low) % q > high - low)
        if len(outside):
            return int(outside[0]), f"coefficients in {low}..{high} modulo {q}"
        present = np.flatnonzero(row)
        found = f"{len(present)} coefficients are not zero"
        return int(present[self.weight]), f"a weight of at most {self.weight}, and {found}"

    def __str__(self) -> str:
        words = ["in {}..{}".format(*self.span)] if self.span else []
        if self.weight is not None:
            words.append(f"of weight at most {self.weight}")
        return " ".join(words)


def _pair(value: Any, separator: str, what: str, example: str) -> tuple[int, int]:
    found = isinstance(value, str) and re.fullmatch(_NUMBER + separator + _NUMBER, value)
    if found:
        return int(found[1]), int(found[2])
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise InputError(f"{what} is written as {example}, not {excerpt(value)}")
    return integer(value[0], what), integer(value[1], what)


def _span(value: Any, side: str) -> tuple[int, int] | None:
    what = f"the range of {side}"
    if value is None:
        return None
    if isinstance(value, str):
        value = value.replace("−", "-")
        if one_number := re.fullmatch(f"±?{_NUMBER}", value):
            value = int(one_number[1])
    if hasattr(value, "__index__"):
        bound = integer(value, what, least=1)
        return -bound, bound
    low, high = _pair(value, r"\.\.", what, "-2..2 or (-2, 2), or as 2 for the same")
    if low >= high:
        raise InputError(f"{what} must run from a lower to a higher value, not {low}..{high}")
    if not low <= 0 <= high:
        raise InputError(f"{what} must hold 0, as missing coefficients do; {low}..{high} does not")
    return low, high


def _weight(value: Any, side: str) -> int | None:
    if isinstance(value, str) and re.fullmatch(_NUMBER, value):
        value = int(value)
    return None if value is None else integer(value, f"the weight of {side}", least=1)


def _sides(value: Any, what: str, choices: tuple[str, ...]) -> str:
    if value is None:
        return ""
    sides = "".join(sorted(re.sub(r"[\s,]", "", value.lower()))) if isinstance(value, str) else None
    if sides not in choices:
        raise InputError(f"{what} names an operand: {' or '.join(choices)}, not {excerpt(value)}")
    return str(sides)


@dataclass(frozen=True, init=False)
class Workload:
    """The operands that a strategy must serve, and the shape in which it multiplies them.

    >>> Workload(a=2, b=1, b_weight=39, shape=(2, 4)).text
    'a=-2..2 b=-1..1 b_weight=39 shape=2x4'

    `a` and `b` are ranges modulo q, which must hold 0: 2, (-2, 2) and "-2..2" are the same. A
    weight is the most coefficients that are not zero. With `shape=(rows, columns)`, a is a matrix
    of polynomials and b a vector, and the products of a row are summed before the inverse
    transform.

    `transformed` is "a", "b" or "ab" for operands that arrive as their values under the strategy's
    transform, as ML-DSA's matrix does. `reused` is "a" or "b" for one that serves so many calls
    that its transform is made beforehand, and is not counted.

    Workloads compare equal however they are spelt. They have `rows`, `columns`, `small`,
    `transformed`, `reused` and `text`, which `Workload.parse` reads. Their other members are
    ringlab's own, and may change.
    """

    a: Promise
    b: Promise
    rows: int
    columns: int
    transformed: str
    reused: str

    def __init__(
        self,
        a: Any = None,
        b: Any = None,
        *,
        a_weight: Any = None,
        b_weight: Any = None,
        shape: Any = None,
        transformed: str | None = None,
        reused: str | None = None,
    ) -> None:
        shape = _pair((1, 1) if shape is None else shape, "[x×X]", "a shape", "3x2 or (3, 2)")
        if not 1 <= min(shape) <= max(shape) <= MOST_ROWS:
            raise InputError(
                f"a matrix has 1 to {MOST_ROWS} rows and columns, not {shape[0]}x{shape[1]}"
            )
        self.__dict__.update(
            a=Promise(_span(a, "a"), _weight(a_weight, "a")),
            b=Promise(_span(b, "b"), _weight(b_weight, "b")),
            rows=shape[0],
            columns=shape[1],
            transformed=_sides(transformed, "transformed", ("a", "b", "ab")),
            reused=_sides(reused, "reused", ("a", "b")),
        )
        if self.transformed and self.reused:
            raise InputError("a workload has transformed operands or a reused one, but not both")
        for side in self.transformed:
            if str(self.promises[side]):
                raise InputError(f"{side} arrives transformed, so it has no range and no weight")

    @classmethod
    def of(cls, given: "Workload | bool | None", small: bool = False) -> "Workload":
        """The workload that an argument stands for.

        True means a ternary b, and False or None any operands. `small` adds the promise of a
        ternary b to whatever is given.
        """
        if not isinstance(given, Workload | bool | np.bool_ | None):
            raise InputError(f"a workload is made by Workload(…), and {excerpt(given)} is none")
        if not isinstance(given, Workload):
            return _TERNARY if given or small else _ANY
        if not small or given.small:
            return given
        if given.b.span:
            raise InputError(f"small promises a b in -1..1, and the workload one {given.b}")
        arguments: dict[str, Any] = given._arguments() | {"b": 1}
        return cls(**arguments)

    @classmethod
    def parse(cls, text: str) -> "Workload":
        """The workload that has this `text`."""
        pairs = [word.partition("=")[::2] for word in text.split() if word != "any"]
        if not text.strip() or len(dict(pairs).keys() & _FIELDS) != len(pairs):
            raise InputError(
                f"a workload reads “a=-2..2 b=-1..1 b_weight=39 shape=3x3”, not {excerpt(text)}"
            )
        return cls(**dict(pairs))

    def _arguments(self) -> dict[str, Any]:
        shape = (self.rows, self.columns) if self.is_matrix else None
        promised = self.a.span, self.a.weight, self.b.span, self.b.weight
        values = *promised, shape, self.transformed, self.reused
        return {name: value for name, value in zip(_FIELDS, values, strict=True) if value}

    @property
    def text(self) -> str:
        """The form in strategy files and JSON, such as "b=-1..1 shape=3x3", or else "any"."""
        forms = {"a": "{0[0]}..{0[1]}", "b": "{0[0]}..{0[1]}", "shape": "{0[0]}x{0[1]}"}
        words = (f"{k}={forms.get(k, '{}').format(v)}" for k, v in self._arguments().items())
        return " ".join(words) or "any"

    @property
    def small(self) -> bool:
        """Whether b is −1, 0 or 1."""
        return self.b.ternary

    @property
    def is_plain(self) -> bool:
        """Whether it is one product, of any operands or with no promise but a ternary b."""
        return self in (_ANY, _TERNARY)

    @property
    def is_matrix(self) -> bool:
        return self.rows * self.columns > 1

    @property
    def has_matrix_function(self) -> bool:
        """Whether its kernels have `polymul_matrix`, if only for one row and one column."""
        return self.is_matrix or bool(self.transformed or self.reused)

    @property
    def description(self) -> str:
        """What follows a ring's name, such as ", with a ternary b"."""
        if self.is_plain:
            return ", with a ternary b" if self.small else ""
        parts = [f"{side} {one}" for side, one in self.promises.items() if str(one)]
        parts += [f"{side} already transformed" for side in self.transformed]
        parts += [f"{side} reused" for side in self.reused]
        text = ""
        if self.is_matrix:
            text += f", a {self.rows}×{self.columns} matrix times a vector"
        if parts:
            text += f", with {' and '.join(parts)}"
        return text

    @property
    def promises(self) -> dict[str, Promise]:
        return {"a": self.a, "b": self.b}

    def magnitudes(self, ring: Ring) -> tuple[int, int]:
        """Bounds on the absolute values of the centred coefficients of a and of b."""
        return self.a.magnitude(ring.q), self.b.magnitude(ring.q)

    def largest(self, ring: Ring) -> int:
        """A bound on a row's sum of plain integer products, and so also modulo x^n ± 1."""
        a, b = self.magnitudes(ring)
        return self.columns * min(self.a.terms(ring.n), self.b.terms(ring.n)) * a * b

    def representatives(self, ring: Ring, side: str, values: Ints) -> Ints:
        """An operand as kernels take it: as the ring has it, but a ternary b as −1, 0 and 1."""
        if side == "b" and self.small:
            return np.where(values % ring.q == 1, 1, centre(values, ring.q))
        return ring.representatives(values)

    def word_bound(self, ring: Ring, side: str) -> int:
        """A bound on the absolute values of an operand's `representatives`."""
        promise = self.promises[side]
        if ring.q % 2 or (side == "b" and self.small):
            return promise.magnitude(ring.q)
        low, high = promise.ends(ring.q)
        return ring.q - 1 if low < 0 else high

    def __repr__(self) -> str:
        return f"Workload({', '.join(f'{k}={v!r}' for k, v in self._arguments().items())})"


_ANY, _TERNARY = Workload(), Workload(b=1)
