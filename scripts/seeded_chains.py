"""Seeded chains over all the tricks, roots and sizes of q, with leaves of at most 16 coefficients.

A chain is a head, a transform and perhaps a tail. The transform is drawn first, then a prime that
has its roots of unity, and then a ring that reaches it directly, by an embedding or by a lift.
"""

from collections.abc import Callable
from itertools import count
from math import gcd, prod
from random import Random
from typing import NamedTuple

from ringlab import NotApplicable, Strategy
from ringlab.arithmetic.modular import is_prime, root_of_unity
from ringlab.strategies import chains

LONGEST_LEAF, SIZES = 16, range(128, 1100)
_BITS = 9, 11, 12, 13, 13, 14, 14, 16, 20, 23, 27, 30


class Transform(NamedTuple):
    modulus: str
    degree: int
    order: int
    """Of the root of unity that it needs. A negative one must divide q + 1, and not q − 1."""
    chain: Callable[[int], str]
    """Its tricks for a given prime. The roots are drawn too."""


def _root(random: Random, order: int, q: int) -> int:
    power = random.choice([k for k in range(1, order + 1) if gcd(k, order) == 1])
    return pow(root_of_unity(order, q), power, q)


def _layer(random: Random, radix: int) -> str:
    return f"rader({radix})" if radix > 3 and random.random() < 0.8 else f"cooley_tukey({radix})"


def _leaf(random: Random) -> int:
    return random.choice([1, 2, 3, 4, 4, 5, 6, 8, 8, 10, 12, 16, 16])


def _radix_2(random: Random) -> Transform:
    layers, sign = random.randint(3, 9), random.choice("+-")
    n, order = _leaf(random) << layers, (1 + (sign == "+")) << layers
    return Transform(
        f"x^{n}{sign}1", n, order, lambda q: f"cooley_tukey(2, {layers}, {_root(random, order, q)})"
    )


def _mixed_radix(random: Random) -> Transform:
    radices = random.choices([2, 2, 2, 3, 3, 4, 5, 7, 11, 17], k=random.randint(2, 5))
    n = _leaf(random) * prod(radices)
    return Transform(
        f"x^{n}-1", n, prod(radices), lambda _: ".".join(_layer(random, r) for r in radices)
    )


def _gentleman_sande(random: Random) -> Transform:
    radices, width = random.choices([2, 2, 2, 3, 5], k=random.randint(3, 7)), _leaf(random)
    n, sign = width * prod(radices), random.choice("+-")
    calls = [f"cut({width})"] * (width > 1) + [f"gentleman_sande({r})" for r in radices]
    return Transform(f"x^{n}{sign}1", n, 2 * prod(radices), lambda _: ".".join(calls))


def _good(random: Random) -> Transform:
    odd, layers, width = random.choice([3, 3, 5, 7, 9, 17]), random.randint(1, 7), _leaf(random)
    twos, odds = (
        [f"cooley_tukey(2, {layers})"],
        ["cooley_tukey(3, 2)" if odd == 9 else _layer(random, odd)],
    )
    calls = odds + twos if odd > 1 << layers else twos + odds * (odd * width > LONGEST_LEAF)
    calls = [f"cut({width})"] * (width > 1) + [f"good_thomas({odd}, {1 << layers})", *calls]
    n = odd * width << layers
    return Transform(f"x^{n}-1", n, odd << layers, lambda _: ".".join(calls))


def _rotated(random: Random) -> Transform:
    p, layers = random.choice([5, 7, 13, 17]), random.randint(1, 4)
    row = _leaf(random) << layers
    calls = f"rotate({p // 4 * row}).rader({p}).cooley_tukey(2, {layers})"
    return Transform(f"x^{p * row}-1", p * row, p << layers, lambda _: calls)


def _truncated(random: Random) -> Transform:
    p, width = random.choice([5, 7, 13, 17]), _leaf(random)
    calls = random.choice([
        f"truncated_rader({p}).cooley_tukey(3).cooley_tukey(2)",
        f"good_rader({p}, 6).good_thomas(3, 2).cooley_tukey(3).cooley_tukey(2)",
    ])  # fmt: skip
    modulus = "+".join(f"x^{6 * width * i}" for i in range(p))
    return Transform(modulus, 6 * width * (p - 1), 18 * p, lambda _: calls)


def _bruun(random: Random) -> Transform:
    layers = random.randint(3, 6)
    n = random.choice([4, 8, 16]) << layers
    return Transform(f"x^{n}+1", n, -(4 << layers), lambda _: f"bruun({layers})")


def _trinomial(random: Random) -> Transform:
    layers = random.randint(3, 6)
    n, calls = 2 * _leaf(random) << layers, f"split_trinomial().cooley_tukey(2, {layers})"
    return Transform(f"x^{n}-x^{n // 2}+1", n, 6 << layers, lambda _: calls)


