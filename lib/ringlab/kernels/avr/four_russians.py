"""Our kernel for a ternary operand: tables of signed sums of a, from which b picks rows."""

from collections.abc import Mapping

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.kernels.avr import common
from ringlab.kernels.source import Source, Stage, layout
from ringlab.kernels.tuning import Tuning
from ringlab.rings.ring import Ring
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy

DIGITS = 4
"""How many coefficients of b pick one row. With five, the table costs more than it saves."""
LANES = 12
"""How many sums stay in registers. They take 24 of the 32."""
_PATTERNS = 3**DIGITS
_ROW = 2 * LANES
"""The bytes in a row of the table."""
_END = 2**16 - 1


def _suits(ring: Ring) -> bool:
    """A carry out of a sum is added back as 2¹⁶ mod q, and that must not carry again."""
    return common.has_tables(ring) and LANES * ring.q + 2**16 % ring.q <= 2**16


def offsets(b: Ints, steps: int) -> Ints:
    """Where the row of each step's pattern starts in a table, and then the end mark."""
    shifted = (common.resized(np.pad(b, (LANES * r, 0)), steps) for r in range(DIGITS))
    rows = _PATTERNS // 2 + sum(3**r * trits for r, trits in enumerate(shifted))
    return np.append(_ROW * np.asarray(rows), _END)


def _stages(strategy: Strategy, steps: int, sums: int) -> list[Stage]:
    q = strategy.ring.q
    [plain] = strategy.tree.children

    def product(held: Mapping[str, list[Ints]]) -> list[Ints]:
        # A pattern's lowest digit is b itself.
        b = (held["b_hat"][0][: strategy.ring.n] // _ROW) % 3 - 1
        c = tree.multiply(plain, held["a_hat"][0], common.embedded(strategy, "b", b))
        return [common.resized(c, sums)]

    return [
        Stage(
            "polymul_forward_a",
            ("a_hat", "a"),
            [q],
            [q // 2],
            lambda held: [common.embedded(strategy, "a", held["a"][0])],
        ),
        Stage(
            "polymul_forward_b",
            ("b_hat", "b"),
            [2**16],
            [None],
            lambda held: [offsets(common.embedded(strategy, "b", held["b"][0]), steps)],
        ),
        Stage("polymul_multiply", ("c_hat", "a_hat", "b_hat"), [q], [None], product),
        common.fold_stage(strategy),
    ]


def source(strategy: Strategy) -> Source:
    """The kernel for `embed(size).by_signs()`, where the size is a multiple of DIGITS · LANES."""
    ring = strategy.ring
    [plain] = strategy.leaves
    tile = DIGITS * LANES
    padded, steps = plain.b_size, ring.n + tile - 1
    assert padded % tile == 0
    sums = max(padded - tile + steps, 2 * ring.n)
    layouts = {
        "a_hat": layout([("int16", padded)]),
        "b_hat": layout([("uint16", steps + 1)]),
        "c_hat": layout([("uint16", sums)]),
    }
    files = common.sources(
        ring,
        ["four_russians/four_russians.c", "four_russians/rows.S", "fold.S"],
        DIGITS=DIGITS,
        LANES=LANES,
        PATTERNS=_PATTERNS,
        PADDED=padded,
        STEPS=steps,
        **common.table_sizes(ring.q, 3 * (2**16 - 1) + ring.q // 2),
    )
    stack = 2 * sums + _PATTERNS * _ROW
    source = Source(files, layouts, _stages(strategy, steps, sums), stack, tuned=True, tail=tile)
    return source.declared(strategy)


TUNINGS = [Tuning("four-russians", _suits, True, source)]
