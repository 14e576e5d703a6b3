"""Operations on each coefficient alone: scales, both ends of a lift, and the final reduction."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.compiler.ir import graph
from ringlab.compiler.ir.graph import Modulus, Node
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.ir.values import Vector, entries
from ringlab.compiler.lowering.lanes import HOLE, Along, Layout
from ringlab.compiler.lowering.operations import Builder, Computation, Held, Iterations, Operation
from ringlab.transforms.lift import garner

type Form = Literal["centred", "positive", "lazy"]
"""How residues modulo an odd q are left: within ±q/2, in 0..q − 1, or as they happen to be."""


class PendingScale(NamedTuple):
    """What the machine holds is the true result divided by `factor`, and times 2^shift.

    Inverse layers and Montgomery reductions each leave a factor, and Toom's interpolation leaves
    low bits. They are collected here, so that one multiplication and one shift at the end remove
    them all.
    """

    factor: int = 1
    shift: int = 0

    def applied(self, x: Ints, modulus: int) -> Ints:
        """The true result, given what the machine holds."""
        whole = modulus << self.shift
        return np.asarray(centre(x % whole * (self.factor % whole) % whole >> self.shift, modulus))


def _constant(value: int, m: Modulus) -> Ints:
    return np.array([[centre(value, m.value)]])


def _operation(
    builder: Builder,
    work: Computation,
    inputs: Sequence[Held],
    layout: Layout,
    into: range | None = None,
    by_halves: bool = True,
) -> tuple[Operation, Held]:
    """An operation that computes each coefficient from the same coefficient of its inputs.

    It works on the vectors in which its last input was written, so that the two can be merged.
    Without `by_halves`, the Cortex-M4 takes one coefficient to a register in place of two.
    """
    addresses, packed = np.stack([x.addresses for x in inputs], axis=1), inputs[-1].vectors
    writes = np.arange(len(addresses))[:, None]
    if packed is not None and into and ((packed == HOLE).any() or (np.diff(packed) != 1).any()):
        packed = None
    if builder.has_scalars and not by_halves:
        packed = writes
    iterations = Iterations(addresses, writes, writes[:, :0], np.ones((1, len(inputs)), np.float32))
    return builder.operation(work, iterations, addresses.T.ravel(), layout, packed, into)


def scaled(
    builder: Builder, modulus: int, x: Held, factor: int, layout: Layout
) -> tuple[Operation, Held]:
    """The operation that multiplies x by a constant. A factor of 1 makes a copy."""
    m = builder.modulus(modulus)
    c = _constant(factor, m)
    title = "copy" if factor == 1 else f"multiply by {c.item()}"
    work = Computation(
        title, m, lambda xs, _: [graph.scaled(xs[0], c, m)], 3, lambda y: y * c.item()
    )
    return _operation(builder, work, [x], layout)


def _low_bits(modulus: int, shift: int, signed: bool) -> Callable[[Routine, Vector], Vector]:
    """A function that takes a residue modulo a power of two out of a word that wraps.

    The residue lies in the bits above the lowest `shift`. It comes out centred if `signed`.
    """

    def residue(routine: Routine, x: Vector) -> Vector:
        # The Cortex-M4 has no arithmetic shift of the two halves of a register.
        if signed and (routine.width > 32 or x.bits == 32):
            unused = x.bits - modulus.bit_length() + 1
            x = (x << (unused - shift)) >> unused
        else:
            half = routine.constant(modulus // 2, x.bits)
            x = routine.shift_right(x, shift, signed=False)
            if signed:
                x = routine.mask(x + half, modulus - 1) - half
            else:
                x = routine.mask(x, modulus - 1)
        x.bound = entries(modulus // 2 if signed else modulus - 1)
        return x

    return residue


def _positive(routine: Routine, x: Vector) -> Vector:
    """From a centred residue to that in 0..q − 1."""
    q = routine.modulus
    routine.modulo(None)
    x = x + routine.mask(x >> x.bits - 1, q)
    routine.modulo(q)
    x.bound = entries(q - 1)
    return x


def _below_half(routine: Routine, x: Vector) -> Vector:
    """Modulo an even q, both q/2 and −q/2 are centred. This takes the second, as `centre` does."""
    q = routine.modulus
    routine.modulo(None)
    x = x - routine.mask(routine.constant(q // 2 - 1, x.bits) - x >> x.bits - 1, q)
    routine.modulo(q)
    x.bound = entries(q // 2)
    return x


def _centred(builder: Builder, x: Node | None, modulus: int, shift: int = 0) -> Node | None:
    m = builder.modulus(modulus)
    if m.wraps:
        return graph.apply(_low_bits(modulus, shift, signed=True), x, m)
    return graph.apply(lambda routine, y: routine.freeze(y), x, m)


def integers(builder: Builder, modulus: int, x: Held, layout: Layout) -> tuple[Operation, Held]:
    """The centred residues, which a lift takes for integers."""
    m = builder.modulus(modulus)
    has_tie = modulus % 2 == 0 and not m.wraps

    def body(inputs: Sequence[Node | None], constants: Sequence[Ints]) -> list[Node | None]:
        y = _centred(builder, inputs[0], modulus)
        return [graph.apply(_below_half, y, m) if has_tie else y]

    work = Computation("to the integers", Modulus(modulus), body, 3, lambda y: centre(y, modulus))
    return _operation(builder, work, [x], layout, by_halves=not has_tie)


def recombined(
    builder: Builder,
    modulus: int,
    residues: Sequence[tuple[int, Held, PendingScale]],
    layout: Layout,
) -> tuple[Operation, Held]:
    """From the results modulo each of a lift's moduli to the integers, and so modulo q.

    By Garner's method the integer is d₁ + m₁·d₂ + m₁m₂·d₃ + …, with digits that are centred.
    """
    moduli = [one for one, _, _ in residues]

    def body(inputs: Sequence[Node | None], constants: Sequence[Ints]) -> list[Node | None]:
        digits, weight = list[tuple[int, Node | None]](), 1
        for x, (one, _, own) in zip(inputs, residues, strict=True):
            m, inverse = builder.modulus(one), pow(weight, -1, one)
            terms = [(_constant(-w * inverse, m), digit) for w, digit in digits]
            x = graph.scaled(x, _constant(own.factor * inverse, m), m)
            x = graph.dot([(_constant(1, m), x), *terms], m) if terms else x
            digits.append((weight, _centred(builder, x, one, own.shift)))
            weight *= one
        m = builder.modulus(modulus)
        return [graph.dot(((_constant(w, m), digit) for w, digit in digits), m)]

    def meaning(x: Ints) -> Ints:
        parts = zip(residues, np.split(x, len(moduli)), strict=True)
        whole = garner(moduli, [own.applied(y, one) for (one, _, own), y in parts])
        return np.asarray(centre(whole, modulus), np.int64)

    m = builder.modulus(modulus)
    work = Computation("back from the integers", m, body, 9 * len(moduli), meaning, valid=modulus)
    return _operation(builder, work, [x for _, x, _ in residues], layout)


def in_form(routine: Routine, x: Vector, form: Form) -> Vector:
    """The same residue modulo an odd q, in this form."""
    if form == "positive":
        # The centred residue of x − h, plus h, lies in 0..2h.
        half = routine.constant(routine.modulus // 2, x.bits)
        return routine.freeze(x - half) + half
    return routine.freeze(x) if form == "centred" else x


def finished(
    builder: Builder,
    q: int,
    x: Held,
    pending: PendingScale,
    into: range,
    form: Form = "centred",
    distribute: bool = False,
) -> Operation:
    """The last operation, which removes the pending scale and writes the caller's array.

    The result is in the given form if q is odd, and else in 0..q − 1. With `distribute`, the scale
    is folded into the constants of the last layer.
    """
    m = builder.modulus(q)

    def body(inputs: Sequence[Node | None], constants: Sequence[Ints]) -> list[Node | None]:
        y = graph.scaled(inputs[0], _constant(pending.factor, m), m)
        y = graph.distributed(y) if distribute else y
        if m.wraps:
            return [graph.apply(_low_bits(q, pending.shift, signed=False), y, m)]
        if form != "lazy":
            y = graph.apply(partial(in_form, form=form), y, m)
        return [y if q % 2 else graph.apply(_positive, y, m)]

    title, instructions = ("the final reduction", 6) if form != "lazy" else ("the scale", 0)
    work = Computation(title, Modulus(q), body, instructions, lambda y: pending.applied(y, q))
    layout = Along.in_order(len(into))
    return _operation(builder, work, [x], layout, into, by_halves=m.wraps or q % 2 == 1)[0]
