"""Whether the high half of a wrapped product ever reaches the ends of its range.

Plantard's reduction takes the high half of c/q modulo 2^32, and for a small c that is never all
ones. Clang tests for this value in place of a conditional subtraction of q, so a proof has to know
that it cannot occur. We decide that by counting the terms of an arithmetic progression that fall
into an interval, modulo a power of two.
"""

from ringlab.symbolic.circuit import FloorRatio, Node


def sum_of_floors(count: int, step: int, start: int, modulus: int) -> int:
    """The sum of floor((start + step·i) / modulus) for 0 ≤ i < count, by Euclid's algorithm."""
    found = 0
    while count:
        found += step // modulus * (count * (count - 1) // 2) + start // modulus * count
        step, start = step % modulus, start % modulus
        # The points under the line are counted again with the two axes exchanged.
        count, start = divmod(start + step * count, modulus)
        step, modulus = modulus, step
    return found


def _takes(ratio: FloorRatio, bits: int, value: int) -> bool:
    """Whether the ratio has this value modulo 2^bits anywhere in the range of its node."""
    node, factor, constant, shift = ratio
    start = factor * node.low + constant - (value << shift)
    count, modulus = node.high - node.low + 1, 1 << shift + bits
    lower = sum_of_floors(count, factor, start - (1 << shift), modulus)
    return sum_of_floors(count, factor, start, modulus) > lower


def trim(node: Node) -> None:
    """If the node is ±(y − 2^k·h) for a quotient y, drop the ends that it never reaches."""
    if len(node.terms) != 2:
        return
    (_, multiple), (y, sign) = node.terms
    if abs(sign) == 1 and y.ratio and abs(multiple).bit_count() == 1:
        bits = abs(multiple).bit_length() - 1
        if not _takes(y.ratio, bits, sign * node.low):
            node.low += 1
        if not _takes(y.ratio, bits, sign * node.high):
            node.high -= 1
