"""Running a program word for word, as its C does, with every word that wraps around noted."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ringlab.arithmetic.machine import Arithmetic, MontgomeryArithmetic, WrappingArithmetic
from ringlab.arithmetic.modular import Ints, centre
from ringlab.operators.division import Remainder
from ringlab.operators.passes import Pass
from ringlab.operators.values import Add, Dot, Negate, Read, Value, factor_on
from ringlab.strategies.program import Action, Array, Copy, Program, Recombine, Schoolbook
from ringlab.strategies.reducing import Reduce
from ringlab.strategies.tree import as_signs, window
from ringlab.transforms.lift import garner

type Watcher = Callable[[Action, Value | None, Any], None]
"""It is called with each value of a pass and its results, which have a row for each iteration.
For any other action, it is called with None and what the action wrote."""


class Wrap(NamedTuple):
    """A word that could not hold its value."""

    action: Action
    exact: int
    held: int


def _signed(x: Any, bits: int) -> Any:
    return ((x + (1 << bits - 1)) & ((1 << bits) - 1)) - (1 << bits - 1)


def _in_words(one: Pass, arithmetic: Arithmetic) -> set[Value]:
    """The values that C keeps in a word. It holds other sums of 16-bit words in an int."""
    uses = Counter(operand for value in one.values for operand in value.operands())
    kept = {value for value in one.values if arithmetic.bits == 32 or uses[value] > 1}
    kept |= {value for value in one.values if isinstance(value, Dot)}
    if isinstance(arithmetic, MontgomeryArithmetic):
        kept |= {value.value for value in one.values if isinstance(value, Reduce)}
    return kept | set(one.writes.values())


def _narrow(sums: Any, arithmetic: Arithmetic) -> Any:
    """A sum of products, reduced to one word."""
    m, bits = arithmetic.modulus, arithmetic.bits
    if isinstance(arithmetic, MontgomeryArithmetic):
        multiple = _signed(_signed(sums, bits) * _signed(pow(m, -1, 1 << bits), bits), bits)
        return (sums - multiple * m) >> bits
    return sums if isinstance(arithmetic, WrappingArithmetic) else centre(sums, m)


def _reduce(x: Any, arithmetic: Arithmetic) -> Any:
    if isinstance(arithmetic, MontgomeryArithmetic):
        v, shift = arithmetic.barrett.multiplier, arithmetic.barrett.shift
        return x - arithmetic.modulus * ((x * v + (1 << shift - 1)) >> shift)
    return centre(x, arithmetic.modulus)


class Interpreter:
    """Runs a program on a batch of operands, which are the columns of a and b.

    `product()` gives the results, and `wraps` then lists the words that overflowed. That list is
    exact for arrays of Python integers. With int64, a sum of products can wrap unseen.
    """

    def __init__(self, program: Program, a: Ints, b: Ints, watcher: Watcher | None = None) -> None:
        self.program, self.wraps, self._watcher = program, list[Wrap](), watcher
        self._memory: dict[Array, Any] = {program.outside["a"]: a, program.outside["b"]: b}

    def steps(self) -> Iterator[Action]:
        """Run one action at a time."""
        for action in self.program.actions:
            self._memory[action.target] = self._run(action)
            yield action

    def product(self) -> Ints:
        *_, last = self.steps()
        return np.asarray(self._memory[last.target], np.int64)

    def _word(self, x: Any, action: Action) -> Any:
        """What the action's target holds once it is given x. The first wrap is noted."""
        arithmetic = action.target.arithmetic or action.arithmetic
        if isinstance(arithmetic, WrappingArithmetic):
            return x & arithmetic.limit
        if abs(x).max() <= arithmetic.limit:
            return x
        held = _signed(x, arithmetic.bits)
        wrapped = np.flatnonzero(held != x)
        if len(wrapped):
            self.wraps.append(Wrap(action, int(x.flat[wrapped[0]]), int(held.flat[wrapped[0]])))
        return held

    def _run(self, action: Action) -> Any:
        work, m = action.work, action.arithmetic.modulus
        x, *others = (self._memory[source] for source in action.sources)
        match work:
            case Pass():
                return self._pass(action, work, x)
            case Copy():
                y = self._copy(action, work, x)
            case Schoolbook():
                y = self._word(_schoolbook(work, action.arithmetic, x, *others), action)
            case Remainder():
                y = work.apply(x, m)
            case Recombine():
                y = centre(garner(work.moduli, [x, *others]), m).astype(x.dtype)
        if self._watcher:
            self._watcher(action, None, y)
        return y

    def _copy(self, action: Action, work: Copy, x: Any) -> Any:
        m, x = action.arithmetic.modulus, x[work.source : work.source + work.size]
        if work.function == "reduce":
            x = _reduce(x, action.arithmetic)
        elif work.function:
            x = x % m if work.function == "positive" else centre(x, m)
        y = self._memory.get(action.target, np.zeros((action.target.size, x.shape[1]), x.dtype))
        y = y.copy()
        y[work.target : work.target + work.size] = self._word(x >> work.shift, action)
        return y

    def _pass(self, action: Action, one: Pass, x: Any) -> Any:
        arithmetic, done = action.arithmetic, dict[Value, Any]()
        kept, shape = _in_words(one, arithmetic), (*one.shape, x.shape[1])
        for value in one.values:
            match value:
                case Read():
                    at, reads = one.locate(value)
                    result = x[at] * reads[..., None]
                case Add(left, right, sign):
                    result = done[left] + sign * done[right]
                case Negate(operand, when):
                    signs = np.where(when.on(one.grid) if when else True, -1, 1)
                    result = done[operand] * signs[..., None]
                case Dot(terms):
                    sums = sum(factor_on(f, one.grid)[..., None] * done[v] for f, v in terms)
                    result = _narrow(sums, arithmetic)
                case Reduce(operand):
                    result = _reduce(done[operand], arithmetic)
                case _:
                    result = np.zeros(shape, x.dtype)
            done[value] = self._word(result, action) if value in kept else result
            if self._watcher:
                self._watcher(action, value, done[value].reshape(-1, x.shape[1]))
        y = np.zeros((one.outputs, x.shape[1]), x.dtype)
        places = np.stack([one.spread(at.on(one.grid)) for at in one.writes], axis=1)
        written = np.stack([done[value] for value in one.writes.values()], axis=-2)
        y[places.ravel()] = written.reshape(-1, x.shape[1])
        return y


def _schoolbook(work: Schoolbook, arithmetic: Arithmetic, a: Any, b: Any) -> Any:
    product, batch = work.product, a.shape[1]
    if work.by_signs:
        b = as_signs(b)
    a, b = a.reshape(-1, *product.a_shape, batch), b.reshape(-1, *product.b_shape, batch)
    full = np.zeros((product.count, *product.full_shape, batch), a.dtype)
    for at in np.ndindex(product.b_shape):
        terms = a * b[window(at, (1,) * len(at))]
        full[window(at, product.a_shape)] += terms if work.lazy else _narrow(terms, arithmetic)
    return _narrow(full[window(product.c_start, product.c_shape)], arithmetic).reshape(-1, batch)