def _branches(random: Random) -> Transform:
    layers = random.randint(3, 6)
    h = _leaf(random) << layers
    calls = random.choice([
        f'split("x^{2 * h}+1", "x^{h}-1").branch(lambda s: s.cooley_tukey(2, {layers + 1}), '
        f"lambda s: s.cooley_tukey(2, {layers}))",
        f'split("x^{2 * h}+1", "x^{h}-1").branch(lambda s: s.cooley_tukey(2).separate([0, 1]), '
        f"None).cooley_tukey(2, {layers})",
    ])  # fmt: skip
    return Transform(f"(x^{2 * h}+1)*(x^{h}-1)", 3 * h, 4 << layers, lambda _: calls)


def _twisted(random: Random) -> Transform:
    above, below, width = random.randint(1, 3), random.randint(2, 4), max(2, _leaf(random))
    n = width << above + below
    calls = f"cooley_tukey(2, {above}).cut({width}).twist().cooley_tukey(2, {below})"
    return Transform(f"x^{n}+1", n, 2 << above + below, lambda _: calls)


def _symbolic(random: Random) -> Transform:
    n, calls = random.choice([
        (128, "schoenhage(8).symbolic_fft()"),
        (256, "schoenhage(16).symbolic_fft().nussbaumer(4).symbolic_fft()"),
        (512, "schoenhage(16).symbolic_fft().toeplitz().karatsuba()"),
        (256, "nussbaumer(16).symbolic_fft()"),
        (128, "nussbaumer(8).symbolic_fft()"),
    ])  # fmt: skip
    return Transform(f"x^{n}+1", n, 2, lambda _: calls)


_TRANSFORMS = (
    *(_radix_2, _radix_2, _mixed_radix, _mixed_radix, _gentleman_sande, _good, _good, _rotated),
    *(_truncated, _bruun, _trinomial, _branches, _twisted, _symbolic),
)


def _prime(random: Random, order: int, least: int) -> int:
    step, offset = 2 * abs(order) // gcd(2, order), 1 if order > 0 else -1
    start = random.randrange(least, least + least // 2) // step + 1
    return next(q for k in count(start) if is_prime(q := k * step + offset))


def _ring(random: Random, q: int, degree: int) -> str:
    """One whose products fit a ring of that degree."""
    n = degree // 2 - random.randrange(degree // 32 + 1)
    return f"{q}, x^{n}{random.choice(['-x-1', '-x-1', '-1', '+1'])}"


def _with_transform(random: Random, transform: Transform) -> tuple[str, bool, str]:
    head = random.choice(["direct", "direct", "embed", "embed", "lift"])
    embed = f'embed("{transform.modulus}").'
    tail = random.choice(
        ["", "", "", "", ".toeplitz()", ".embed().karatsuba()", ".toeplitz().karatsuba()"]
    )
    small = random.random() < (0.6 if head == "lift" else 0.2)
    if head != "lift":
        q = _prime(random, transform.order, 1 << random.choice(_BITS) - 1)
        if head == "embed" or transform.modulus.count("x") > 2:
            return _ring(random, q, transform.degree), small, embed + transform.chain(q) + tail
        return f"{q}, {transform.modulus}", small, transform.chain(q) + tail
    q = random.choice([3, 256, 1000, 2048, 3329, 4591, 8192])
    ring = _ring(random, q, transform.degree)
    needed = 2 * Strategy(ring, small=small).largest_coefficient() + 256
    number = next(k for k in count(random.randint(1, 2)) if needed ** (1 / k) < 2**27)
    primes = sorted(
        {_prime(random, transform.order, int(needed ** (1 / number)) + 1) for _ in range(number)}
    )
    branches = ", ".join(f"lambda s: s.{embed}{transform.chain(p)}{tail}" for p in primes)
    return ring, small, f"lift({', '.join(map(str, primes))}).branch({branches})"


def _with_schemes(random: Random) -> tuple[str, bool, str]:
    splits = random.choices(
        ["karatsuba(2)"] * 4 + ["karatsuba(3)", "toom(3)", "toom(4)"], k=random.randint(2, 5)
    )
    size = max(4, _leaf(random)) * prod(int(one[-2]) for one in splits)
    q = random.choice([2, 256, 2048, 8192, 2**20, _prime(random, 2, 1 << random.choice(_BITS) - 1)])
    form, n = random.choice(["embed", "toeplitz"]), size - random.randrange(size // 16 + 1)
    if size not in range(96, 600):
        raise NotApplicable("too small or too large")
    ring = f"{q}, x^{n}{random.choice(['-x-1', '-1', '+1'])}"
    return ring, random.random() < 0.2, ".".join([f"{form}({size})", *splits])


def seeded(seed: int) -> Strategy:
    """The same seed always gives the same strategy."""
    random = Random(seed)
    draw = random.choice([*_TRANSFORMS, None, None, None])
    while True:
        try:
            transform = draw(random) if draw else None
            if transform and transform.degree not in SIZES:
                continue
            ring, small, chain = (
                _with_transform(random, transform) if transform else _with_schemes(random)
            )
            strategy = chains.follow(Strategy(ring, small=small), chain)
        except NotApplicable:
            continue
        if all(leaf.b_size <= LONGEST_LEAF * leaf.count for leaf in strategy.leaves):
            return strategy
