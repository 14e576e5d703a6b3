"""Operands, converted from the forms that users hold to the rows that kernels take, and back.

A user's operand is a Sage element, a list, an array or another library's polynomial, or a batch of
those. A kernel takes an array with one row of n residues for each polynomial.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints, centre, integer
from ringlab.errors import InputError
from ringlab.report import excerpt
from ringlab.rings import nmod_poly
from ringlab.rings.foreign import is_foreign, lowest_first
from ringlab.rings.polynomials import as_text, check_characteristic, is_sage, is_sage_polynomial
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload

type _Name = Callable[[int], str]
"""How an error names a row."""


@dataclass(frozen=True)
class _Operand:
    """An operand as rows of residues, and the form in which the user gave it."""

    rows: Ints
    batch: bool
    parent: Any = None
    """The Sage ring that it came from, if any."""
    array: bool = False


def _is_collection(value: Any) -> bool:
    """Whether it has its entries by position. Sets, series and much else merely iterate."""
    if isinstance(value, Sequence | Iterator | np.ndarray):
        return not isinstance(value, str | bytes)
    return is_sage(value, "FreeModuleElement", "Matrix")


def _native(ring: Ring, value: Any, what: str) -> Any:
    """Another library's polynomial or array, as a list or as a NumPy array."""
    value = lowest_first(value, ring.q, what)
    if hasattr(value, "__array__") and not hasattr(value, "parent"):
        value = np.asarray(value)
    if isinstance(value, np.ndarray) and value.ndim not in (1, 2):
        raise InputError(f"{what} must have one axis, or two for a batch, not {value.ndim}")
    return value


def _is_row(entry: Any) -> bool:
    """Whether an operand that starts with this entry is a batch."""
    return _is_collection(entry) or is_sage_polynomial(entry) or is_foreign(entry)


def _check_length(ring: Ring, length: int, what: str) -> None:
    if length > ring.n:
        raise InputError(f"{what} has {length} coefficients, and {ring!r} has room for {ring.n}")


@lru_cache(maxsize=16)
def _modulus_in(polynomials: Any, ring: Ring) -> Any:
    """The ring's modulus in a Sage polynomial ring.

    The cache is keyed by that and not by the quotient ring, which Sage hashes by printing it.
    """
    return polynomials(list(ring.modulus))


def _check_quotient(ring: Ring, parent: Any, what: str) -> None:
    if parent.modulus() == _modulus_in(parent.modulus().parent(), ring):
        return
    modulus = [int(c) for c in parent.modulus().list()]
    if [c % ring.q for c in modulus] != [modulus[-1] * c % ring.q for c in ring.modulus]:
        other = excerpt(as_text([centre(c, ring.q) for c in modulus]))
        raise InputError(f"{what} lives modulo {other}, not in {ring!r}")


def sage_row(ring: Ring, value: Any, what: str) -> Ints:
    """The residues of a Sage polynomial, or of an element of the ring, lowest degree first."""
    check_characteristic(value, ring.q, what)
    if is_sage(value, "Polynomial"):
        _check_length(ring, int(value.degree()) + 1, what)
    else:
        _check_quotient(ring, value.parent(), what)
    lifted = value.lift() if is_sage(value, "PolynomialQuotientRingElement") else value
    words = nmod_poly.words(lifted, ring.q)
    return np.array(_residues(ring, value.list(), what), np.int64) if words is None else words


def _row(ring: Ring, value: Any, what: str) -> Ints | list[int]:
    if is_sage_polynomial(value):
        return sage_row(ring, value, what)
    value = _native(ring, value, what)
    if not _is_collection(value):
        raise InputError(
            f"{what} must be a Sage polynomial, or a list or array of integers from degree 0 up, "
            f"not the {type(value).__name__} {excerpt(value)}"
        )
    return _residues(ring, list(value), what)


