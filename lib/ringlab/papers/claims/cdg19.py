"""The claims of CDG19."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.papers.cdg19 import division
from ringlab.papers.claims import finding
from ringlab.papers.claims.finding import (
    ROUGH,
    Cause,
    CheckedClaim,
    Outcome,
    fact,
    figures,
    misprint,
    saving,
    tally,
)
from ringlab.papers.records import published
from ringlab.strategies.product_form import ProductForm, folded, sparse_product

cell = partial(finding.cell, "CDG19")

P, Q, W = 653, 4621, 288
_SETS = (P, Q), (761, 4591), (857, 5167)
_WEIGHTS, _KEYS = (18, 16, 8), 1000


def _costs() -> Iterator[CheckedClaim]:
    dense, sparse, small, encaps, decaps, fast = (
        value.number for value in published("CDG19", 2, column="Time")
    )
    yield figures("§4", "Times by which product form is faster", "7.56", [dense / sparse])
    shares = [100 * (2 * dense + small) / decaps, saving(decaps, fast)]
    yield figures("§4", "Per cent of decapsulation in products, and saved by it", "80 31", shares)
    yield figures("§1, §5", "Roughly, that saving", "30", shares[1:], within=ROUGH)
    rival = (cell(3, "Kannwischer et al [16], NTRU Prime", c) for c in ("Encaps.", "Decaps."))
    ratios = np.array(list(rival)) / [encaps, decaps]
    yield figures("§4", "Times fewer cycles than pqm4's reference C", "6.7 10.7", ratios)
    dearer = -saving(59600, 97452)
    yield figures("§1", "Per cent by which Haswell's 97,452 exceed 59,600", "63.5", [dearer])

    table = {int(v.row): v.number for v in published("CDG19", 1, column="Frequ.")}
    yield figures("Table 1", "Inputs in all", "65536", [sum(table.values())])
    gaps = (cell(1, str(row), "%") - 100 * count / 2**16 for row, count in table.items())
    found = tally((abs(gap) < 0.001 for gap in gaps), "rows")
    yield fact("Table 1", "Each percentage follows from its count", found)
    simulated = {cycles: one.calls for cycles, one in division().items()}
    by_ones = Counter(193 + (x // 3).bit_count() for x in range(2**16))
    agree = (simulated.get(row) == by_ones[row] == count for row, count in table.items())
    found = tally(agree, "rows equal our stored simulation, and 193 plus the ones of ⌊x/3⌋")
    yield fact("Table 1", "The library's division takes 193 to 207 cycles, so often each", found)


def _tables(s: Ints, q: int) -> Ints:
    """Lines 1 to 4 of Algorithm 1."""
    return (s >> 24 << 24) % q + (s & 0xFF0000) % q


def _line_7(r: Ints, q: int) -> Ints:
    return (r & 0xFFF) + (r >> 12 << 12) % q


def _reduction() -> Iterator[CheckedClaim]:
    bits = ((Q - 1) ** 2).bit_length()
    yield figures("§3.1", "Bits of a product of coefficients", "24", [bits], Cause.PRINTED)
    for p, q in _SETS:
        column = -(-p // 32) * (q - 1) ** 2
        found = column < 2**29, f"{column:,} has {column.bit_length()}"
        claim = "A column's sum fits 29 bits"
        if p != P:
            claim += f" for p = {p} too, by implication"
        yield fact("§3.1", claim, found)
    largest = []
    for _, q in _SETS:
        top = int(_tables(np.arange(2**13) << 16, q).max()) + 0xFFFF
        largest.append((int(_line_7(np.arange(top + 1), q).max()), q))
    found = all(r < 2 * q for r, q in largest), ", ".join(f"{r} < {2 * q}" for r, q in largest)
    yield fact("Alg. 1", "Before its one subtraction, r is below 2q", found)

    def reduces(line_5: Callable[[Ints, Ints], Ints]) -> Outcome:
        s = np.random.default_rng(0).integers(0, 2**29, 10000)
        return tally((_line_7(line_5(_tables(s, Q), s), Q) - s) % Q == 0, "results are right")

    claim, correction = "Line 5 is r + s & 0xffff, read as C reads it", "brackets round s & 0xffff"
    yield misprint(
        "Alg. 1",
        claim,
        reduces,
        lambda r, s: r + s & 0xFFFF,
        (correction, lambda r, s: r + (s & 0xFFFF)),
    )
    fold = folded(np.ones(2 * P - 1, np.int64), [(0, 1), (1, 1)])[:P]
    counts = [int((fold - 1).sum()), int(np.count_nonzero(fold))]
    claim = "For p = 653, the fold's 2p additions and its p − 1 coefficients"
    yield figures("§3.1", claim, f"{2 * P} {P - 1}", counts, Cause.PRINTED)


def _product_form() -> Iterator[CheckedClaim]:
    form = ProductForm("sntrup653", _WEIGHTS)
    keys = np.array([form.expand(form.sample(seed)) for seed in range(_KEYS)])
    weights, tops = (keys != 0).sum(axis=1), abs(keys).max(axis=1)
    holds, count = tally(abs(weights - 290) <= 10, "uniformly drawn keys")
    found = f"{count}; {weights.min()} to {weights.max()} occur. The paper names no sampler"
    yield fact("§3.2", "The weight of f always lay between 280 and 300", (holds, found))
    holds, count = tally(tops == 1, "keys are")
    found = f"{count}; the mean 1-norm is {abs(keys).sum(axis=1).mean():.0f}, against w = {W}"
    yield fact("§3.2", "f = f₁f₂ + f₃ is ternary, and in Short", (holds, found), Cause.PRINTED)
    density = (keys != 0).mean(axis=0)[1:]
    slope, start = np.polyfit(np.arange(P - 1), density, 1)
    rest = np.std(density - start - slope * np.arange(P - 1))
    found = f"their density falls from {start:.2f} to {start + slope * P:.2f}, within {rest:.2f}"
    yield fact("§3.2", "The terms of f thin out linearly", (-slope * P > 5 * rest, found))

    def additions(weights: tuple[int, ...]) -> Outcome:
        return 15000 < 443 * sum(weights) < 16000, f"{443 * sum(weights):,}"

    claim = "For N = 443 a product takes a little over 15,000 additions"
    yield misprint("§3.2", claim, additions, (18, 16, 10), ("f₃ left out", (18, 16)))
    cyclic = ProductForm("2048, x^443-1", (18, 16, 10))
    mean = fmean([np.count_nonzero(cyclic.expand(cyclic.sample(seed))) for seed in range(100)])
    found = f"{18 * 16 + 10} terms, which fall on {mean:.0f} coefficients on average"
    claim = "For N = 443, a key has a weight near 2N/3 = 295"
    yield fact("§3.2", claim, (abs(mean / 295 - 1) < 0.1, found))

    def fits(fold_first: bool) -> Outcome:
        sums = sparse_product(np.full(P, Q - 1), [(P - 1 - j, 1) for j in range(_WEIGHTS[0])])
        top = int((folded(sums, form.relation) if fold_first else sums).max())
        return top < 2**17, f"{top:,} has {top.bit_length()}"

    claim = "The sums of product form have 17 bits, if the fold comes before the reduction"
    yield misprint("§3.2", claim, fits, True, ("the reduction first", False))


def findings() -> list[CheckedClaim]:
    return [*_costs(), *_reduction(), *_product_form()]
