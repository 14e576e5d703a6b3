"""The claims of KPC22."""

from collections.abc import Iterator
from functools import partial
from math import gcd

from sage.all import QQ, ZZ, Zmod, cyclotomic_polynomial, matrix, vector

from ringlab.arithmetic.modular import is_prime
from ringlab.papers.claims import finding, toeplitz_counts
from ringlab.papers.claims.finding import (
    Cause,
    CheckedClaim,
    Outcome,
    fact,
    figures,
    misprint,
    proved,
    saving,
    strategy,
    tally,
)
from ringlab.papers.kpc22 import RINGS
from ringlab.papers.records import Published, published

cell = partial(finding.cell, "KPC22")


def _counts() -> Iterator[CheckedClaim]:
    sizes = range(12, 241, 12)
    for ways, slope in (2, 3), (3, 5):
        agree = (toeplitz_counts.shared(ways, n) == slope * n - 1 for n in sizes)
        found = tally(agree, "lengths, if overlapping blocks share their sums")
        yield fact(
            "Table 1", f"TMVP-{ways} takes {slope}n − 1 operations beside its products", found
        )
    schedule = toeplitz_counts.four_way()
    for scalings, what in (False, "additions"), (True, "additions and products by constants"):
        fits = all(schedule.operations(n, scalings) <= 33 * n // 2 - 21 for n in sizes)
        found = fits and schedule.right, f"our schedule takes {schedule.formula(scalings)}"
        yield fact("Table 1", f"TMVP-4 needs at most 33n/2 − 21, read as {what}", found)


def _identity() -> Iterator[CheckedClaim]:
    ring = QQ[",".join([*(f"a{i}" for i in range(7)), *(f"b{j}" for j in range(4))])]
    a, b = vector(ring.gens()[:7]), vector(ring.gens()[7:])
    rows = zip(
        toeplitz_counts.MATRIX, toeplitz_counts.DIVISORS, toeplitz_counts.VECTOR, strict=True
    )
    products = vector((vector(m) * a) * (vector(v) * b) / d for m, d, v in rows)
    got = matrix(toeplitz_counts.OUTPUT) * products
    right = (got[i] == sum(a[3 + i - j] * b[j] for j in range(4)) for i in range(4))
    yield fact("Eq. (3)", "TMVP-4 is an identity over the rationals", tally(right, "rows"))

    def divides(factor: int) -> Outcome:
        odd = ((QQ(factor) / d).denominator() % 2 for d in toeplitz_counts.DIVISORS)
        return tally(odd, "of its factors exist mod 2¹⁶")

    claim, correction = (
        "TMVP-4 applies as printed modulo a power of two",
        "a factor 8, shifted out at the end",
    )
    yield misprint("Eq. (3)", claim, divides, 1, (correction, 8))


def _decrypts(key: str) -> Outcome:
    """NTRU at n = 29, where Φ is irreducible mod 2, as it is for the real sets."""
    phi = cyclotomic_polynomial(29)
    field, ring = QQ["x"].quotient(phi), Zmod(2048)["x"]
    f, g, r = (field(ZZ(seed).digits(2)) for seed in (0x1234567, 0x7654321, 0xABCDEF1))
    h = 3 * g / f
    got = r * h * {"f_q": 1 / f, "h_q": 1 / h}[key]
    return tally(
        (ring(got.list())[i] == ring(r[i]) for i in range(28)), "coefficients of r come back"
    )


def _chains() -> Iterator[CheckedClaim]:
    for ring in RINGS:
        yield fact(
            "§3.2", f"The chain for {ring} is exact in 16 bits", proved(strategy("tmvp", ring))
        )
    abandoned = strategy("tmvp-704", "ntruhrss701")
    yield fact("§3.2", "The failures at length 704 are not in the mathematics", proved(abandoned))
    leaves = strategy("tmvp", RINGS[0]).leaves[0].count
    yield figures("§3.2", "Schoolbook products for length 512", "189", [leaves])
    claim = "Schoolbook products for length 704"
    yield figures("§3.2", claim, "189", [abandoned.leaves[0].count], Cause.PRINTED)
    n, q, primes = ([int(cell(2, ring, c)) for ring in RINGS] for c in ("n", "q", "NTT q"))
    large = (is_prime(m) and m > i * j for i, j, m in zip(n, q, primes, strict=True))
    yield fact("Table 2", "Each NTT's modulus q′ is a prime above nq", tally(large, "rings"))

    def splits(size: int) -> Outcome:
        pieces = gcd(size, primes[-1] - 1)
        return size // pieces <= 4, f"it splits into {pieces} pieces of degree {size // pieces}"

    printed = int(cell(2, RINGS[-1], "NTT n"))
    yield misprint(
        "Table 2", "The NTT for n = 821 has length 1725", splits, printed, ("1728", 1728)
    )
    yield misprint(
        "Alg. 1", "The secret key ends in f_q", _decrypts, "f_q", ("h_q, as in Alg. 3", "h_q")
    )


def _change(value: Published) -> float:
    return -saving(cell(4, value.row, "NTT"), cell(4, value.row, "This work"))


def _costs() -> Iterator[CheckedClaim]:
    def saved(metric: str, rival: str) -> list[float]:
        columns = f"{metric}, {rival}", f"{metric}, TMVPmul"
        return [saving(*(cell(3, ring, column) for column in columns)) for ring in RINGS]

    changes = published("KPC22", 4, metric="change")
    most = [max(saved("Cycles", rival)) for rival in ("Toom", "NTT")]
    yield figures("Abstract", "Most per cent saved against Toom and the NTT", "25.3 19.8", most)
    operations = "CPA Enc", "CPA Dec", "CCA Encaps", "CCA Decaps"
    best = [max(-_change(v) for v in changes if f"{op}, cycles" in v.row) for op in operations]
    yield figures("Abstract", f"The same in {', '.join(operations)}", "13.7 17.5 3.5 14.1", best)
    claim = "Per cent saved against the NTT, by ring"
    yield figures("§3.3", claim, "19.8 7.6 7.5 3.1", saved("Cycles", "NTT"))
    stacks = [saved("Stack", rival)[0] for rival in ("NTT", "Toom")]
    yield figures("§3.3", "Per cent of stack saved for n = 509", "15.5 7.9", stacks)
    for ring in RINGS:
        for unit in "cycles", "stack":
            values = [v for v in changes if v.row.startswith(ring) and v.row.endswith(unit)]
            printed, computed = " ".join(v.value for v in values), map(_change, values)
            yield figures("Table 4", f"Changes in {unit} for {ring}", printed, computed)


def findings() -> list[CheckedClaim]:
    return [*_costs(), *_counts(), *_identity(), *_chains()]
