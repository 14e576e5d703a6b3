"""Sketches of one shape each: for code written round a chain, and for tricks that need no roots."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from math import log2

from ringlab.arithmetic.modular import is_prime
from ringlab.kernels import families, stored
from ringlab.kernels.avr import common, four_russians
from ringlab.kernels.cortex_m4 import good, lanes
from ringlab.planner.sketch import Problem, Sketch
from ringlab.transforms.embed import LENGTH_LIMIT

SCHOOLBOOK = "schoolbook"
_PRIMES_TRIED = 4


def _own(family: str, name: str, chain: str, cycles: float, ram: int) -> Sketch:
    return Sketch(name, chain, family, family, cycles, ram)


def _cortex_m4(problem: Problem) -> Iterator[Sketch]:
    """For a ternary b. The cycles of a transform do not depend on the ring."""

    def stored_cycles(name: str, ring: str) -> float:
        return stored.needed(name, ring, problem.target).cycles

    ring = problem.ring
    if good.suits(ring):
        # The lift comes before the fold, which adds up two products' worth of terms.
        primes = filter(is_prime, count(-(-4 * problem.largest // 512) * 512 + 1, 512))
        for prime in islice(primes, _PRIMES_TRIED):
            chain = f'lift({prime}).embed("x^1536-1").good_thomas(3, 512).cooley_tukey(2, layers=9)'
            yield _own("good", "good-3x512", chain, stored_cycles("good-1536", "sntrup761"), 12_288)
        if (ring.q - 1) % 153 == 0:
            yield _own(
                "radix-17",
                "mirrored",
                families.RADIX_17,
                stored_cycles("mirrored-1530", "sntrup761"),
                6_120,
            )
    if lanes.suits(ring) and ring.n > lanes.LEAF:
        size = 1 << (ring.n + 1).bit_length()
        cycles = stored_cycles("tmvp-lanes", "ntruhps2048509") * 3 ** log2(size / 512)
        yield _own("lanes", f"lanes-{size}", families.lanes_chain(ring.n), cycles, 8 * size)


def _avr(problem: Problem) -> Iterator[Sketch]:
    ring, n = problem.ring, problem.ring.n
    if common.has_tables(ring) and problem.start.small:
        size = n + -n % (four_russians.DIGITS * four_russians.LANES)
        chain = f"embed({size}).by_signs()"
        yield _own("four-russians", f"by-signs-{size}", chain, 2.5 * size**2, 4 * size)
    if common.has_tables(ring) or (common.is_ntru_prime(ring) and ring.q == 3):
        width, product, addition = (4, 5, 15) if ring.q == 3 else (1, 26, 80)
        for layers in range(1, n.bit_length()):
            size = n + -n % (width << layers)
            leaf = size >> layers
            cycles = 3**layers * leaf * (product * leaf + 3 * addition)
            chain = f"embed({size}).karatsuba(2, layers={layers})"
            yield _own("halving", f"halving-{size}-{leaf}", chain, cycles, 3 * size)


def _without_roots(problem: Problem) -> Iterator[Sketch]:
    n, q, codes = problem.ring.n, problem.ring.q, problem.codes(problem.word)
    rates, family = codes[0], codes[0].engine.family
    cycles = n * (n * codes[-1].product / 1.3 + codes[-1].layer)
    yield Sketch(SCHOOLBOOK, "", None, SCHOOLBOOK, cycles, 0)
    if problem.start.small:
        yield Sketch("by-signs", "by_signs()", None, "signs", 1.1 * cycles, 0)
    if q % 2 == 0 or n < 32:
        return
    length = 1 << (2 * n - 2).bit_length()
    forms = [("schoenhage", length, f'embed("x^{length}-1").')]
    forms += [("nussbaumer", n, "")] * (problem.twist == -1 and n.bit_count() == 1)
    for trick, size, start in forms:
        width = 1 << (size.bit_length() - 1) // 2 - (trick == "nussbaumer" and size < 64)
        leaf = 2 * width if trick == "schoenhage" else size // width
        layers = (2 * size // leaf).bit_length() - 1
        cycles = 2 * size * (0.7 * layers * rates.layer + leaf * rates.product)
        chain = f"{start}{trick}({width}).symbolic_fft()"
        yield Sketch(f"{trick}-{size}", chain, family, trick, cycles, 8 * size)
    if problem.twist == -1 and n % 8 == 0 and is_prime(q):
        for layers in range(2, (n & -n).bit_length() - 1):
            # Bruun's factors are those of an NTT over the field with q² elements.
            if (q + 1) % (2 << layers) == 0 or (q * q - 1) % (8 << layers) == 0:
                cycles = n * (2 * layers * rates.layer + 1.5 * (n >> layers) * rates.product)
                name = f"bruun-{n}-{n >> layers}"
                yield Sketch(name, f"bruun(layers={layers})", family, "bruun", cycles, 4 * n)


def _radix_3_shapes(problem: Problem) -> Iterator[tuple[str, int, int]]:
    """The embedding, if one is needed, the number of blocks and their width."""
    n, q = problem.ring.n, problem.ring.q
    trinomial = n % 2 == 0 and {e: -c % q for e, c in problem.low.items()} == {0: 1, n // 2: 1}
    for d in (3**t for t in range(1, n.bit_length()) if 3**t < n):
        # The width must be a multiple of `step`, so that x has a high enough order.
        for blocks, step, own in (d, d // 3, problem.twist in (1, -1)), (2 * d, d, trinomial):
            if own and n % (blocks * step) == 0:
                yield "", blocks, n // blocks
            width = -(-(2 * n - 1) // (blocks * step)) * step
            size = blocks * width
            if size <= LENGTH_LIMIT:
                rest = "-1" if blocks == d else f"+x^{size // 2}+1"
                yield f'embed("x^{size}{rest}").', blocks, width


def _schoenhage_3(problem: Problem) -> Iterator[Sketch]:
    """The one shape that the model likes best."""
    q, code = problem.ring.q, problem.codes(problem.word)[0]
    if q % 3 == 0 or problem.ring.n < 32:
        return
    product, found = (code.wrapping if q % 2 == 0 else code.splitter).product, []
    for start, blocks, width in _radix_3_shapes(problem):
        size, chain = blocks * width, f"{start}schoenhage({width}, radix=3).symbolic_fft()"
        cycles = 2 * size * (log2(blocks) * code.layer + 2 * width * product)
        found.append(
            Sketch(
                f"schoenhage-3-{size}", chain, code.engine.family, "schoenhage-3", cycles, 8 * size
            )
        )
    yield min(found, key=lambda sketch: sketch.cycles)


def _for_one_product(problem: Problem) -> Iterator[Sketch]:
    yield from _without_roots(problem)
    yield from _schoenhage_3(problem)
    if "good" in problem.backend.families and problem.start.small:
        yield from _cortex_m4(problem)
    if "halving" in problem.backend.families:
        yield from _avr(problem)


def sketches(problem: Problem) -> Iterator[Sketch]:
    for sketch in _for_one_product(problem):
        yield replace(sketch, cycles=problem.products * sketch.cycles)
