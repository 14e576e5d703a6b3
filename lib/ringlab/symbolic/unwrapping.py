"""Dropping the terms of a value that are multiples of 2^k, when only its low k bits matter.

A compiler widens a short word as it pleases when only the low bits of the result will be used, and
Montgomery's reduction wraps a word on purpose. Either way a value holds terms that are multiples of
2^k. We build the same sum again without them, step by step, so that each step gets its own range.
"""

from ringlab.symbolic.circuit import Node, Terms, add_term
from ringlab.symbolic.values import Form, Value, is_unsigned_modulus, span, total, within

_DEPTH, _MOST_TERMS = 64, 16

type _Parts = tuple[Terms, Value]


def unwrapped(x: Form, k: int) -> _Parts:
    """`whole` and `rest`, with x = 2^k·whole + rest. If no term can be dropped, the rest is x."""
    bits = max(8, 1 << (k - 1).bit_length())
    whole, rest = _unwrapped(x, bits, _DEPTH)
    return {node: c << bits - k for node, c in whole.items()}, rest


def _unwrapped(x: Form, bits: int, depth: int) -> _Parts:
    """`unwrapped`, where `bits` is the width of a word. It looks `depth` definitions deep."""
    node, half = x.node, 1 << bits - 1
    negative = node.high - node.low == 1 or is_unsigned_modulus(node, x.factor)
    if not x.factor % (2 * half) or (negative and abs(x.factor) > half):
        # A mask may have selected a negative constant that is written without its sign.
        wraps = x.factor + half >> bits
        return {node: wraps}, Form(node) * (x.factor - (wraps << bits)) + x.constant
    if node.wrapped and depth and not node.terms[0][1] * x.factor % (2 * half):
        whole, rest = _of_sum(node, x.factor, bits, depth) or ({}, x - x.constant)
        return whole, rest + x.constant
    # A node that is narrow has been reduced, and its own range is worth more than its terms'.
    if node.multiples < bits or node.high - node.low < half or not depth:
        return {}, x
    known, key = node.circuit.known, (unwrapped, node, bits)
    if key not in known:
        known[key] = _of_sum(node, 1, bits, depth)
    if not known[key]:
        return {}, x
    whole, rest = known[key]
    return {inner: c * x.factor for inner, c in whole.items()}, rest * x.factor + x.constant


def _of_sum(node: Node, factor: int, bits: int, depth: int) -> _Parts | None:
    """`_unwrapped` for factor·node, term by term. It is None if no term changes."""
    forms = [Form(inner, c * factor) for inner, c in reversed(node.terms)]
    parts = [_unwrapped(form, bits, depth - 1) for form in forms]
    if all(rest is form for form, (_, rest) in zip(forms, parts, strict=True)):
        return None
    whole: Terms = {}
    for own, _ in parts:
        for inner, c in own.items():
            add_term(whole, inner, c)
    if len(whole) > _MOST_TERMS and isinstance(named := total(whole, search=False), Form):
        whole = {named.node: named.factor}
    return whole, sum(rest for _, rest in parts)


def long_product(x: Value, y: Value) -> Value:
    """x·y. If a factor packs two small numbers, as low + 2^16·high, we multiply by each."""
    if isinstance(x, int) or isinstance(y, int):
        return x * y
    a, b = _halves(x)
    c, d = _halves(y)
    ends = [s * t for s in span(x) for t in span(y)]
    return within(a * c + (a * d + b * c + b * d * 2**16) * 2**16, min(ends), max(ends))


def _halves(x: Form) -> tuple[Value, Value]:
    """`low` and `high`, with x = low + 2^16·high. If x packs no two numbers, they are x and 0."""
    if x.node.multiples >= 16 and x.node.high - x.node.low >= 2**17:
        whole, low = unwrapped(x, 16)
        if max(map(abs, span(low))) < 2**16:
            return low, total(whole)
    return x, 0
