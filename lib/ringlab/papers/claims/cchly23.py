"""The claims of CCHLY23."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import inf, prod
from typing import Any

import numpy as np
from sage.all import GF, diagonal_matrix, matrix, vector

from ringlab.arithmetic.modular import root_of_unity
from ringlab.arithmetic.reductions import Barrett
from ringlab.papers import cchly23
from ringlab.papers.claims import finding
from ringlab.papers.claims.finding import (
    Cause,
    CheckedClaim,
    Outcome,
    fact,
    figures,
    misprint,
    proved,
    strategy,
    tally,
    tried,
)
from ringlab.papers.records import published
from ringlab.rings.ring import Ring
from ringlab.transforms.bilinear_algorithms import toom

cell = partial(finding.cell, "CCHLY23")

P, Q = 761, 4591
_NTRU, _PRIME = "ntruhps2048677", "sntrup761"


def _ratios() -> Iterator[CheckedClaim]:
    def gain(ring: str, old: str, new: str) -> float:
        return cell(8, old, ring) / cell(8, new, ring)

    gains = [gain(_NTRU, "NG21", "Toeplitz-TC"), gain(_PRIME, "Haa21", "Good-Rader-outer")]
    yield figures("Abstract", "Times faster than earlier products", "2.18 6.7", gains)
    for table, old, new, printed in (
        (9, f"{_NTRU} NG21", f"{_NTRU} Toeplitz-TC", "7.67 2.48 1.77"),
        (10, "ntrulpr761 Haa21", "ntrulpr761 Good-Rader-outer", "3 2.87 3.25"),
    ):
        columns = "Key generation", "Encapsulation", "Decapsulation"
        gains = [cell(table, old, column) / cell(table, new, column) for column in columns]
        yield figures("Abstract", f"Times faster than {old}, by operation", printed, gains)

    def outdoes(row: str) -> Outcome:
        found = gain(_PRIME, "Haa21", row)
        return abs(found - 6.7) < 0.1, f"{found:.2f}"

    claim, best = "Good-Thomas is 6.7 times faster than Haa21's", "Good-Rader-outer"
    yield misprint("§6.2", claim, outdoes, "Good-Thomas", (best, best))
    rivals = [f"BBCT22 ({name})" for name in ("Schönhage-Nussbaumer", "Good-Thomas")]
    theirs = cell(2, "Performance", rivals[0]) / cell(2, "Performance", rivals[1])
    shares = [100 * theirs, 100 * gain(_PRIME, "Good-Schönhage-Bruun", "Good-Thomas")]
    yield figures("§6.2", "Big by big, in per cent of big by small", "147.79 105.67", shares)
    rows = "poly_R2_inv", "poly_Rq_inv", "poly_S3_inv"
    gains = [cell(17, row, "Ref") / cell(17, row, "Ours") for row in rows]
    yield figures("§6.3", "Times by which the inversions gain", "20 10.27 8.6", gains)

    def is_first(scheme: str) -> Outcome:
        works = {value.work for value in published("CCHLY23", 10, scheme=scheme)}
        earlier = works - {"CCHLY23", "the reference code"}
        return not earlier, f"Table 10 has {', '.join(earlier) or 'none'}"

    claim = "ntrulpr761 had no optimised implementation before"
    yield misprint("Abstract", claim, is_first, "ntrulpr761", (_PRIME, _PRIME))
    yield figures("Problem 3", "1536/64", "48", [1536 / 64], Cause.PRINTED)
    ntt, saber = cell(6, "saber", "NTT"), cell(6, "saber", "InnerProduct")
    step = saber - cell(6, "lightsaber", "InnerProduct") - ntt
    whole, base = ntt * 1536 / 256 * 9 / 6, cell(6, "saber", "dim × base_mul") - 2 * step
    yield figures("Problem 5", "Estimates from Table 6", "13761 1255", [whole, base])

    def estimate(transform: float) -> Outcome:
        return 3 * transform + 6 * base == 48813, f"{3 * transform + 6 * base:,.0f}"

    claim, correction = "3·1376112 + 6·1255 = 48813", ("13761 and two footnote marks", whole)
    yield misprint("Problem 5", claim, estimate, 1376112, correction, Cause.EXTRACTION)


def _sums() -> Iterator[CheckedClaim]:
    for table in 13, 15, 16:
        rows = [value.row for value in published("CCHLY23", table, metric="calls")]
        triples = [[cell(table, row, c) for c in ("Count", "Cycles", "Total")] for row in rows]
        holds, found = tally((n * each == total for n, each, total in triples), "rows")
        found += "".join(f"; {n} × {c} is {n * c}, not {t}" for n, c, t in triples if n * c != t)
        yield fact(f"Table {table}", "Each total is its count times its cycles", (holds, found))
    for value in published("CCHLY23", operation="polymul", work="CCHLY23"):
        if value.table != "8":
            parts = sum(one.published for one in cchly23.stages(value.kernel, value.scheme))
            claim = f"The stages of {value.kernel} for {value.scheme} are 90 to 100% of its total"
            found = f"{parts:,} of {value.number:,}"
            yield fact(f"Table {value.table}", claim, (0.9 < parts / value.number <= 1, found))
    again = [cell(8, "Toom-Cook", _NTRU)]
    printed = str(cell(15, "Toom-Cook: polymul", "Total"))
    yield figures("Table 15", "Toom-Cook's cycles, which Table 8 also has", printed, again)
    whole, mod_2, one = (
        cell(19, f"crypto_kem_keypair: {name}", _NTRU)
        for name in ("poly_Rq_inv", "poly_R2_inv", "poly_Rq_mul (×8)")
    )
    found = f"they add up to {mod_2 + 8 * one:,}, against {whole:,}"
    yield fact("Table 19", "poly_Rq_inv holds its listed parts", (mod_2 + 8 * one <= whole, found))


def _toom() -> Iterator[CheckedClaim]:
    def loses(bits: int, points: Sequence[Any]) -> Outcome:
        algorithm = toom((len(points) + 7) // 2, [0, 1, -1, 2, -2, *points, inf])
        return algorithm.bits_lost == bits, f"it divides by {algorithm.denominator}"

    claim, half = "Toom-4 at 0, ±1, ±2, 4 and ∞ loses 3 bits", Fraction(1, 2)
    yield misprint("Problem 6", claim, partial(loses, 3), [4], ("3 for 4", [3]))
    yield fact("Problem 6", "Toom-5 with ±3 and 4 loses 4 bits", loses(4, [3, -3, 4]))
    yield fact("Problem 6", "Toom-5 with ±1/2 and 3 loses 3", loses(3, [half, -half, 3]))
    for ring in dict.fromkeys(value.scheme for value in published("CCHLY23", 11)):
        claim = f"The Toeplitz chain for {ring} is exact in 16 bits"
        check = proved if ring == _NTRU else tried
        yield fact("Table 11", claim, check(strategy("toeplitz-tc", ring)))

    def leaf(splits: Sequence[int]) -> Outcome:
        size = finding.cell("KPC22", 2, _NTRU, "TMVPmul n") / prod(splits)
        ours = strategy("tmvp", _NTRU).leaves[0].b_shape[0]
        return size == ours, f"the leaves have length {size:g}"

    claim, correction = "KPC22 splits 4, 3, 2 and 2 ways", ("4, 3, 3 and 2", (4, 3, 3, 2))
    yield misprint("§5.2.2", claim, leaf, (4, 3, 2, 2), correction)

    def padded(outputs: int) -> Outcome:
        a, b = np.random.default_rng(0).integers(0, 2048, (2, 677))
        toeplitz = np.convolve(np.concatenate([a[1:], a]), b)[676:] % 2048
        wanted = np.append(Ring(_NTRU).multiply(a, b) % 2048, [0] * 43)
        return tally(toeplitz[:outputs] == wanted[:outputs], "outputs agree")

    claim = "The padded Toeplitz product is c followed by zeros"
    yield misprint("§4.3", claim, padded, 720, ("the first n outputs only", 677))


def _listings() -> Iterator[CheckedClaim]:
    field = GF(13)
    a0, a1, z0, z1, z2 = field["a0, a1, z0, z1, z2"].gens()
    karatsuba = matrix([[1, -1, 0], [0, 1, 0], [0, -1, 1]]) * vector([z0, z1, z2])
    sides = [matrix([[1, 1, 0], [0, 1, 1]]) * diagonal_matrix([a0, a0 + a1, a1]) * karatsuba]
    for k in 3, 4:
        f = matrix.vandermonde([field(root_of_unity(k, 13)) ** i for i in range(k)])
        values = diagonal_matrix([a0 + w * a1 for w in f[1]])
        sides.append(f[:2] * values * ~f * vector([z0, z1, z2, 0][:k]))

    def identities(operand: Sequence[Any]) -> Outcome:
        wanted = matrix([[z0, z1], [z1, z2]]) * vector(operand)
        return tally((side == wanted for side in sides), "identities hold, with shapes that fit")

    claim, correction = "Its examples multiply the vector (a1, a0)", ("(a0, a1)", (a0, a1))
    yield misprint("App. B", claim, identities, (a1, a0), correction, Cause.EXTRACTION)

    def overlaps(index: Callable[[int], int]) -> Outcome:
        parts = np.eye(15, dtype=int).reshape(3, 5, 15)
        r, wanted = np.vstack([parts[0], [0] * 15, parts[2]]), np.zeros((11, 15), int)
        for j in range(5):
            r[index(j) + 1] += r[index(j) + 6]
            wanted[2 * j : 2 * j + 3] += parts[:, j]
        return tally((r[:6] == wanted[::2]).all(axis=1), "even outputs are those of Alg. 7")

    claim = "Its loop on j adds r[i + 6] to r[i + 1], where we take i = 0"
    yield misprint("Alg. 8", claim, overlaps, lambda _: 0, ("j for i", lambda j: j))


def _reductions() -> Iterator[CheckedClaim]:
    a = np.arange(-(2**15), 2**15)

    def congruent(factor: int) -> Outcome:
        return tally((factor * (a * 29235 + 2**26 >> 27)) % Q == 0, "words keep their residue")

    claim = "Barrett's formula subtracts the estimated quotient"
    yield misprint("§2.2", claim, congruent, 1, ("q times it", Q))
    low, high = Barrett(Q, shift=27, multiplier=29235).range()
    found = max(-low, high) <= Q // 2, f"{low}..{high}"
    yield fact("Alg. 1", "Barrett's step centres every word", found)

    def multiplies(half: int) -> Outcome:
        b, ends = np.arange(-(Q // 2), Q // 2 + 1)[:, None], np.append(a[:128], a[-128:])
        quotients = ends * (((b << 15) + half) // Q) + 2**14 >> 15
        top = int(abs(ends * b - Q * quotients).max())
        return top < Q, f"the largest words give {top}"

    claim = "Barrett's product stays inside ±q, if its brackets are a floor"
    yield misprint("Alg. 2", claim, multiplies, 0, ("rounding", Q // 2), Cause.EXTRACTION)


def _factors() -> Iterator[CheckedClaim]:
    x = GF(Q)["x"].gen()

    def trinomials(q: int, k: int) -> bool:
        w, y = ((q + 1) & -(q + 1)).bit_length() - 1, GF(q)["x"].gen()
        degree, constant = (2, 1) if k < w else (2 ** (k - w + 1), -1)
        factors = (f - f[degree // 2] * y ** (degree // 2) for f, _ in (y**2**k + 1).factor())
        return all(f == y**degree + constant for f in factors)

    cases = (trinomials(q, k) for q in (Q, 5167, 7879) for k in range(1, 7))
    yield fact("Theorem 1", "x^(2^k) + 1 factors into such trinomials", tally(cases, "cases"))

    def roots(step: int) -> Outcome:
        omega = root_of_unity(16, 17)
        found = {pow(omega, sign * (1 + step * i), 17) for sign in (1, -1) for i in range(4)}
        return tally((pow(root, 8, 17) == 16 for root in found), "are roots, for n = 4")

    claim = "The roots of x^2n + 1 have the exponents ±(1 + Σ)"
    yield misprint("§3.3.1", claim, roots, 1, ("±(1 + 4Σ)", 4), Cause.PRINTED)

    def splits(degree: int, pairs: Sequence[tuple[int, int]]) -> Outcome:
        found = prod(x**degree + sign * c * x**e + 1 for c, e in pairs for sign in (1, -1))
        return found == x**32 + 1, f"the product is {found}"

    claim, check = "x³² + 1 splits into x¹⁶ ± 1229x² + 1", partial(splits, 16)
    yield misprint("§5.3.1", claim, check, [(1229, 2)], ("x⁸ for x²", [(1229, 8)]))
    claim, check = "x³² + 1 splits into x⁸ ± 58x⁴ + 1 and x⁸ ± 216x⁴ + 1", partial(splits, 8)
    correction = "2116, which the text also has", [(58, 4), (2116, 4)]
    yield misprint("§5.3.1", claim, check, [(58, 4), (216, 4)], correction, Cause.EXTRACTION)

    def reads(index: Callable[[int, int], int]) -> Outcome:
        read = {index(64 * i + 33 * j, k) for i, j, k in product(range(3), range(32), range(32))}
        return tally((i in read for i in range(P)), "inputs are read")

    claim = "The permutation reads (16(64i + 33j) mod 96) + k, for k < 32"
    fixed = "16·((64i + 33j) mod 96) + k, for k < 16", lambda e, k: 16 * (e % 96) + k % 16
    yield misprint("§5.3.1", claim, reads, lambda e, k: 16 * e % 96 + k, fixed, Cause.PRINTED)

    def exponents(first: int) -> Outcome:
        same = ((first * (e % 17) + 34 * (e % 3) + 51 * (e % 2)) % 102 == e for e in range(102))
        return tally(same, "leaves agree")

    claim = "A leaf has the exponent i0 + e1·i1 + e2·i2"
    yield misprint("§5.3.2", claim, exponents, 1, ("e0·i0", 18), Cause.EXTRACTION)

    def splits_96(modulus: int) -> Outcome:
        split = sum(e % modulus < 16 for e in range(102))
        return split == 96, f"{split} of 102 leaves are split, and {102 - split} stay"

    claim = "96 leaves are split further, those with i2 < 16"
    yield misprint("§5.3.2", claim, splits_96, 2, ("i0", 17))

    def leaves(size: int) -> Outcome:
        y, omega = GF(7177)["x"].gen(), root_of_unity(312, 7177)
        modulus = (y**2496 - 1) // (y**312 + 1)
        count = sum(modulus % (y**size - pow(omega, i, 7177)) == 0 for i in range(312))
        return (
            count * size == modulus.degree(),
            f"{count} divide it, of degree {count * size} in all",
        )

    claim = "For p = 1013, the polynomial modulus of degree 2184 splits into leaves of length 16"
    yield misprint("§7", claim, leaves, 16, ("length 8", 8), Cause.PRINTED)


def _chains() -> Iterator[CheckedClaim]:
    for name in "good-rader-outer", "good-rader-bruun", "good-thomas", "good-schoenhage-bruun":
        yield fact("§5", f"The chain of {name} multiplies", proved(strategy(name, _PRIME)))
    for name, p in (
        ("good-rader", 857),
        ("good-schoenhage-bruun", 857),
        ("good-rader", 1013),
        ("good-rader-bruun", 1277),
    ):
        claim = f"The proposed chain {name} for p = {p} multiplies"
        yield fact("Table 12", claim, tried(strategy(name, f"sntrup{p}")))


def findings() -> list[CheckedClaim]:
    return [*_ratios(), *_sums(), *_toom(), *_listings(), *_reductions(), *_factors(), *_chains()]
