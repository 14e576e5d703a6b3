"""Operands as users hold them (Sage elements, lists, arrays, batches), as kernels want them."""

import operator
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints, centre, integer
from ringlab.errors import InputError
from ringlab.report import excerpt
from ringlab.rings.polynomials import as_text, check_characteristic, is_sage, is_sage_polynomial
from ringlab.rings.ring import Ring


@dataclass(frozen=True)
class _Operand:
    rows: Ints
    batch: bool
    parent: Any = None
    """The Sage ring that it came from, if any."""
    array: bool = False


def _is_collection(value: Any) -> bool:
    if is_sage(value, "Element"):
        # Series and polynomials in several variables iterate too, but not from degree 0 up.
        return is_sage(value, "FreeModuleElement", "Matrix")
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Set)


def _check_length(ring: Ring, length: int, what: str) -> None:
    if length > ring.n:
        raise InputError(f"{what} has {length} coefficients, and {ring!r} has room for {ring.n}")


@lru_cache(maxsize=16)
def _check_quotient(ring: Ring, parent: Any, what: str) -> None:
    modulus = [int(c) for c in parent.modulus().list()]
    if [c % ring.q for c in modulus] != [modulus[-1] * c % ring.q for c in ring.modulus]:
        other = excerpt(as_text([centre(c, ring.q) for c in modulus]))
        raise InputError(f"{what} lives modulo {other}, not in {ring!r}")


def _row(ring: Ring, value: Any, what: str) -> list[int]:
    if is_sage_polynomial(value):
        check_characteristic(value, ring.q, what)
        if hasattr(value, "degree"):
            _check_length(ring, int(value.degree()) + 1, what)
        else:
            _check_quotient(ring, value.parent(), what)
        values = value.list()
    elif _is_collection(value):
        values = list(value)
    else:
        raise InputError(
            f"{what} must be a Sage polynomial, or a list or array of integers, "
            f"not {excerpt(value)}"
        )
    _check_length(ring, len(values), what)
    for one in {type(v): v for v in values}.values():
        if is_sage(one, "RingElement"):
            check_characteristic(one, ring.q, what)
    try:
        return [operator.index(v) % ring.q for v in values]
    except TypeError:
        # Once more, slowly, to name the one that is no integer.
        return [integer(v, f"coefficient {i} of {what}") for i, v in enumerate(values)]


def _read(ring: Ring, value: Any, what: str) -> _Operand:
    if isinstance(value, np.ma.MaskedArray) and value.mask.any():
        raise InputError(f"{what} has masked coefficients; fill them in first")
    if hasattr(value, "__array__") and not hasattr(value, "parent"):
        value = np.asarray(value)
    array = isinstance(value, np.ndarray)
    if array and value.ndim not in (1, 2):
        raise InputError(f"{what} must have one axis, or two for a batch, not {value.ndim}")
    if array and value.dtype.kind in "iu":
        _check_length(ring, value.shape[-1], what)
        wide = value % np.uint64(ring.q) if value.dtype.kind == "u" else value
        rows = np.atleast_2d(wide).astype(np.int64) % ring.q
        return _Operand(
            np.pad(rows, [(0, 0), (0, ring.n - rows.shape[1])]), value.ndim == 2, None, True
        )
    batch = is_sage(value, "Matrix") or (array and value.ndim == 2)
    if _is_collection(value):
        value = list(value)
        batch = batch or any(_is_collection(v) or is_sage_polynomial(v) for v in value[:1])
    items = value if batch else [value]
    rows = np.zeros((len(items), ring.n), np.int64)
    for i, item in enumerate(items):
        row = _row(ring, item, f"row {i} of {what}" if batch else what)
        rows[i, : len(row)] = row
    parent = items[0].parent() if any(map(is_sage_polynomial, items[:1])) else None
    return _Operand(rows, batch, parent, array)


def _ternary(ring: Ring, b: _Operand) -> Ints:
    rows = np.where(b.rows == 1, 1, centre(b.rows, ring.q))
    for row, position in np.argwhere(np.abs(rows) > 1)[:1]:
        where = f"row {row} of b" if b.batch else "b"
        raise InputError(
            f"the second operand must be ternary (−1, 0 or 1 modulo {ring.q}), "
            f"but coefficient {position} of {where} is {rows[row, position]}"
        )
    return rows


def _rows(ring: Ring, small: bool, a: _Operand, b: _Operand) -> tuple[Ints, Ints]:
    if a.batch and b.batch and len(a.rows) != len(b.rows):
        raise InputError(f"a has {len(a.rows)} rows and b has {len(b.rows)}")
    second = _ternary(ring, b) if small else ring.representatives(b.rows)
    left, right = np.broadcast_arrays(ring.representatives(a.rows), second)
    return left, right


def operand_rows(ring: Ring, small: bool, a: Any, b: Any) -> tuple[Ints, Ints]:
    """Both operands, checked, as equally many rows of representatives."""
    return _rows(ring, small, _read(ring, a, "a"), _read(ring, b, "b"))


def check_room(ring: Ring, out: Any) -> None:
    """Refuse an array that could not take every product of this ring."""
    if type(out) is not np.ndarray or out.dtype.kind not in "iu" or not out.flags.writeable:
        raise InputError(f"out must be a writable NumPy array of integers, not {excerpt(out)}")
    low, high = (-(ring.q // 2), ring.q // 2) if ring.q % 2 else (0, ring.q - 1)
    signed = out.dtype.kind == "i"
    if high >> (8 * out.itemsize - signed) or (low and not signed):
        raise InputError(f"out holds {out.dtype}, and products lie in {low}..{high}")


def product_type(ring: Ring, a: np.dtype[Any], b: np.dtype[Any]) -> np.dtype[Any]:
    """int16 for two narrow operands, if it holds the ring's residues, and otherwise int64."""
    largest = ring.q // 2 if ring.q % 2 else ring.q - 1
    narrow = largest < 2**15 and all(x.kind in "iu" and x.itemsize <= 2 for x in (a, b))
    return np.dtype(np.int16 if narrow else np.int64)


def multiply_with(
    multiply: Callable[[Ints, Ints], Ints], ring: Ring, small: bool, a: Any, b: Any, out: Any = None
) -> Any:
    """Hand both operands to `multiply` as rows, and answer in their own form.

    The product is a Sage element if either operand is one, else an array if either is one, else
    a list. One operand may be a batch, or both with the same number of rows. With `out`, the
    products go there instead.
    """
    left, right = _read(ring, a, "a"), _read(ring, b, "b")
    rows = multiply(*_rows(ring, small, left, right))
    if out is not None:
        rows = rows if left.batch or right.batch else rows[0]
        if out.shape != rows.shape:
            raise InputError(f"out has the shape {out.shape}, and the products {rows.shape}")
        out[...] = rows
        return out
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        rows = rows.astype(product_type(ring, a.dtype, b.dtype))
    parents = [operand.parent for operand in (left, right) if operand.parent is not None]
    products: Any = rows if left.array or right.array else rows.tolist()
    if parents:
        products = [parents[0](row) for row in rows.tolist()]
    return products if left.batch or right.batch else products[0]
