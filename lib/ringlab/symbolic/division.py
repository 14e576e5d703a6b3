"""Division by a power of two: the one operation behind shifts, masks, high halves and overflows.

To divide x by 2^k, we write it as 2^k·whole + rest, by rounding each coefficient to a multiple of
2^k. If the rest stays between two neighbouring multiples, the quotient is known exactly. That shows
that a word does not overflow, and that Montgomery's and Plantard's divisions are exact. Otherwise
we replace a node of the rest by its definition, and round again. If that leads nowhere, the
quotient of the rest becomes a new node, as Barrett's does.
"""

from collections.abc import Hashable
from typing import NamedTuple

from ringlab.symbolic.circuit import FloorRatio, Kind, Node, Span, Terms, add_term, span_of, twos
from ringlab.symbolic.expansion import Expansion
from ringlab.symbolic.unwrapping import unwrapped
from ringlab.symbolic.values import Form, Value, reduced, span, total, within

_STEPS, _PATIENCE = 256, 4
"""A search ends after so many substitutions in all, or so many in a row that narrow nothing."""


class _Split(NamedTuple):
    """A value x, written as 2^k·whole + rest."""

    whole: Terms
    rest: Value | None
    """It may be None if floor(rest / 2^k) is the same for all inputs, as it is not needed then."""
    span: Span
    """The range of the rest."""


def floor(x: Value, k: int) -> Value:
    """floor(x / 2^k), which is Python's x >> k."""
    if isinstance(x, int):
        return x >> k
    low, high = span(x)
    if low >> k == high >> k:
        return low >> k
    if not x.factor & (1 << k) - 1:
        return Form(x.node, x.factor >> k, x.constant >> k)
    known, key = x.node.circuit.known, (floor, k, *x.key)
    if key not in known:
        known[key] = _floor(x, k, low >> k, high >> k)
    return known[key]  # type: ignore[no-any-return]


def remainder(x: Value, k: int) -> Value:
    """x modulo 2^k, in 0..2^k − 1."""
    if isinstance(x, int):
        return x & (1 << k) - 1
    low, high = span(x)
    if low >> k == high >> k:
        return x - (low >> k << k)
    known, key = x.node.circuit.known, (remainder, k, *x.key)
    if key not in known:
        known[key] = _remainder(x, k)
    return known[key]  # type: ignore[no-any-return]


def signed(x: Value, k: int) -> Value:
    """x modulo 2^k, in −2^(k−1)..2^(k−1) − 1."""
    half, (low, high) = 1 << k - 1, span(x)
    return x if -half <= low and high < half else remainder(x + half, k) - half


def congruent(x: Value, k: int) -> Value:
    """A value that equals x modulo 2^k, as simple and as small as it gets with no new quotient."""
    if isinstance(x, Form):
        x = unwrapped(x, k)[1]
    half, (low, high) = 1 << k - 1, span(x)
    if isinstance(x, Form) and (low < -half or high >= 2 * half):
        _, _, (low, high) = _split(Form(x.node, x.factor, x.constant + half), k)
        if low >> k == high >> k:
            return signed(x, k)
    return x


def _floor(x: Form, k: int, low: int, high: int) -> Value:
    """floor(x / 2^k), for a quotient that is known to lie in low..high and is not constant.

    If the result is a new sum, it also remembers that it is this quotient, so that a later search
    for a range can use either definition.
    """
    is_sign = high - low == 1 and x.node.wrapped and not _is_product(x)
    if is_sign:
        wraps = x.node.terms[0][0]
        if wraps.high - wraps.low > 1:
            # The sign of a word that has wrapped many times says nothing of where it came from.
            return _quotient(x, k)
    before = len(x.node.circuit.nodes)
    whole, rest = unwrapped(x, k)
    if rest is not x:
        last = floor(rest, k)
    else:
        whole, left, (least, most) = _split(x, k)
        last = least >> k if left is None or least >> k == most >> k else _quotient(left, k)
    terms = dict(whole)
    if isinstance(last, Form):
        add_term(terms, last.node, last.factor)
    constant = last.constant if isinstance(last, Form) else last
    h = within(total(terms, search=False) + constant, low, high)
    if not isinstance(h, Form) or h.node.index < before or h.node.ratio:
        return h
    if abs(h.factor) > 1:
        # Only a node that is the quotient itself can carry its definition.
        own = Node(h.node.circuit, Kind.SUM, *span(h - h.constant))
        own.terms, h = ((h.node, h.factor),), Form(own, 1, h.constant)
    if isinstance(last, int) or (isinstance(rest, Form) and twos(rest.factor) >= k):
        # The division is exact. A search for a range gains nothing by expanding Montgomery's
        # result, but Barrett's quotient can be exact too, and has to cancel against x.
        h.node.support, h.node.multiples = (x.node,), 0
    # The node is ±(h − constant), and −floor(y / 2^k) = floor((2^k − 1 − y) / 2^k).
    factor, constant = x.factor, x.constant - (h.constant << k)
    if h.factor < 0:
        factor, constant = -factor, (1 << k) - 1 - constant
    h.node.ratio = FloorRatio(x.node, factor, constant, k)
    return h


