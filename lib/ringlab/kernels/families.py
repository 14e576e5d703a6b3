"""The families of chains that a special generator takes, in place of the compiler.

A family is a function that makes a strategy's source, or raises `NotApplicable` to say what its
code needs. The planner knows the families by the keys of the tables at the end of this file.
"""

from collections.abc import Callable

from ringlab.errors import NotApplicable
from ringlab.kernels.avr import common, four_russians, karatsuba
from ringlab.kernels.cortex_m4 import good, lanes, tmvp
from ringlab.kernels.cortex_m4.modulo_4591.mixed_radix import DESIGNS
from ringlab.kernels.dispatch import with_fallback
from ringlab.kernels.source import Source
from ringlab.kernels.vector import blocks, neon_layers, wrapping
from ringlab.kernels.vector.blocks.place import LANES
from ringlab.kernels.vector.wrapping.chain import BilinearChain
from ringlab.strategies import chains
from ringlab.strategies.equality import same
from ringlab.strategies.strategy import Strategy
from ringlab.transforms import bilinear_algorithms

type Family = Callable[[Strategy], Source]

PACKED_LEAVES = range(6, 17)
RADIX_17 = 'embed("x^1530-1").rotate(360).rader(17).cooley_tukey(3, layers=2)'


def _need(holds: object, what: str) -> None:
    if not holds:
        raise NotApplicable(f"this code needs {what}")


def _or_refuse(make: Callable[[Strategy], Source | None], what: str) -> Family:
    """A family from a generator that gives None for a strategy that it does not take."""

    def family(strategy: Strategy) -> Source:
        if found := make(strategy):
            return found
        raise NotApplicable(f"this code needs {what}")

    return family


def _is(strategy: Strategy, chain: str) -> bool:
    """Whether it is this chain, however that was spelt."""
    return same(strategy, chains.follow(Strategy(strategy.ring, strategy.workload), chain))


def _by_signs(strategy: Strategy) -> bool:
    return any(leaf.by_signs for _, leaf in strategy.tree.leaves())


def _blocks(strategy: Strategy) -> Source:
    whole = all(leaf.b_size // leaf.count % LANES == 0 for leaf in strategy.leaves)
    _need(whole and strategy.steps, f"leaves of whole vectors of {LANES}")
    return with_fallback(strategy, blocks.lowered(strategy))


def _neon_layers(strategy: Strategy) -> Source:
    ring, moduli = strategy.ring, {leaf.modulus for leaf in strategy.leaves}
    suits = common.is_ntru_prime(ring) and ring.q < 2**14 and ring.q % 2 and moduli == {ring.q}
    whole = all(len(leaf.variables) == 1 and leaf.b_shape[0] % 8 == 0 for leaf in strategy.leaves)
    rings = all(leaf.relations for leaf in strategy.leaves) and len(strategy.steps) > 1
    _need(suits and whole and rings, "x^n − x − 1, an odd q < 2¹⁴, and leaves of whole vectors")
    return neon_layers.source(strategy)


def _packed(strategy: Strategy) -> Source:
    chain = BilinearChain.of(strategy)
    if not chain or chain.leaf not in PACKED_LEAVES:
        raise NotApplicable(f"this code needs {_BILINEAR}")
    known = [
        bilinear_algorithms.toom(3),
        bilinear_algorithms.toom(4),
        bilinear_algorithms.karatsuba(2),
        bilinear_algorithms.karatsuba(3),
    ]
    _need(all(step.scheme in known for step in chain.steps), "Toom's default points")
    return tmvp.Packed(strategy, unroll=192, inline=1).source()


def lanes_chain(n: int) -> str:
    """The chain of the Cortex-M4's Toeplitz product for a ternary b."""
    size = 1 << (n + 1).bit_length()
    return f"toeplitz({size}).karatsuba(layers={(size // lanes.LEAF).bit_length() - 1})"


def _lanes(strategy: Strategy) -> Source:
    ring = strategy.ring
    _need(strategy.small and lanes.suits(ring) and ring.n > lanes.LEAF, "a cyclic ring modulo 2¹¹")
    _need(_is(strategy, lanes_chain(ring.n)), f"the chain {lanes_chain(ring.n)}")
    return lanes.tuned(strategy)


def _radix_17(strategy: Strategy) -> Source:
    ring = strategy.ring
    suits = strategy.small and good.suits(ring) and 720 < ring.n <= 765 and ring.q < 2**13
    _need(suits and _is(strategy, RADIX_17), f"x^n − x − 1, a ternary b and the chain {RADIX_17}")
    return DESIGNS["mirrored-1530"](strategy).multiplier().source()


def _halving(strategy: Strategy) -> Source:
    first, *rest = [step.name for step in strategy.steps] or [""]
    plain = first == "embed" and not strategy.leaves[0].relations and not _by_signs(strategy)
    known = all(
        getattr(step, "scheme", None) == bilinear_algorithms.karatsuba()
        for step in strategy.steps[1:]
    )
    _need(plain and rest and known, "a plain product that Karatsuba's trick halves")
    return karatsuba.source(strategy)


def _four_russians(strategy: Strategy) -> Source:
    [tuning], tile = four_russians.TUNINGS, four_russians.DIGITS * four_russians.LANES
    size = strategy.ring.n + -strategy.ring.n % tile
    _need(strategy.small and tuning.suits(strategy.ring), "x^n − x − 1, a 13-bit q, a ternary b")
    _need(_is(strategy, f"embed({size}).by_signs()"), f"the chain embed({size}).by_signs()")
    return four_russians.source(strategy)


_BILINEAR = "bilinear algorithms modulo x^n − c and a power of two"
_GOOD = "Good's 3 × 512 for x^n − x − 1, with a prime that leaves its words room"

AVX2: dict[str, Family] = {"wrapping": _or_refuse(wrapping.avx2, _BILINEAR), "blocks": _blocks}
NEON: dict[str, Family] = {
    "wrapping": _or_refuse(wrapping.neon, _BILINEAR),
    "neon-layers": _neon_layers,
}
CORTEX_M4: dict[str, Family] = {
    "good": _or_refuse(good.tuned, _GOOD),
    "radix-17": _radix_17,
    "packed": _packed,
    "lanes": _lanes,
}
AVR: dict[str, Family] = {"halving": _halving, "four-russians": _four_russians}
