"""Signed machine words: what fits, and what happens to what does not."""

from typing import Any

from ringlab.arithmetic.modular import centre, integer
from ringlab.errors import InputError
from ringlab.report import Table


def checked_bits(bits: Any) -> int:
    """A word size. Toy sizes are welcome, for teaching."""
    size = integer(bits, "the word size", least=2)
    if size > 64:
        raise InputError(f"the word size must be at most 64 bits, not {size}")
    return size


def largest(bits: int) -> int:
    """The largest value of a signed word."""
    return (1 << (bits - 1)) - 1


def wrap(value: Any, bits: int) -> Any:
    """What a signed word of this size holds after it is given `value`."""
    return centre(value, 1 << checked_bits(bits))


def add_only_layers(bound: int, layers: int, bits: int) -> Table:
    """Follow layers of (a, b) → (a + b, a − b), with no reduction, on inputs up to `bound`.

    The worst case is attained, by the input whose entries all equal `bound`. So each row is a
    proof where it fits and a counterexample where it does not.
    """
    bound, bits = integer(bound, "the bound", least=0), checked_bits(bits)
    layers = integer(layers, "the number of layers", least=1)
    if layers > 64 or bound > largest(bits):
        raise InputError(f"the inputs must fit {bits} bits, and there are at most 64 layers")
    rows = [
        {
            "layer": layer,
            "worst case": bound << layer,
            "the word holds": wrap(bound << layer, bits),
            "fits": bound << layer <= largest(bits),
        }
        for layer in range(1, layers + 1)
    ]
    note = "No layer can overflow."
    for row in rows:
        if not row["fits"]:
            note = (
                f"Layer {row['layer']} overflows when every input is {bound}: {row['worst case']} "
                f"wraps to {row['the word holds']}. Reduce before layer {row['layer']}."
            )
            break
    return Table(rows, f"Add-only layers in {bits} bits, inputs up to {bound}", note)
