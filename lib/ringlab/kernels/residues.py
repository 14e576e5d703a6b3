"""Σ x·w modulo any m, as C with no branch and no division, in words of 32 bits that may wrap.

The quotient is estimated as Σ x·f / 2^k, with f = round(2^k·w / m), and its multiple of m is taken
off. What the rounding of f leaves is known, so the result's range is.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ringlab.arithmetic.modular import centre
from ringlab.arithmetic.words import largest


class Term(NamedTuple):
    """One x·w of a sum: a C expression, the bound on its absolute value, and its constant."""

    name: str
    bound: int
    weight: int = 1


class _Step(NamedTuple):
    """A C expression, and the bound on its absolute value."""

    text: str
    bound: int


def _sum(parts: Sequence[tuple[str, int]], cast: str) -> str:
    """Σ x·w in words of this type. Unsigned words wrap, whereas signed overflow is undefined."""
    terms = []
    for x, w in parts:
        factor = f"{w % 2**32}u" if cast == "(uint32_t)" else str(w)
        terms.append(f"{cast}{x}" if w == 1 else f"{cast}{x} * {factor}")
    return " + ".join(terms)


def _estimated(terms: Sequence[Term], m: int, k: int, drop: int, bits: int) -> _Step | None:
    """The sum less its estimated multiple of m, or None if the estimate overflows so many bits.

    The estimate has k bits after the point, and ignores the lowest `drop` bits of each operand.
    """
    fractions = [((t.weight << k + drop) + m // 2) // m for t in terms]
    bounds = [-(-t.bound >> drop) for t in terms]
    total = sum(bound * abs(f) for bound, f in zip(bounds, fractions, strict=True)) + (1 << k - 1)
    if total > largest(bits) or max(map(abs, fractions)) > largest(32):
        return None
    error = sum(
        bound * abs((t.weight << k + drop) - f * m) + (abs(t.weight) * ((1 << drop) - 1) << k)
        for t, bound, f in zip(terms, bounds, fractions, strict=True)
    )
    names = (f"({t.name} >> {drop})" if drop else t.name for t in terms)
    estimate = _sum(list(zip(names, fractions, strict=True)), f"(int{bits}_t)")
    low = _sum([(t.name, t.weight) for t in terms], "(uint32_t)")
    quotient = f"(uint32_t)(({estimate} + {1 << k - 1}) >> {k})"
    return _Step(f"(int32_t)({low} - {quotient} * {m}u)", ((m << k - 1) + error) >> k)


def _step(terms: Sequence[Term], m: int, long: bool) -> _Step:
    """The tightest estimate. One of 64 bits is taken where `long`, or where no other will do."""
    drops = range(20 if len(terms) == 1 else 1)
    narrow = [_estimated(terms, m, k, drop, 32) for drop in drops for k in range(1, 31)]
    best = min(filter(None, narrow), key=lambda step: step.bound, default=None)
    limit = min(largest(32), max(m, max(t.bound for t in terms) // 2))
    if best and best.bound <= (m // 2 if long else limit):
        return best
    wide = filter(None, (_estimated(terms, m, k, 0, 64) for k in range(32, 62)))
    return min(wide, key=lambda step: step.bound)


def residue(name: str, terms: Sequence[Term], m: int, long: bool, centred: bool = True) -> str:
    """Statements that define `name`: the sum, centred or else in 0..m − 1.

    `long` says that a product of 64 bits is as cheap as one of 32, as it is without vectors.
    """
    terms = [t._replace(weight=int(centre(t.weight, m))) for t in terms if t.weight % m]
    wrapped = _sum([(t.name, t.weight) for t in terms], "(uint32_t)") or "0"
    if m & m - 1 == 0:
        half = m // 2 if centred else 0
        return f"int32_t {name} = (int32_t)(({wrapped} + {half}u) & {m - 1}u) - {half};"
    bound = sum(t.bound * abs(t.weight) for t in terms)
    # A plain sum that fits is the cheapest start, unless one estimate of 32 bits can finish.
    step = _Step(f"(int32_t)({wrapped})", bound)
    if bound > (largest(32) if long else min(m, largest(32))):
        step = _step(terms, m, long)
    assert step.bound <= largest(32)
    lines = [f"int32_t {name} = {step.text};"]
    while step.bound > m:
        step = _step([Term(name, step.bound)], m, long)
        lines.append(f"{name} = {step.text};")
    highest = (m - 1) // 2 if centred else m - 1
    if step.bound > highest or not centred:
        lines.append(f"{name} += {m} & ({name} >> 31);")
    if step.bound > highest:
        lines.append(f"{name} -= {m} & (({highest} - {name}) >> 31);")
    return "\n".join(lines)
