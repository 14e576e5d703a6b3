"""Signed machine words: what fits, and what happens to what does not."""

from typing import Any

from ringlab.arithmetic.modular import centre, integer
from ringlab.errors import InputError


def checked_bits(bits: Any) -> int:
    """The integer `bits`, if it is a word size. Toy sizes are allowed, for teaching."""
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
