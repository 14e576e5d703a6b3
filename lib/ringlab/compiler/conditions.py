"""What is settled before any code is made: the word size, and whether the schedule can be met."""

from ringlab.compiler.ir.routine import Routine, largest
from ringlab.compiler.lowering.walk import is_layer
from ringlab.errors import NotApplicable
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Lift

SHORT_MODULUS = 2**14
"""Up to this, sums of a few residues fit 16 bits, and words of that size are the default."""


def outer_bits(strategy: Strategy) -> int:
    """Of the caller's coefficients."""
    q = strategy.ring.q
    return 16 if (q // 2 if q % 2 else q - 1) <= largest(16) else 32


def word_size(strategy: Strategy) -> int:
    """Sixteen bits where they are enough for every modulus."""
    needs = {strategy.ring.q: outer_bits(strategy) == 32}
    asked = strategy.scheduled.word
    for _, node in strategy.tree.walk():
        m, lifted = node.product.modulus, node.children if isinstance(node.step, Lift) else ()
        limit = 2**16 if m & m - 1 == 0 else 2**15 if asked else SHORT_MODULUS
        needs[m] = needs.get(m, False) or m > limit
        needs |= {one.product.modulus: True for one in lifted if one.product.modulus == 2**16}
    wide = [m for m, needed in needs.items() if needed]
    if wide and asked == 16:
        raise NotApplicable(
            f"residues modulo {max(wide)} and their sums do not fit words of 16 bits"
        )
    return asked or (32 if wide else 16)


def _layers(node: tree.Node) -> int:
    return is_layer(node.step) + max(map(_layers, node.children), default=0)


def _check_gain(strategy: Strategy, lanes: int) -> None:
    """A C compiler does better with a few long base products, whose loops it vectorises."""
    if not strategy.steps:
        raise NotApplicable("it has no trick, and is the schoolbook method")
    if 4 * (most := max(leaf.count for leaf in strategy.leaves)) <= lanes:
        raise NotApplicable(f"its base products would fill only {most} of {lanes} lanes")


def check(strategy: Strategy, machine: type[Routine], word: int) -> None:
    schedule, layers, lanes = strategy.scheduled, _layers(strategy.tree), machine.lanes(word)
    if not strategy.strict:
        raise NotApplicable("it was made with strict=False, and tuned code trusts its algebra")
    if any(leaf.by_signs for _, leaf in strategy.tree.leaves()):
        raise NotApplicable("its base products go by signs, and the compiler's multiply")
    if strategy.ring.n < lanes:
        raise NotApplicable(f"its {strategy.ring.n} coefficients do not fill a vector of {lanes}")
    if not schedule.is_for_the_compiler:
        _check_gain(strategy, lanes)
    if schedule.reduction not in (None, *machine.methods[word]):
        raise NotApplicable(
            f"this instruction set has no {str(schedule.reduction).capitalize()} product in words "
            f"of {word} bits; it has {' and '.join(map(str.capitalize, machine.methods[word]))}"
        )
    if schedule.merge and sum(schedule.merge) != layers:
        raise NotApplicable(
            f"it has {layers} layers, and the schedule merges {sum(schedule.merge)}"
        )
    for layer in *(schedule.reduce_forward or ()), *(schedule.reduce_inverse or ()):
        if layer > layers:
            raise NotApplicable(
                f"it has {layers} layers, and the schedule reduces after layer {layer}"
            )