def _remainder(x: Form, k: int) -> Value:
    """x modulo 2^k. Where x may wrap around, that is a sum x − 2^k·h, which is marked `wrapped`."""
    _, plain = unwrapped(x, k)
    if plain is not x:
        return remainder(plain, k)
    whole, rest, (low, high) = _split(x, k)
    if low >> k == high >> k:
        base = low >> k << k
        is_new = rest is None or (isinstance(rest, Form) and rest.node.index > x.node.index)
        if is_new and whole and _is_product(x):
            found = _less_wraps(x, whole, k) - base
        elif rest is None or not whole:
            found = x - floor(x, k) * (1 << k)
        else:
            found = rest - base
        return within(found, low - base, high - base)
    assert isinstance(rest, Form)
    h, terms = _quotient(rest, k), {rest.node: rest.factor}
    if isinstance(h, int):
        return within(rest - (h << k), 0, (1 << k) - 1)
    add_term(terms, h.node, -h.factor << k)
    found = reduced(total(terms, search=False)) + (rest.constant - (h.constant << k))
    if isinstance(found, Form) and len(terms) == 2:
        found.node.wrapped = True
    return within(found, 0, (1 << k) - 1)


def _is_product(x: Form) -> bool:
    """Whether the factor of x is more than a sign and a power of two."""
    return x.factor.bit_count() > 1


def _less_wraps(x: Form, whole: Terms, k: int) -> Value:
    """x − 2^k·whole, which is the rest of a split of x, but written as a word that has wrapped.

    Montgomery's low product of a sum of a few tiny numbers is exact term by term. If we wrote it
    that way, it would no longer show the sum, and the two high products would not share their
    quotient.
    """
    wraps = Node(x.node.circuit, Kind.SUM, *span_of(whole))
    wraps.terms = tuple(sorted(whole.items(), key=lambda term: -term[0].index))
    found = reduced(total({wraps: -1 << k, x.node: x.factor}, search=False))
    if isinstance(found, Form):
        found.node.wrapped = True
    return found + x.constant


def _quotient(x: Value, k: int) -> Value:
    """floor(x / 2^k) as a quotient node, in a normal form, so that equal quotients share one."""
    if isinstance(x, int):
        return x >> k
    (low, high), node = span(x), x.node
    low, high = low >> k, high >> k
    if low == high:
        return low
    if node.high - node.low == 1:
        first, second = (x.factor * end + x.constant >> k for end in (node.low, node.high))
        return (Form(node) - node.low) * (second - first) + first
    if x.factor < 0:
        return -_quotient(Form(node, -x.factor, (1 << k) - 1 - x.constant), k)
    if zeros := min(twos(x.factor), k):
        halved = Form(node, x.factor >> zeros, x.constant >> zeros)
        return _quotient(halved, k - zeros) if zeros < k else halved
    if x.factor == 1 and node.kind is Kind.QUOTIENT and node.ratio:
        inner, factor, constant, shift = node.ratio
        return _quotient(Form(inner, factor, constant + (x.constant << shift)), shift + k)
    offset = low if high - low == 1 else x.constant >> k
    ratio = FloorRatio(node, x.factor, x.constant - (offset << k), k)
    key, rising = _comparison(ratio) if high - low == 1 else (ratio, True)
    if key not in (known := node.circuit.known):
        # A sign stays −1 or 0, since a constant in a factor would double the terms of a product.
        moved = 1 if (low, high) == (-1, 0) else 0
        new = Node(node.circuit, Kind.QUOTIENT, low - offset - moved, high - offset - moved)
        new.ratio, own = ratio._replace(constant=ratio.constant - (moved << k)), Form(new, 1, moved)
        known[key] = own if rising else 1 - own
    found: Form = known[key]
    return (found if rising else 1 - found) + offset


