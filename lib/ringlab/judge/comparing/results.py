"""Is the result right? If not, is it right up to a factor, an order or its representatives?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import gcd
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.judge.finding import Finding
from ringlab.judge.inputs.cases import RANDOM, Case
from ringlab.judge.inputs.replay import REPLAYED
from ringlab.judge.inputs.suite import REPEAT, Suite
from ringlab.prover import inputs
from ringlab.prover.contracts import span_text
from ringlab.prover.core.contract import Contract
from ringlab.prover.core.specifications import Linear, Products
from ringlab.report import power
from ringlab.rings.ring import Ring


def factor_name(factor: int, ring: Ring) -> str:
    """A factor as a power of 2 or of n, if it is one: 2285 is "2¹⁶ (2285 modulo 3329)"."""
    q = ring.q
    if factor == 1:
        return "1"
    if factor == q - 1:
        return f"−1 ({factor} modulo {q})"
    usual = [(2, 16), (2, 32), (ring.n, 1), *((2, e) for e in range(1, 65))]
    for base, exponent in usual:
        exponents = [exponent, -exponent] if gcd(base, q) == 1 else [exponent]
        for e in exponents:
            value = pow(base, e, q)
            if value in (factor, q - factor):
                sign = "" if value == factor else "−"
                return f"{sign}{power(base, e)} ({factor} modulo {q})"
    return str(factor)


def _order_name(order: list[int]) -> str:
    """A permutation's name, if it has one, and the first coefficient that it moves."""
    n = len(order)
    bits = (n - 1).bit_length()
    known = {
        "bit-reversed order": [int(f"{i:0{bits}b}"[::-1], 2) for i in range(n)],
        "reverse order": list(range(n))[::-1],
        f"a rotation by {order[0]}": [(i + order[0]) % n for i in range(n)],
    }
    moved = next(i for i in range(n) if order[i] != i)
    example = f"c[{moved}] holds coefficient {order[moved]}"
    return next((f"{name}; {example}" for name in known if known[name] == order), example)


def _match(got: Ints, want: Ints, q: int) -> tuple[int, list[int]] | None:
    """A factor and an order with got[:, i] = factor · want[:, order[i]], if there are any."""
    # A row's sum does not depend on the order.
    sums = zip((got.sum(1) % q).tolist(), (want.sum(1) % q).tolist(), strict=True)
    factor = next((mine * pow(true, -1, q) % q for mine, true in sums if gcd(true, q) == 1), 1)
    places = defaultdict(list)
    for i, column in enumerate((want * factor % q).T):
        places[column.tobytes()].append(i)
    try:
        return (factor, [places[column.tobytes()].pop(0) for column in got.T]) if factor else None
    except IndexError:
        return None


def _matrix_product(rows: Ints, matrix: Ints, q: int) -> Ints:
    """The product of two matrices modulo q, by way of their 16-bit digits.

    Floats are exact for sums of up to 2²¹ products of such digits, and far faster than integers.
    """

    def digits(x: Ints) -> list[Any]:
        return [(x % q >> shift & 0xFFFF).astype(float) for shift in range(0, q.bit_length(), 16)]

    return np.asarray(
        sum(
            (left @ right).astype(np.int64) % q * pow(2, 16 * (i + j), q) % q
            for i, left in enumerate(digits(rows))
            for j, right in enumerate(digits(matrix))
        )
        % q
    )


def expected(ring: Ring, contract: Contract, cases: Sequence[Case]) -> Ints:
    """The right results in 0..q − 1, with one row for each case."""
    rows = {name: np.array([case.operands[name] for case in cases]) for name in contract.operands}
    if isinstance(contract.specification, Linear):
        return _matrix_product(rows["a"], contract.specification.matrix, ring.q)
    if isinstance(contract.specification, Products):
        pairs = zip(rows["a"], rows["b"].reshape(len(cases), -1, ring.n), strict=True)
        return np.array([ring.times_vector(a, b).ravel() for a, b in pairs]) % ring.q
    return inputs.expected(contract, {name: x.T for name, x in rows.items()}).T


