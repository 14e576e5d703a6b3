"""Is the result right? If not, is it right up to a factor, an order or its representatives?"""

from collections import defaultdict
from collections.abc import Iterator
from math import gcd

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.judge.cases import RANDOM
from ringlab.judge.finding import Finding
from ringlab.judge.suite import REPEAT, Suite
from ringlab.report import power
from ringlab.rings.ring import Ring


def factor_name(factor: int, ring: Ring) -> str:
    """2285 as "2¹⁶ (2285 modulo 3329)"."""
    q, n = ring.q, ring.n
    usual = [(2, 16), (2, 32), (n, 1), *((2, e) for e in range(1, 65))]
    for base, exponent in usual if factor not in (1, q - 1) else ():
        for e in (exponent, -exponent) if gcd(base, q) == 1 else (exponent,):
            if (value := pow(base, e, q)) in (factor, q - factor):
                return f"{'−' * (value != factor)}{power(base, e)} ({factor} modulo {q})"
    return f"−1 ({factor} modulo {q})" if 1 < factor == q - 1 else str(factor)


def _order_name(order: list[int]) -> str:
    n, bits = len(order), (len(order) - 1).bit_length()
    known = {
        "bit-reversed order": [int(f"{i:0{bits}b}"[::-1], 2) for i in range(n)],
        "reverse order": list(range(n))[::-1],
        f"a rotation by {order[0]}": [(i + order[0]) % n for i in range(n)],
    }
    moved = next(i for i in range(n) if order[i] != i)
    example = f"c[{moved}] holds coefficient {order[moved]}"
    return next((f"{name}; {example}" for name in known if known[name] == order), example)


def _explained(got: Ints, want: Ints, q: int) -> tuple[int, list[int]] | None:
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


def mismatch(suite: Suite, got: Ints, want: Ints, what: str) -> Finding | None:
    """The simplest input with a result that is not even congruent to the right one."""
    differs = (got - want) % suite.ring.q != 0
    if not len(failed := np.flatnonzero(differs.any(1))):
        return None
    call = min(failed, key=lambda i: np.count_nonzero(suite.calls[i][1:]))
    index = int(differs[call].argmax())
    mine, true = int(got[call, index]), int(suite.ring.representatives(want[call, index]))
    message = f"a wrong {what}: coefficient {index} is {mine}, and should be {true}"
    if len(got) > REPEAT:
        inputs = len({max(i, REPEAT) for i in failed})
        message += f". It fails on {inputs} of {len(got) - REPEAT} inputs"
    if (got[: REPEAT + 1] != got[0]).any():
        message += (
            ". The same operands gave different results, so it reads c before writing it, leaves "
            "a part of c unwritten, or uses memory or a register that it has not set"
        )
    elif not any(suite.calls[i].name == RANDOM for i in failed):
        message += ", none of them uniformly random, which suggests an overflow or an edge case"
    return suite.finding("wrong", message, int(call), index=index, got=mine, expected=true)


def _out_of_range(suite: Suite, got: Ints) -> Finding | None:
    q = suite.ring.q
    outside = np.argwhere(got != suite.ring.representatives(got))
    if not len(outside):
        return None
    call, index = map(int, outside[0])
    mine, true = int(got[call, index]), int(suite.ring.representatives(got[call, index]))
    stated = f"{-(q // 2)}..{q // 2}" if q % 2 else f"0..{q - 1}"
    message = (
        f"correct modulo {q}, but with representatives outside the range {stated}: coefficient "
        f"{index} is {mine} in place of {true}, and the results span {got.min()}..{got.max()}"
    )
    return suite.finding("range", message, call, index=index, got=mine, expected=true)


def findings(suite: Suite, got: Ints) -> Iterator[Finding]:
    """What is amiss with these results of the first calls."""
    ring, calls = suite.ring, suite.calls[: len(got)]
    want = np.array([ring.multiply(case.a, case.b) for case in calls]) % ring.q
    # A kernel may have both a factor and an overflow. Then only the random operands show the first.
    random = [i for i, case in enumerate(calls) if case.name == RANDOM]
    enough = ring.q ** (len(random) - REPEAT) > 1000 * ring.n**2
    factor, order = (
        _explained(got % ring.q, want, ring.q)
        or (enough and _explained(got[random] % ring.q, want[random], ring.q))
        or (1, list(range(ring.n)))
    )
    wrong = mismatch(suite, got, want[:, order] * factor % ring.q, "product")
    but = " on random operands; the wrong product below allows for that" * bool(wrong)
    if factor != 1:
        message = f"correct up to the factor {factor_name(factor, ring)}{but}"
        yield Finding("factor", message, {"factor": factor})
    if order != sorted(order):
        message = f"correct up to a permutation ({_order_name(order)}){but}"
        yield Finding("permutation", message, {"order": order})
    if last := wrong or _out_of_range(suite, got):
        yield last
