"""CDG19's Karatsuba multipliers modulo q and modulo 3, with each leaf that the paper tried."""

from ringlab.errors import InputError, NotApplicable
from ringlab.kernels.avr import common
from ringlab.kernels.source import Source, Stage, layout
from ringlab.kernels.tuning import Tuning
from ringlab.report import excerpt
from ringlab.rings.ring import Ring
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy

METHODS = {
    "operand scanning": "operand_scanning.S",
    "product scanning": "hybrid.S",
    "hybrid": "hybrid.S",
    "arbitrary-degree Karatsuba": "arbitrary_degree.S",
}
_LONGEST_LEAF = 127


def width(ring: Ring, method: str) -> int:
    """The hybrid method's d, which must divide a leaf: as large as the registers allow."""
    if method != "hybrid":
        return 1
    return 4 if ring.q == 3 else 2


def _suits(ring: Ring) -> bool:
    return common.has_tables(ring) or (common.is_ntru_prime(ring) and ring.q == 3)


def _stages(strategy: Strategy, padded: int) -> list[Stage]:
    """Karatsuba's levels run depth first inside `polymul_multiply`, so they are one stage."""
    q = strategy.ring.q
    [levels] = strategy.tree.children

    def forward(side: str) -> Stage:
        return Stage(
            f"polymul_forward_{side}",
            (f"{side}_hat", side),
            [q],
            [q - 1],
            lambda held: [common.embedded(strategy, side, held[side][0])],
        )

    product = Stage(
        "polymul_multiply",
        ("c_hat", "a_hat", "b_hat"),
        [q],
        [255 if q == 3 else q - 1],
        lambda held: [
            common.resized(tree.multiply(levels, held["a_hat"][0], held["b_hat"][0]), 2 * padded)
        ],
    )
    return [forward("a"), forward("b"), product, common.fold_stage(strategy)]


def source(strategy: Strategy, method: str | None = None) -> Source:
    """The kernel for a chain `embed(size).karatsuba(layers=…)`.

    `method` is the leaf's algorithm, one of `METHODS`. By default it is the paper's choice.
    """
    ring, q = strategy.ring, strategy.ring.q
    method = method or ("hybrid" if q == 3 else "product scanning")
    if method not in METHODS:
        raise InputError(f"no leaf is named {excerpt(method)}; there are {', '.join(METHODS)}")
    padded = strategy.tree.children[0].product.b_size
    [leaves] = strategy.leaves
    [leaf] = leaves.b_shape
    d = width(ring, method)
    if not _suits(ring) or leaf % d or not d <= leaf <= min(_LONGEST_LEAF, padded // 2):
        raise NotApplicable(
            f"this code needs x^n − x − 1 modulo 3 or a 13-bit q, at least one level, and leaves "
            f"whose length is a multiple of {d} up to {_LONGEST_LEAF}; here they have {leaf}"
        )

    column = leaf * (q - 1) ** 2
    # A coefficient has `word` bytes, and the sum of a leaf's column has `total`.
    if q == 3:
        kind, word = "uint8", 1
        total = 1 if column < 256 else 2
        tables = {}
        paths = ["karatsuba/modulo_3.S"]
    else:
        kind, word = "int16", 2
        total = 4
        tables = common.table_sizes(q, 3 * (q - 1) + q // 2, column)
        paths = ["vectors.S", "fold.S"]
    own_bytes = {"operand_scanning.S": 2 * total, "arbitrary_degree.S": 2 * word + total}
    work = leaf * (own_bytes.get(METHODS[method], 0) // word)
    if q > 3:
        # The leaf also takes unsigned copies of its two operands.
        work += 2 * leaf
    paths += [f"karatsuba/{name}" for name in ("karatsuba.c", "words.inc", "recombine.S")]
    paths += [f"karatsuba/{METHODS[method]}"]
    sizes = {"PADDED": padded, "LEAF": leaf, "LEAF_WORK": work, "WIDTH": d}
    files = common.sources(ring, paths, **sizes, WORD=word, SUM=total, **tables)

    operand = layout([(kind, padded)])
    tail = padded - ring.n
    layouts = {"a_hat": operand, "b_hat": operand, "c_hat": layout([(kind, 2 * padded)])}
    stack = word * ((4 if q == 3 else 3) * padded - 2 * leaf + work)
    source = Source(files, layouts, _stages(strategy, padded), stack, tuned=True, tail=tail)
    return source.declared(strategy)


TUNINGS = [Tuning("karatsuba", _suits, False, source)]