def _comparison(ratio: FloorRatio) -> tuple[Hashable, bool]:
    """Read a quotient that is 0 or 1 as a comparison of some node with a threshold.

    The result is a key that names the oldest such node and its threshold, and a flag. The flag is
    true if the quotient is 1 from the threshold upwards, and false if it is 1 below the threshold.
    """
    threshold, rising = 1, True
    while True:
        if ratio.factor > 0:
            threshold = ratio.preimage(threshold, threshold)[0]
        else:
            threshold, rising = ratio.preimage(threshold, threshold)[1] + 1, not rising
        if not ratio.node.ratio:
            return (Kind.QUOTIENT, ratio.node, threshold), rising
        ratio = ratio.node.ratio


def _split(x: Form, k: int) -> _Split:
    """The result of `_search`, which is worked out only once for each x and k."""
    known, key = x.node.circuit.known, (_split, k, *x.key)
    if key not in known:
        known[key] = _search(x, k)
    return known[key]  # type: ignore[no-any-return]


def _search(x: Form, k: int) -> _Split:
    """Look for a split whose rest has the same quotient by 2^k for all inputs.

    If there is none to be found, the result is the first split that was tried, which only rounds
    the factor of x.
    """
    form, whole = Expansion({x.node: x.factor}, x.constant, x.constant), dict[Node, int]()
    # On a 32-bit machine, Clang builds the high word of a long product in many steps.
    most = _PATIENCE * (2 if k == 32 and abs(x.factor) == 1 else 1)
    first, narrowest, patience = None, 0, most
    for _ in range(_STEPS):
        low, high, node = _round(form, k + form.shift, whole)
        low, high = -(-low >> form.shift), high >> form.shift
        if low >> k == high >> k:
            rest = None if form.shift else total(form.terms, search=False) + form.low
            return _Split(whole, rest if rest is None else within(rest, low, high), (low, high))
        if not first or high - low < narrowest:
            narrowest, patience = high - low, most
        first = first or _Split(dict(whole), total(form.terms) + x.constant, (low, high))
        if node is None or not patience:
            break
        patience -= 1
        if node.terms:
            form.substitute_sum(node)
        else:
            form.substitute_ratio(node)
    assert first
    return first


def _round(form: Expansion, k: int, whole: Terms) -> tuple[int, int, Node | None]:
    """Move the multiples of 2^k from the sum's coefficients into `whole`.

    The result is the least and the greatest value of what is left, and the node to substitute next,
    or None if no substitution looks useful.
    """
    terms, low, high, half = form.terms, form.low, form.high, 1 << k - 1
    choice, rank = None, (0, 0)
    for node, c in list(terms.items()):
        if abs(c) > half:
            multiple = c + half >> k
            add_term(whole, node, multiple)
            c -= multiple << k
            if not c:
                del terms[node]
                continue
            terms[node] = c
        least, most = (c * node.low, c * node.high) if c > 0 else (c * node.high, c * node.low)
        low, high, width = low + least, high + most, most - least
        # The newest of the large terms goes first, and then the largest of the others.
        if node.terms or node.ratio:
            own = (2, node.index) if width >= half else (1, width)
        else:
            own = (2, node.index) if width >= 2 * half else (0, 0)
        if own > rank:
            choice, rank = node, own
    if form.high - form.low >= 2 * half or not (choice and (choice.terms or choice.ratio)):
        choice = None
    elif rank[0] == 1:
        # A quotient goes before its own dividend, with which it could not cancel afterwards.
        choice = next((h for h in terms if h.ratio and h.ratio.node is choice), choice)
    return low, high, choice
