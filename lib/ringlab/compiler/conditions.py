"""What is settled before any code is made: the word size, and whether the schedule can be met."""

from ringlab.arithmetic.words import largest
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.lowering.walk import is_layer
from ringlab.errors import NotApplicable
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Lift

SHORT_MODULUS = 2**14
"""Up to this, sums of a few residues fit 16 bits, and words of that size are the default."""


def outer_bits(strategy: Strategy) -> int:
    """The bits of the words in which the caller passes coefficients."""
    q = strategy.ring.q
    return 16 if (q // 2 if q % 2 else q - 1) <= largest(16) else 32


def _largest_short_modulus(m: int, is_asked_for: bool) -> int:
    """The largest modulus of m's kind that gets words of 16 bits."""
    if m.bit_count() == 1:
        return 2**16
    return 2**15 if is_asked_for else SHORT_MODULUS


def word_size(strategy: Strategy) -> int:
    """The bits of a word: as scheduled, or else 16 if that suffices for every modulus, and 32."""
    asked = strategy.scheduled.word
    wide = [strategy.ring.q] if outer_bits(strategy) == 32 else []
    for _, node in strategy.tree.walk():
        m = node.product.modulus
        if m > _largest_short_modulus(m, asked is not None):
            wide.append(m)
        if isinstance(node.step, Lift) and any(x.product.modulus == 2**16 for x in node.children):
            wide.append(2**16)
    if wide and asked == 16:
        raise NotApplicable(
            f"residues modulo {max(wide)} and their sums do not fit words of 16 bits"
        )
    return asked or (32 if wide else 16)


def _layers(node: tree.Node) -> int:
    """The most layers on any path from this node down to a leaf."""
    below = max(map(_layers, node.children), default=0)
    return below + 1 if is_layer(node.step) else below


def _check_gain(strategy: Strategy, lanes: int) -> None:
    """Refuse a few long base products. A C compiler does better there, as it vectorises them."""
    if not strategy.steps:
        raise NotApplicable("it has no trick, and is the schoolbook method")
    most = max(leaf.count for leaf in strategy.leaves)
    if 4 * most <= lanes:
        raise NotApplicable(f"its base products would fill only {most} of {lanes} lanes")


def check(strategy: Strategy, machine: type[Routine], word: int) -> None:
    """Raise `NotApplicable` if the strategy is not for the compiler, or its schedule impossible."""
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
