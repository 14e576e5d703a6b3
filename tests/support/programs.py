"""Random programs on words and on values, run on unknowns and on Python's integers side by side."""

import operator
from itertools import product
from math import prod

from ringlab.symbolic import division, logic
from ringlab.symbolic.circuit import Circuit
from ringlab.symbolic.evaluation import Evaluation
from ringlab.symbolic.unwrapping import long_product
from ringlab.symbolic.values import Form, span, unknown
from ringlab.symbolic.words import Word, selected
from support.operands import extreme, narrow_span, number_of

_MOST_POINTS, _SAMPLES = 300, 40


def centred(x, bits):
    return (x + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


class Both:
    """A value, and the integer that it must be at each point."""

    def __init__(self, value, truths):
        self.value, self.truths = value, truths


class Program:
    """It makes its steps at random. Small inputs are tried exhaustively, others at extremes."""

    def __init__(self, rng, bits):
        self.rng, self.bits, self.circuit = rng, bits, Circuit()
        spans = [self._span() for _ in range(rng.choice([1, 2, 2, 3]))]
        if prod(high - low + 1 for low, high in spans) <= _MOST_POINTS:
            self.points = list(product(*(range(low, high + 1) for low, high in spans)))
        else:
            self.points = [[extreme(rng, *one) for one in spans] for _ in range(_SAMPLES)]
        self.inputs = [unknown(self.circuit, *one) for one in spans]
        self.values = list(map(Both, self.inputs, zip(*self.points, strict=True)))
        self.words, self.pool = [], list(self.values)
        self.q = extreme(rng, 3, (1 << bits - 2) + 3) | 1

    def _span(self):
        half, q = 1 << self.bits - 1, self.rng.randrange(1, 1 << self.bits - 1)
        whole = [(-half, half - 1), (0, 2 * half - 1), (-q, q), (0, q), (0, 1), (-1, 1)]
        return self.rng.choice([*whole, narrow_span(self.rng, self.bits)])

    def check(self):
        """Evaluation also checks the range of every node, used or not."""
        for i, point in enumerate(self.points):
            pairs = zip(self.inputs, point, strict=True)
            at = Evaluation(self.circuit, {x.node: v for x, v in pairs if isinstance(x, Form)})
            for one in self.values:
                assert span(one.value)[0] <= at(one.value) == one.truths[i] <= span(one.value)[1]
            for one in self.words:
                assert number_of(one.value, at) == one.truths[i]

    def _columns(self, operands):
        count = len(self.points)
        return zip(
            *(x.truths if isinstance(x, Both) else [x] * count for x in operands), strict=True
        )

    def _applied(self, symbolic, plain, operands):
        value = symbolic(*(x.value if isinstance(x, Both) else x for x in operands))
        return Both(value, [plain(*column) for column in self._columns(operands)])

    def value(self, symbolic, plain, *operands):
        self.values.append(self._applied(symbolic, plain, operands))
        return self.values[-1]

    def word(self, symbolic, plain, *operands):
        found = self._applied(symbolic, plain, operands)
        found.truths = [x % (1 << found.value.bits) for x in found.truths]
        self.words.append(found)
        return found

    def alike(self, operation, *operands):
        return self.value(operation, operation, *operands)

    def add(self, x, y, c=1):
        return self.alike(lambda u, v: u + v * c, x, y)

    def times(self, x, y):
        return self.alike(operator.mul, x, y)

    def floor(self, x, k):
        return self.value(division.floor, operator.rshift, x, k)

    def signed(self, x, k):
        return self.value(division.signed, centred, x, k)

    def remainder(self, x, k):
        return self.value(division.remainder, lambda u, k: u % (1 << k), x, k)

    def less(self, x, y):
        return self.value(logic.less, operator.lt, x, y)

    def of(self, x, bits):
        return self.word(Word.of, lambda u, _: u, x, bits)

    def bitwise(self, operation, x, y):
        return self.word(operation, operation, x, y)

    def read(self, word):
        bits = word.value.bits
        if self.rng.random() < 0.3:
            self.word(lambda x: Word.of(x.value, bits), int, word)
        if self.rng.random() < 0.6:
            return self.value(lambda x: x.signed, lambda x: centred(x, bits), word)
        return self.value(lambda x: x.unsigned, int, word)

    def wrapped(self, x):
        """Perhaps through a register, as a compiler would have it."""
        bits = self.rng.choice([0, 0, self.bits, 2 * self.bits])
        return self.read(self.of(x, bits)) if bits else x

    def constant(self):
        top = 1 << self.rng.choice([2, self.bits, self.bits, 2 * self.bits])
        return self.rng.choice([self.q, extreme(self.rng, -top, top)])

    def recent(self):
        return self.rng.choice(self.rng.choice([self.pool[-1:], self.pool[-3:], self.values]))

    def operand(self):
        return self.recent() if self.rng.random() < 0.7 else self.constant()

    def condition(self):
        if self.rng.random() < 0.2:
            return self.value(logic.equal, operator.eq, self.recent(), self.operand())
        return self.less(self.recent(), self.rng.choice([0, self.q, self.operand()]))

    def grow(self, steps):
        for _ in range(steps):
            found = self.wrapped(self.rng.choice(_STEPS)(self, self.recent()))
            large = max(map(abs, span(found.value))) >> 4 * self.bits
            self.pool.append(self.signed(found, self.bits) if large else found)
        return self


def _sum(p, x):
    return p.add(x, p.operand(), p.rng.choice([1, -1, p.constant()]))


def _product(p, x):
    return p.times(x, p.operand())


def _long_product(p, x):
    u, v = (p.add(low, p.operand(), 2**16) for low in (x, p.operand()))
    return p.value(long_product, operator.mul, u, v)


def _division(p, x):
    k = p.rng.choice([p.bits, p.rng.randint(1, 2 * p.bits)])
    p.word(lambda u: Word.of(division.congruent(u, k), k), int, x)
    return p.rng.choice([p.floor, p.signed, p.remainder])(x, k)


def _barrett(p, x):
    k = p.rng.randint(p.bits - 1, 2 * p.bits)
    scaled = p.add(p.times(x, (1 << k) // p.q + p.rng.randrange(2)), p.rng.randrange(2) << k - 1)
    first = p.rng.randrange(k)
    return p.add(x, p.floor(p.wrapped(p.floor(scaled, first)), k - first), -p.q)


def _montgomery(p, x):
    k, wide = p.bits, p.times(x, p.operand())
    low = p.rng.choice([p.signed, p.remainder])(p.times(p.wrapped(wide), pow(p.q, -1, 1 << k)), k)
    if p.rng.random() < 0.5:
        return p.floor(p.add(wide, low, -p.q), k)
    return p.add(p.floor(wide, k), p.floor(p.times(low, p.q), k), -1)


def _plantard(p, x):
    k = p.bits
    wide = p.times(x, centred(p.constant() * pow(p.q, -1, 1 << 2 * k), 2 * k))
    high = p.signed(p.floor(wide, k), k)
    return p.floor(p.times(p.add(high, 1 << p.rng.randrange(3)), p.q), k)


def _conditional_subtraction(p, x):
    less = p.wrapped(p.add(x, -p.q))
    mask = p.of(p.floor(p.signed(less, p.bits), p.bits - 1), p.bits)
    return p.add(less, p.read(p.bitwise(operator.and_, mask, p.of(p.q, p.bits))))


def _unsigned_modulus(p, x):
    """Barrett's reduction with −q written as 2^bits − q."""
    h = p.floor(p.times(x, (1 << p.bits) // p.q), p.bits)
    return p.read(p.of(p.add(p.add(x, h, (1 << p.bits) - p.q), p.operand()), p.bits))


def _compared_dividend(p, x):
    """An exact quotient is corrected if its dividend has passed some threshold."""
    k = p.bits
    wide = p.add(x, p.remainder(p.times(x, -pow(p.q, -1, 1 << k)), k), p.q)
    threshold = (p.q << k) + p.rng.choice([0, 0, p.constant()])
    return p.add(p.floor(wide, k), p.less(wide, threshold), p.rng.choice([p.q, -p.q]))


def _end_of_a_high_half(p, x):
    k = p.bits
    wide = p.add(p.times(x, p.constant() * pow(p.q, -1, 1 << 2 * k)), p.rng.choice([0, p.q]))
    high = p.rng.choice([p.signed, p.remainder])(p.floor(wide, k), k)
    return p.value(logic.equal, operator.eq, high, p.rng.choice(span(high.value)))


def _equal_to_its_clipping(p, x):
    clipped = p.value(*p.rng.choice([(logic.minimum, min), (logic.maximum, max)]), x, p.constant())
    other = p.rng.choice([x, x, p.times(x, -1), p.add(x, 1)])
    return p.value(logic.equal, operator.eq, *p.rng.sample([clipped, other], 2))


def _selection(p, x):
    def plain(condition, u, v):
        return u if condition else v

    condition, y = p.condition(), p.operand()
    if p.rng.random() < 0.5:
        return p.value(logic.select, plain, condition, x, y)
    return p.read(p.word(selected, plain, condition, p.of(x, p.bits), p.of(y, p.bits)))


def _clipping(p, x):
    bits, signed = p.rng.randint(1, p.bits), p.rng.random() < 0.5
    low = -(1 << bits - 1) * signed
    choices = [
        (logic.minimum, min, x, p.operand()),
        (logic.maximum, max, x, p.operand()),
        (logic.saturated, lambda u, *_: min(max(u, low), low + 2**bits - 1), x, bits, signed),
    ]
    return p.value(*p.rng.choice(choices))


def _masked_swap(p, x):
    u, v, mask = (p.of(one, p.bits) for one in (x, p.operand(), p.times(p.condition(), -1)))
    if p.rng.random() < 0.5:
        return p.read(p.word(*[lambda u, v, mask: u & mask | v & ~mask] * 2, u, v, mask))
    change = p.bitwise(operator.and_, p.bitwise(operator.xor, u, v), mask)
    return p.read(p.bitwise(operator.xor, p.rng.choice([u, v]), change))


def _packed(p, x):
    """Two halves in a word, arithmetic on the whole of it, and a field of the result."""
    k = p.bits

    def pair(low, high):
        halves = p.of(low, k), p.of(high, k)
        return p.word(lambda u, v: Word.join([u, v]), lambda u, v: u | v << k, *halves)

    operation = p.rng.choice([operator.add, operator.sub, operator.mul, operator.xor, operator.or_])
    other = p.rng.choice([pair(p.operand(), p.operand()), p.of(p.operand(), 2 * k)])
    whole, start = p.bitwise(operation, pair(x, p.operand()), other), p.rng.randrange(2 * k)
    if p.rng.random() < 0.6:
        i = p.rng.randrange(2)
        return p.read(p.word(lambda u: u.lanes(k)[i], lambda u: u >> i * k, whole))
    bits = p.rng.randint(1, 2 * k - start)
    return p.read(p.word(lambda u: u.part(start, bits), lambda u: u >> start, whole))


def _on_bits(p, x):
    """Several operations in a row, with no reading between them."""
    k = p.bits
    word = p.of(x, k)
    for _ in range(p.rng.randint(1, 3)):
        word = p.word(
            *p.rng.choice(_word_operations(k, p.rng.randrange(k))), word, p.of(p.operand(), k)
        )
    return p.read(word)


def _word_operations(k, n):
    """Each on words, and on integers."""
    alike = [operator.and_, operator.or_, operator.xor, operator.add, operator.sub, operator.mul]
    alike += [lambda u, _: u << n, lambda u, _: u >> n, lambda u, _: ~u, lambda u, _: -u]
    return [
        *((operation, operation) for operation in alike),
        (lambda u, _: u.rotated(n), lambda u, _: u >> n | u << k - n),
        (lambda u, v: u.replaced(n, v.part(0, k - n)), lambda u, v: u % (1 << n) | v << n),
        (lambda u, _: u.part(0, k - n).extended(k, True), lambda u, _: centred(u, k - n)),
        (lambda u, _: u.part(0, k - n).extended(k), lambda u, _: u % (1 << k - n)),
    ]


_STEPS = [
    *[_sum, _sum, _product, _long_product, _division, _division, _barrett, _montgomery, _plantard],
    *[_conditional_subtraction, _selection, _clipping, _masked_swap, _packed, _on_bits],
    *[_unsigned_modulus, _compared_dividend, _end_of_a_high_half, _equal_to_its_clipping],
]
