"""What the kernels share: their constants, the tables of their reduction modulo q, and the fold."""

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.errors import NotApplicable
from ringlab.kernels.source import Stage
from ringlab.rings.ring import Ring
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.targets.cache import native


def is_ntru_prime(ring: Ring) -> bool:
    """Whether its polynomial modulus is xⁿ − x − 1."""
    return list(ring.modulus) == [-1, -1, *[0] * (ring.n - 2), 1]


def has_tables(ring: Ring) -> bool:
    """Whether it is xⁿ − x − 1 with an odd q of 13 bits, which Algorithm 1 reduces by tables."""
    return is_ntru_prime(ring) and ring.q.bit_length() == 13 and ring.q % 2 == 1


def table_sizes(q: int, short: int, column: int = 0) -> dict[str, int]:
    """How many entries each of Algorithm 1's tables needs.

    RT3 alone reduces sums up to `short`. The column sums of a schoolbook product, up to `column`,
    also need RT1 for their fourth byte and RT2 for their third.

    CDG19 fixes RT1 at 32 entries, for 29 bits. A column for p = 857 can have 30.
    """
    sizes = {"RT1": 0, "RT2": 0}
    if column:
        sizes = {"RT1": (column >> 24) + 1, "RT2": 256}
        short = max(short, 2 * (q - 1) + 2**16 - 1)
    sizes["RT3"] = (short >> 12) + 1
    if max(sizes.values()) > 256:
        raise NotApplicable(f"sums up to {max(short, column):,} are too large for the tables")
    return {f"{name}_ENTRIES": size for name, size in sizes.items()}


def sources(ring: Ring, paths: list[str], **values: int) -> dict[str, str]:
    """These files of native/avr, with constants.h and the macros that they include."""
    shared = ["macros.inc", *(["modulo_q.inc", "tables.S"] if ring.q > 3 else [])]
    constants = {"Q": ring.q, "N": ring.n} | values
    return native(*(f"avr/{path}" for path in shared + paths)) | {
        "constants.h": "".join(f"#define {name} {value}\n" for name, value in constants.items())
    }


def resized(x: Ints, size: int) -> Ints:
    """x, cut short or padded with zeros to this size."""
    return np.pad(x[:size], (0, max(0, size - len(x))))


def embedded(strategy: Strategy, side: str, x: Ints) -> Ints:
    """An operand after the first step, which pads it for a plain product."""
    [padded] = tree.forward(_first_step(strategy), side, x)
    return padded


def fold_stage(strategy: Strategy) -> Stage:
    """From the plain product back to the ring: the inverse of the first step."""
    first, q = _first_step(strategy), strategy.ring.q
    size = first.children[0].product.c_size
    return Stage(
        "polymul_inverse",
        ("c", "c_hat"),
        [q],
        [q // 2],
        lambda held: [tree.inverse(first, [resized(held["c_hat"][0], size)])],
    )


def _first_step(strategy: Strategy) -> tree.Node:
    return tree.Node.chain(strategy.steps[:1])