def _simplest(suite: Suite, failed: Ints) -> int:
    """The replayed call if it is among these, and else the one with the most zeros."""

    def complexity(call: int) -> tuple[bool, int]:
        name, operands = suite.calls[call]
        return name != REPLAYED, sum(int(np.count_nonzero(x)) for x in operands.values())

    return min(map(int, failed), key=complexity)


def first_failure(suite: Suite, got: Ints, want: Ints, what: str) -> Finding | None:
    """The fault on the simplest input whose result is wrong, or else is outside its range."""
    q, span = suite.ring.q, suite.contract.output_range
    kind, broken = "wrong", (got - want) % q != 0
    if span and not broken.any():
        kind, broken = "range", (got < span[0]) | (got > span[1])
    if not broken.any():
        return None
    call = _simplest(suite, np.flatnonzero(broken.any(1)))
    index = int(broken[call].argmax())
    mine, true = int(got[call, index]), int(suite.ring.representatives(want[call, index]))
    if span and not span[0] <= true <= span[1]:
        true = (true - span[0]) % q + span[0]
    message = f"a wrong {what}: coefficient {index} is {mine}, and should be {true}"
    if span and kind == "range":
        message = (
            f"correct modulo {q}, but with representatives outside the range {span_text(span)}: "
            f"coefficient {index} is {mine} in place of {true}, and the results span "
            f"{got.min()}..{got.max()}. If they are lazy on purpose, give --output-range"
        )
    return suite.finding(kind, message, call, index=index, got=mine, expected=true)


def _how_many_fail(suite: Suite, got: Ints, want: Ints) -> str:
    """How many of the sampled inputs fail, and what that suggests."""
    failed = np.flatnonzero(((got - want) % suite.ring.q).any(1))
    text = ""
    if len(got) > REPEAT:
        count = len({max(i, REPEAT) for i in failed})
        text += f". It fails on {count} of {len(got) - REPEAT} inputs"
    if (got[: REPEAT + 1] != got[0]).any():
        text += (
            ". The same operands gave different results, so it reads c before writing it, leaves "
            "a part of c unwritten, or uses memory or a register that it has not set"
        )
    elif not any(suite.calls[i].name == RANDOM for i in failed):
        text += ", none of them uniformly random, which suggests an overflow or an edge case"
    return text


def _factor_and_order(suite: Suite, got: Ints, want: Ints) -> tuple[int, list[int]] | None:
    q = suite.ring.q
    # A kernel may have both a factor and an overflow. Then only the random operands show the first.
    random = [i for i, case in enumerate(suite.calls[: len(got)]) if case.name == RANDOM]
    found = _match(got % q, want, q)
    # They are used alone only if they are too many to match by chance.
    if not found and q ** (len(random) - REPEAT) > 1000 * got.shape[1] ** 2:
        found = _match(got[random] % q, want[random], q)
    return found


def findings(suite: Suite, got: Ints, want: Ints, what: str) -> Iterator[Finding]:
    """The faults in the results `got`: a factor, a permutation, and whatever is still wrong."""
    ring = suite.ring
    # A lone transform or base product may have any scale and any order.
    whole = isinstance(suite.contract.specification, Products)
    found = _factor_and_order(suite, got, want) if whole else None
    factor, order = found or (1, list(range(got.shape[1])))
    first_differing = int(((got - want) % ring.q).any(1).argmax())
    want = want[:, order] * factor % ring.q
    failure = first_failure(suite, got, want, what)
    but = ""
    if failure and failure.kind == "wrong":
        failure = Finding(
            failure.kind, failure.message + _how_many_fail(suite, got, want), failure.details
        )
        but = " on random operands; the wrong product below allows for that"
    if factor != 1:
        message = f"correct up to the scale {factor_name(factor, ring)}{but}"
        yield suite.finding("factor", message, first_differing, factor=factor)
    if order != sorted(order):
        message = f"correct up to a permutation ({_order_name(order)}){but}"
        yield suite.finding("permutation", message, first_differing, order=order)
    if failure:
        yield failure
