"""Representatives, powers, roots of unity and small matrices modulo m < 2³¹."""

import operator
from collections.abc import Iterable
from functools import cache
from math import gcd, lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ringlab.errors import InputError, NotApplicable
from ringlab.report import excerpt, ordinal, power

Ints = NDArray[np.int64]

MODULUS_LIMIT = 2**31


def integer(value: Any, what: str, least: int | None = None) -> int:
    """A Python integer from any exact one, Sage's and NumPy's too. An error calls it `what`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise InputError(f"{what} must be an integer, not {excerpt(value)}") from None
    if least is not None and number < least:
        raise InputError(f"{what} must be at least {least}, not {number}")
    return number


def checked_modulus(value: Any, what: str = "q") -> int:
    """The integer `value`, if ringlab can compute modulo it."""
    modulus = integer(value, what, least=2)
    if modulus >= MODULUS_LIMIT:
        raise InputError(f"{what} must be below 2^31, and this one has {modulus.bit_length()} bits")
    return modulus


def centre(value: Any, modulus: int) -> Any:
    """The representative in −m/2 ≤ r < m/2, of an integer or of each entry of an array."""
    modulus = integer(modulus, "the modulus", least=1)
    if not isinstance(value, np.ndarray):
        value = integer(value, "the value")
    elif value.dtype != object:
        value = value.astype(np.int64, copy=False)
    return (value + modulus // 2) % modulus - modulus // 2


def powers(base: Any, exponents: Any, modulus: int) -> Ints:
    """base^exponents, entry by entry and centred; exponents are not negative."""
    square, left = np.broadcast_arrays(np.asarray(base, np.int64) % modulus, exponents)
    result = np.ones(square.shape, np.int64)
    while left.any():
        result = np.where(left & 1, result * square % modulus, result)
        square, left = square * square % modulus, left >> 1
    return np.asarray(centre(np.asarray(result), modulus))


def inverses(values: Ints, modulus: int) -> Ints:
    """The centred inverse of each unit."""
    flat = [pow(int(value), -1, modulus) for value in values.flat]
    return np.asarray(centre(np.array(flat, np.int64).reshape(values.shape), modulus))


def invert_matrix(matrix: Ints, modulus: int) -> Ints | None:
    """The inverse of a small square matrix, or None if it has none."""
    n = len(matrix)
    rows = np.hstack([matrix % modulus, np.eye(n, dtype=np.int64)])
    for i in range(n):
        # Euclid down the column, since a composite modulus may offer no unit as a pivot.
        for j in range(i + 1, n):
            while rows[j, i] and gcd(int(rows[i, i]), modulus) != 1:
                rows[i] = (rows[i] - rows[i, i] // rows[j, i] * rows[j]) % modulus
                rows[[i, j]] = rows[[j, i]]
        if gcd(int(rows[i, i]), modulus) != 1:
            return None
        pivot = rows[i] * pow(int(rows[i, i]), -1, modulus) % modulus
        rows = (rows - np.outer(rows[:, i], pivot)) % modulus
        rows[i] = pivot
    return np.asarray(centre(rows[:, n:], modulus))


@cache
def factors(n: int) -> dict[int, int]:
    """The primes of n, with their exponents."""
    from sympy import factorint  # Slow to import, and most commands never factor.

    return {int(p): int(e) for p, e in sorted(factorint(n).items())}


def is_prime(n: int) -> bool:
    return factors(n) == {n: 1}


def factorisation(n: int) -> str:
    """4590 as 2·3³·5·17."""
    return "·".join(power(p, e) for p, e in factors(n).items()) or "1"


def order(value: int, prime: int) -> int:
    """The multiplicative order of a non-zero residue."""
    n = prime - 1
    for p in factors(n):
        while n % p == 0 and pow(value, n // p, prime) == 1:
            n //= p
    return n


def common_order(values: Iterable[int], prime: int) -> int:
    """The order of the group that these non-zero residues generate."""
    n = 1
    for value in map(int, values):
        if pow(value, n, prime) != 1:
            n = lcm(n, order(value, prime))
    return n


def root_of_unity(n: int, modulus: int) -> int:
    """The default root of order n: a power of the least generator, so that roots nest."""
    if n <= 2 and modulus % 2:
        return 1 if n == 1 else -1
    if not is_prime(modulus):
        raise NotApplicable(
            f"a transform with a primitive {ordinal(n)} root of unity needs a prime coefficient "
            f"modulus, and {modulus} = {factorisation(modulus)}"
        )
    if (modulus - 1) % n:
        raise NotApplicable(
            f"there is no primitive {ordinal(n)} root of unity mod {modulus}, "
            f"as {modulus - 1} = {factorisation(modulus - 1)}"
        )
    generator = next(g for g in range(1, modulus) if order(g, modulus) == modulus - 1)
    return int(centre(pow(generator, (modulus - 1) // n, modulus), modulus))


def wrong_order(root: int, n: int, modulus: int) -> str | None:
    """Why `root` is not a primitive n-th root of unity, and one that is; None if it is one."""
    default = root_of_unity(n, modulus)
    if (root - default) % modulus == 0:
        return None
    if root % modulus == 0 or not is_prime(modulus):
        return f"{root} does not have order {n} mod {modulus}; {default % modulus} would do"
    actual = order(root, modulus)
    if actual == n:
        return None
    better = pow(root, actual // n, modulus) if actual % n == 0 else default % modulus
    return f"{root} has order {actual} mod {modulus}, not {n}; {better} would do"


def square_root(value: int, prime: int) -> int | None:
    """The square root in 0..p/2, if there is one."""
    from sympy import sqrt_mod

    root = sqrt_mod(int(value) % prime, prime)
    return None if root is None else min(int(root), prime - int(root))


def logarithms(values: Ints, base: int, base_order: int, modulus: int) -> Ints:
    """The least e ≥ 0 with base^e = value, for each value in the group of `base`."""
    if base_order <= 2**17:
        table = powers(base, np.arange(base_order), modulus)
        by_value = np.argsort(table)
        return np.asarray(by_value[np.searchsorted(table[by_value], centre(values, modulus))])
    from sympy import discrete_log

    logs = [discrete_log(modulus, int(v) % modulus, base % modulus) for v in values]
    return np.array(logs, np.int64)
