"""Sketches that have one shape each: those of special generators, and tricks that need no roots."""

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
_LEAST_DEGREE = 32
"""Below this degree, the tricks that need no roots are not sketched."""


def _for_generator(family: str, name: str, chain: str, cycles: float, ram: int) -> Sketch:
    """A sketch for a special generator, which is a kind of its own."""
    return Sketch(name, chain, family, family, cycles, ram)


def _cortex_m4(problem: Problem) -> Iterator[Sketch]:
    """Chains for a ternary b. Their cycles are taken from the named kernels with those chains."""

    def stored_cycles(name: str, ring: str) -> float:
        return stored.needed(name, ring, problem.target).cycles

    ring = problem.ring
    if good.suits(ring):
        # The lift comes before the fold, which adds up two products' worth of terms.
        primes = filter(is_prime, count(-(-4 * problem.largest // 512) * 512 + 1, 512))
        for prime in islice(primes, _PRIMES_TRIED):
            chain = f'lift({prime}).embed("x^1536-1").good_thomas(3, 512).cooley_tukey(2, layers=9)'
            yield _for_generator(
                "good", "good-3x512", chain, stored_cycles("good-1536", "sntrup761"), 12_288
            )
        if (ring.q - 1) % 153 == 0:
            yield _for_generator(
                "radix-17",
                "mirrored",
                families.RADIX_17,
                stored_cycles("mirrored-1530", "sntrup761"),
                6_120,
            )
    if lanes.suits(ring) and ring.n > lanes.LEAF:
        size = 1 << (ring.n + 1).bit_length()
        cycles = stored_cycles("tmvp-lanes", "ntruhps2048509") * 3 ** log2(size / 512)
        yield _for_generator(
            "lanes", f"lanes-{size}", families.lanes_chain(ring.n), cycles, 8 * size
        )


def _avr(problem: Problem) -> Iterator[Sketch]:
    """Chains for the AVR's generators: adding by signs, and Karatsuba's algorithm."""
    ring, n = problem.ring, problem.ring.n
    if common.has_tables(ring) and problem.start.small:
        size = n + -n % (four_russians.DIGITS * four_russians.LANES)
        chain = f"embed({size}).by_signs()"
        yield _for_generator("four-russians", f"by-signs-{size}", chain, 2.5 * size**2, 4 * size)
    if common.has_tables(ring) or (common.is_ntru_prime(ring) and ring.q == 3):
        width, product, addition = (4, 5, 15) if ring.q == 3 else (1, 26, 80)
        for layers in range(1, n.bit_length()):
            size = n + -n % (width << layers)
            leaf = size >> layers
            cycles = 3**layers * leaf * (product * leaf + 3 * addition)
            chain = f"embed({size}).karatsuba(2, layers={layers})"
            yield _for_generator("halving", f"halving-{size}-{leaf}", chain, cycles, 3 * size)


def _schoolbook(problem: Problem) -> Iterator[Sketch]:
    n, portable = problem.ring.n, problem.rates(problem.word)[-1]
    cycles = n * (n * portable.product / 1.3 + portable.layer)
    yield Sketch(SCHOOLBOOK, "", None, SCHOOLBOOK, cycles, 0)
    if problem.start.small:
        yield Sketch("by-signs", "by_signs()", None, "signs", 1.1 * cycles, 0)


def _symbolic_roots(problem: Problem) -> Iterator[Sketch]:
    """Schönhage's trick, and in x^n + 1 Nussbaumer's, with blocks of about √n coefficients."""
    n, rates = problem.ring.n, problem.rates(problem.word)[0]

    def sketch(trick: str, start: str, size: int, width: int, leaf: int) -> Sketch:
        layers = (2 * size // leaf).bit_length() - 1
        cycles = 2 * size * (0.7 * layers * rates.layer + leaf * rates.product)
        chain = f"{start}{trick}({width}).symbolic_fft()"
        return Sketch(f"{trick}-{size}", chain, rates.engine.family, trick, cycles, 8 * size)

    log_length = (2 * n - 2).bit_length()
    length, width = 1 << log_length, 1 << (log_length // 2)
    yield sketch("schoenhage", f'embed("x^{length}-1").', length, width, 2 * width)
    if problem.twist == -1 and n.bit_count() == 1:
        width = 1 << ((n.bit_length() - 1) // 2)
        if n < 64:
            width //= 2
        yield sketch("nussbaumer", "", n, width, n // width)


def _bruun(problem: Problem) -> Iterator[Sketch]:
    n, q, rates = problem.ring.n, problem.ring.q, problem.rates(problem.word)[0]
    if problem.twist != -1 or n % 8 or not is_prime(q):
        return
    for layers in range(2, (n & -n).bit_length() - 1):
        # Bruun's factors are those of an NTT over the field with q² elements.
        if (q + 1) % (2 << layers) == 0 or (q * q - 1) % (8 << layers) == 0:
            cycles = n * (2 * layers * rates.layer + 1.5 * (n >> layers) * rates.product)
            name, chain = f"bruun-{n}-{n >> layers}", f"bruun(layers={layers})"
            yield Sketch(name, chain, rates.engine.family, "bruun", cycles, 4 * n)


def _radix_3_shapes(problem: Problem) -> Iterator[tuple[str, int, int]]:
    """Shapes for Schönhage's radix-3 form: any embedding, the number of blocks, and their width."""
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
    """Schönhage's radix-3 form, in the one shape that the model ranks first."""
    rates = problem.rates(problem.word)[0]
    splitter = rates.wrapping if problem.ring.q % 2 == 0 else rates.splitter
    found = []
    for start, blocks, width in _radix_3_shapes(problem):
        size = blocks * width
        name, chain = f"schoenhage-3-{size}", f"{start}schoenhage({width}, radix=3).symbolic_fft()"
        cycles = 2 * size * (log2(blocks) * rates.layer + 2 * width * splitter.product)
        found.append(Sketch(name, chain, rates.engine.family, "schoenhage-3", cycles, 8 * size))
    yield min(found, key=lambda sketch: sketch.cycles)


def _for_one_product(problem: Problem) -> Iterator[Sketch]:
    n, q = problem.ring.n, problem.ring.q
    yield from _schoolbook(problem)
    if n >= _LEAST_DEGREE and q % 2:
        yield from _symbolic_roots(problem)
        yield from _bruun(problem)
    if n >= _LEAST_DEGREE and q % 3:
        yield from _schoenhage_3(problem)
    if "good" in problem.backend.families and problem.start.small:
        yield from _cortex_m4(problem)
    if "halving" in problem.backend.families:
        yield from _avr(problem)


def sketches(problem: Problem) -> Iterator[Sketch]:
    for sketch in _for_one_product(problem):
        yield replace(sketch, cycles=problem.products * sketch.cycles)