def _residues(ring: Ring, values: list[Any], what: str) -> list[int]:
    """The coefficients modulo q, if there are at most n and all are integers."""
    _check_length(ring, len(values), what)
    # One value of each type is enough to find residues modulo something else.
    for one in {type(v): v for v in values}.values():
        if is_sage(one, "RingElement"):
            check_characteristic(one, ring.q, what)
    try:
        return [operator.index(v) % ring.q for v in values]
    except TypeError:
        # Once more, slowly, to name the one that is no integer.
        return [integer(v, f"coefficient {i} of {what}") % ring.q for i, v in enumerate(values)]


def _read(ring: Ring, value: Any, what: str) -> _Operand:
    """One polynomial or a batch of them, in any form that a kernel takes."""
    # The coefficients of a polynomial are never a batch, even if they are polynomials too.
    foreign = is_foreign(value)
    value = _native(ring, value, what)
    array = isinstance(value, np.ndarray)
    if array and value.dtype.kind in "iu":
        _check_length(ring, value.shape[-1], what)
        wide = value % np.uint64(ring.q) if value.dtype.kind == "u" else value
        rows = np.atleast_2d(wide).astype(np.int64) % ring.q
        padded = np.pad(rows, [(0, 0), (0, ring.n - rows.shape[1])])
        return _Operand(padded, batch=value.ndim == 2, array=True)
    batch = is_sage(value, "Matrix") or (array and value.ndim == 2)
    if _is_collection(value):
        value = list(value)
        if value and not foreign and _is_row(value[0]):
            batch = True
    items = value if batch else [value]
    rows = np.zeros((len(items), ring.n), np.int64)
    for i, item in enumerate(items):
        row = _row(ring, item, f"row {i} of {what}" if batch else what)
        rows[i, : len(row)] = row
    parent = items[0].parent() if items and is_sage_polynomial(items[0]) else None
    return _Operand(rows, batch, parent, array)


def _checked_rows(ring: Ring, workload: Workload, side: str, rows: Ints, name: _Name) -> Ints:
    """The rows as a kernel takes them, if they keep the workload's promise."""
    promise = workload.promises[side]
    broken = np.flatnonzero(promise.broken(ring.q, rows))
    if len(broken):
        row = int(broken[0])
        position, promised = promise.breach(ring.q, rows[row])
        found = f"coefficient {position} of {name(row)} is {centre(rows[row, position], ring.q)}"
        if workload.is_plain:
            ternary = f"ternary (−1, 0 or 1 modulo {ring.q})"
            raise InputError(f"the second operand must be {ternary}, but {found}")
        raise InputError(f"{found}, but the workload promises {promised}")
    return workload.representatives(ring, side, rows)


def _rows(ring: Ring, workload: Workload | bool, a: _Operand, b: _Operand) -> tuple[Ints, Ints]:
    def checked(side: str, x: _Operand) -> Ints:
        name = (f"row {{}} of {side}" if x.batch else side).format
        return _checked_rows(ring, Workload.of(workload), side, x.rows, name)

    if a.batch and b.batch and len(a.rows) != len(b.rows):
        raise InputError(f"a has {len(a.rows)} rows and b has {len(b.rows)}")
    left, right = np.broadcast_arrays(checked("a", a), checked("b", b))
    return left, right


def operand_rows(ring: Ring, workload: Workload | bool, a: Any, b: Any) -> tuple[Ints, Ints]:
    """Both operands, checked, as equally many rows of representatives."""
    return _rows(ring, workload, _read(ring, a, "a"), _read(ring, b, "b"))


def one_row(ring: Ring, value: Any, what: str) -> Ints:
    """The representatives of one polynomial, or of its n transformed values."""
    found = _read(ring, value, what)
    if found.batch:
        raise InputError(f"{what} must be one polynomial, not a batch")
    return ring.representatives(found.rows[0])


def _entries(value: Any, count: int, what: str, kind: str) -> list[Any]:
    """The entries of a matrix's row or of a vector, if there are `count` of them."""
    scalar = isinstance(value, np.ndarray) and value.ndim == 0
    entries = list(value) if _is_collection(value) and not scalar else None
    if entries is None or len(entries) != count:
        found = excerpt(value) if entries is None else len(entries)
        raise InputError(f"the workload's shape needs {count} {kind} in {what}, not {found}")
    return entries


def _polynomials(ring: Ring, value: Any, count: int, what: str) -> list[_Operand]:
    entries = enumerate(_entries(value, count, what, "polynomial" + "s" * (count > 1)))
    found = [_read(ring, entry, f"{what}[{j}]") for j, entry in entries]
    for j, operand in enumerate(found):
        if operand.batch:
            raise InputError(f"{what}[{j}] must be one polynomial, not a batch")
    return found


def _matrix_and_vector(ring: Ring, workload: Workload, a: Any, b: Any) -> list[list[_Operand]]:
    """The entries of the matrix a, row after row, and those of the vector b."""
    rows = enumerate(_entries(a, workload.rows, "a", "row" + "s" * (workload.rows > 1)))
    matrix = [x for i, row in rows for x in _polynomials(ring, row, workload.columns, f"a[{i}]")]
    return [matrix, _polynomials(ring, b, workload.columns, "b")]


def _stacked(entries: list[_Operand]) -> _Operand:
    parent = next((x.parent for x in entries if x.parent is not None), None)
    return _Operand(
        np.vstack([x.rows for x in entries]), True, parent, any(x.array for x in entries)
    )


def check_room(ring: Ring, out: Any) -> None:
    """Refuse an array that could not take every product of this ring."""
    if type(out) is not np.ndarray or out.dtype.kind not in "iu" or not out.flags.writeable:
        raise InputError(f"out must be a writable NumPy array of integers, not {excerpt(out)}")
    low, high = (-(ring.q // 2), ring.q // 2) if ring.q % 2 else (0, ring.q - 1)
    limits = np.iinfo(out.dtype)
    if low < limits.min or high > limits.max:
        raise InputError(f"out holds {out.dtype}, and products lie in {low}..{high}")


def product_type(ring: Ring, a: np.dtype[Any], b: np.dtype[Any]) -> np.dtype[Any]:
    """int16 for two narrow operands, if it holds the ring's residues, and otherwise int64."""
    largest = ring.q // 2 if ring.q % 2 else ring.q - 1
    narrow = largest < 2**15 and all(x.kind in "iu" and x.itemsize <= 2 for x in (a, b))
    return np.dtype(np.int16 if narrow else np.int64)


def multiply_with(
    multiply: Callable[[Ints, Ints], Ints],
    ring: Ring,
    workload: Workload | bool,
    a: Any,
    b: Any,
    out: Any = None,
) -> Any:
    """Hand both operands to `multiply` as rows, and answer in their own form.

    The product is a Sage element if either operand is one, else an array if either is one, else
    a list. One operand may be a batch, or both with the same number of rows. With `out`, the
    products go there instead.

    If the workload has a shape, `multiply` gets the matrix row after row and then the vector, and
    the answer has one polynomial for each row.
    """
    workload = Workload.of(workload)
    if workload.is_matrix:
        left, right = map(_stacked, _matrix_and_vector(ring, workload, a, b))
        columns = workload.columns
        rows = multiply(
            _checked_rows(
                ring, workload, "a", left.rows, lambda k: f"a[{k // columns}][{k % columns}]"
            ),
            _checked_rows(ring, workload, "b", right.rows, lambda k: f"b[{k}]"),
        )
    else:
        left, right = _read(ring, a, "a"), _read(ring, b, "b")
        rows = multiply(*_rows(ring, workload, left, right))
    if out is not None:
        rows = rows if left.batch or right.batch else rows[0]
        if out.shape != rows.shape:
            raise InputError(f"out has the shape {out.shape}, and the products {rows.shape}")
        out[...] = rows
        return out
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        rows = rows.astype(product_type(ring, a.dtype, b.dtype))
    parents = [operand.parent for operand in (left, right) if operand.parent is not None]
    products: Any
    if parents:
        products = [nmod_poly.element(parents[0], row, ring.q) for row in rows]
    else:
        products = rows if left.array or right.array else rows.tolist()
    return products if left.batch or right.batch else products[0]
