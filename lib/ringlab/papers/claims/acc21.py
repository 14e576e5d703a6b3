"""The claims of ACC21."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import prod

import numpy as np
from sage.all import GF

from ringlab.arithmetic.modular import centre, is_prime, root_of_unity
from ringlab.arithmetic.reductions import Barrett, Montgomery
from ringlab.arithmetic.words import wrap
from ringlab.papers.claims import finding
from ringlab.papers.claims.finding import (
    ROUGH,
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
from ringlab.papers.records import published

cell = partial(finding.cell, "ACC21")

P, Q, LIFT, R = 761, 4591, 6984193, 2**32
_SIZES = 653, 761, 857
_OWN = GOOD, FAST, GENERIC = "Good's Trick", "Mixed Radix (1)", "Mixed Radix (2)"
_RADICES = 2, 3, 3, 3, 5


def rounding_errors(scheme: str, tau1: int | None = None) -> tuple[int, int]:
    """The least and the greatest Right(Top(C)) − C."""
    q, t0, t1, t2, t3 = (int(cell(2, scheme, c)) for c in ("q", "τ0", "τ1", "τ2", "τ3"))
    c = np.arange(-(q // 2), q // 2 + 1)
    errors = t3 * ((tau1 or t1) * (c + t0) + 2**14 >> 15) - t2 - c
    return int(errors.min()), int(errors.max())


def _rounds(scheme: str, tau1: int | None = None) -> Outcome:
    low, high = rounding_errors(scheme, tau1)
    return low >= 0 and high <= cell(2, scheme, "δ"), f"the error spans {low}..{high}"


def _decodes(by_sign: bool) -> Outcome:
    w, delta = (int(cell(2, "ntrulpr761", column)) for column in "wδ")
    errors = range(-4 * w, 4 * w + delta + 1)
    sent = ((bit, centre(bit * (Q // 2) + e + 4 * w + 1, Q)) for bit in (0, 1) for e in errors)
    return tally(((v < 0 if by_sign else v) == bit for bit, v in sent), "noisy bits come back")


def _parameters() -> Iterator[CheckedClaim]:
    def is_field(scheme: str) -> bool:
        p, q, w = (int(cell(1, scheme, column)) for column in "pqw")
        x = GF(q)["x"].gen()
        return bool(is_prime(q) and q > 16 * w and (x**p - x - 1).is_irreducible())

    fields = (is_field(f"sntrup{p}") for p in _SIZES)
    yield fact("Table 1", "Each ring is a field, and q > 16w", tally(fields, "sets"))
    for scheme in "ntrulpr653", "ntrulpr857":
        yield fact("Table 2", f"{scheme} rounds within 0..δ", _rounds(scheme))
    claim, check = "ntrulpr761 rounds within 0..δ, with τ1 = 144", partial(_rounds, "ntrulpr761")
    yield misprint("Table 2", claim, check, None, ("114", 114))

    def bounded(sign: int) -> Outcome:
        rows = ([cell(2, f"ntrulpr{p}", column) for column in "qwδ"] for p in _SIZES)
        return tally((sign * (q - 16 * w - 2 * d - 3) >= 0 for q, w, d in rows), "sets meet it")

    yield misprint("§2.1.2", "q ≤ 16w + 2δ + 3", bounded, -1, ("≥", 1))
    claim = "Decoding gives the bit as Right(T) − aB + 4w + 1"
    yield misprint("§2.1.2", claim, _decodes, False, ("its sign", True), Cause.PRINTED)


def _reversed(k: int, radices: Sequence[int], dropped: int = 1) -> int:
    """The paper's recursion, whose product leaves out the last `dropped` radices."""
    if len(radices) == 1:
        return k
    weight = prod(radices[: len(radices) - dropped])
    return k % radices[-1] * weight + _reversed(k // radices[-1], radices[:-1], dropped)


def _leaf_exponents() -> list[int]:
    """The e of each x⁶ − ψᵉ, from splitting x¹⁶²⁰ − 1 layer by layer."""
    exponents = [0]
    for radix in _RADICES:
        exponents = [(e + 270 * j) // radix for e in exponents for j in range(radix)]
    return exponents


def _indices() -> Iterator[CheckedClaim]:
    leaves, psi = list(enumerate(_leaf_exponents())), root_of_unity(270, Q)

    def orders(dropped: int) -> Outcome:
        return tally((_reversed(k, _RADICES, dropped) == e for k, e in leaves), "places agree")

    def signs(sign: int) -> Outcome:
        gaps = (sign * pow(psi, _reversed(k, _RADICES), Q) + pow(psi, e, Q) for k, e in leaves)
        return tally((gap % Q == 0 for gap in gaps), "leaves agree")

    def rader(sign: int) -> Outcome:
        row = enumerate(published("ACC21", 3), 1)
        return tally((v.number == pow(3, sign * i, 17) for i, v in row), "entries agree")

    def distinct(images: Sequence[object]) -> Outcome:
        return len(set(images)) == len(images), f"{len(set(images))} different of {len(images)}"

    claim = "Digit reversal weighs a digit by the product of all n radices"
    yield misprint("§2.2", claim, orders, 0, ("the first n − 1", 1))
    yield misprint("§3.2", "Leaf k is x⁶ + ψ^dr(k)", signs, 1, ("x⁶ − ψ^dr(k), as in §4.2", -1))
    yield misprint("Table 3", "Rader's index is 3ⁱ mod 17", rader, 1, ("3⁻ⁱ", -1))
    pairs = [[int(cell(4, row, f"i = {i}")) for row in ("i0", "i1")] for i in range(12)]
    inverts = ((9 * i0 + 4 * i1) % 12 == i for i, (i0, i1) in enumerate(pairs))
    yield fact("Table 4", "It inverts i = 9·i0 + 4·i1, taken mod 12", tally(inverts, "columns"))
    kept, swapped = ([(p[y] % 3, p[1 - y] % 4) for p in pairs] for y in (0, 1))
    claim = "xⁱ ↦ y^i0 z^i1 is one to one, where y³ = z⁴ = 1"
    yield misprint("§2.2.2", claim, distinct, kept, ("y^i1 z^i0", swapped), Cause.PRINTED)
    half, full = ([(i % m, i % 3) for i in range(1536)] for m in (256, 512))
    claim = "Good's map is one to one with the exponent of y mod 2^(k−1)"
    yield misprint("§3.1", claim, distinct, half, ("2^k", full), Cause.PRINTED)
    filled = set(full[:P])
    low = tally((j < 256 for j, _ in filled), "inputs land there")
    yield fact("§4", "Good's map puts all inputs in the lower halves", low, Cause.PRINTED)
    free = tally((((j + 256) % 512, i) not in filled for j, i in filled), "inputs")
    yield fact("§4.1", "In the first layer, each input is paired with a zero", free)
    groups = (range(j, 512, 64) for j in range(64))
    patterns = {tuple((j, i) in filled for j in group) for group in groups for i in range(3)}
    yield figures("§4.1", "Patterns of zeros in the first three layers", "4", [len(patterns)])

    def stored(each: int) -> Outcome:
        return 5 * each + 3 == 2 * 12 - 1, f"5 diagonals and the last 3 give {5 * each + 3} of 23"

    claim = "A 12 × 12 product stores three outputs for each diagonal of blocks"
    yield misprint("App. C", claim, stored, 3, ("four", 4))


def _montgomery(product: int, constant: int) -> int:
    """smull, mul and smlal: the high word."""
    return int(product + wrap(product * constant, 32) * LIFT) >> 32


def _multiplies(constant: int) -> Outcome:
    pairs = np.random.default_rng(0).integers(-LIFT, LIFT, (1000, 2)).tolist()
    gaps = (_montgomery(a * b, constant) * R - a * b for a, b in pairs)
    return tally((gap % LIFT == 0 for gap in gaps), "products are ab/2³²")


def _folds(scale: int, subtracted: int) -> Outcome:
    """One coefficient of Algorithm 16, on the largest values that a product can have."""
    constant, barrett = Montgomery(LIFT, 32, add=True).inverse, Barrett(Q, 32, shift=32)
    top, factor = Q // 2 * (2 * P - 1), 512 * pow(R, -1, LIFT)

    def right(value: int) -> bool:
        r = _montgomery((centre(value * factor, LIFT) + LIFT) * scale, constant)
        if r > LIFT // 2:
            r -= subtracted
        elif r < -(LIFT // 2):
            r += subtracted
        return (barrett(r) - value) % Q == 0

    return tally((right(s * (top - k)) for k in range(1000) for s in (1, -1)), "extremes are right")


def _arithmetic() -> Iterator[CheckedClaim]:
    inverse = pow(LIFT, -1, R)
    claim = "Montgomery's product multiplies by q⁻¹, and adds"
    yield misprint("Alg. 8", claim, _multiplies, inverse, ("−q⁻¹", -inverse))
    claim, correction = "−1/q′ mod 2³² is 926273535", (str(R - inverse), R - inverse)
    yield misprint("Alg. 11", claim, _multiplies, 926273535, correction, Cause.PRINTED)
    wrong, scale = (R * R * pow(512, -1, m) % m for m in (Q, LIFT))
    claim, check = "The last scaling is (2³²)²/512 mod 4591", partial(_folds, subtracted=LIFT)
    yield misprint(
        "Alg. 16", claim, check, wrong, (f"mod q′, which is {scale}", scale), Cause.PRINTED
    )
    claim, check = "One register, holding 4591, also centres mod q′", partial(_folds, scale)
    yield misprint("Alg. 16", claim, check, Q, ("a second register for q′", LIFT), Cause.PRINTED)
    floor, near = (max(Barrett(Q, 32, shift=32, multiplier=R // Q + up).range()) for up in (0, 1))
    bound = (Q + R / Q * (R / (R // Q) - Q)) / 2
    found = f"they reach {floor} of {bound:.0f} for k = 2³²/q; with β rounded, only {near}"
    claim = "With β = ⌊2³²/q⌋, Barrett's outputs stay within ±(q + kt′)/2"
    yield fact("§4", claim, (floor <= bound, found))

    def needed(p: int, q: int) -> int:
        return 2 * (q // 2) * (2 * p - 1)

    least = next(m for m in range(needed(P, Q) // 1536 * 1536 + 1537, R, 1536) if is_prime(m))
    yield figures("§3.1", "A prime for length 1536 that holds any product", "6984193", [least])
    fits = needed(653, 4621) < LIFT < needed(857, 5167)
    found = f"they need {needed(653, 4621):,} and {needed(857, 5167):,}"
    yield fact("§6", "That prime also serves p = 653, and not 857", (fits, found))
    for name in "good-1536", "mixed-radix-1530", "mixed-radix-1620":
        yield fact("§3", f"The chain of {name} multiplies", proved(strategy(name, "sntrup761")))


def _saved(table: int, rows: Sequence[str], column: str) -> float:
    return saving(*(sum(cell(table, row, c) for row in rows) for c in ("Toom-Cook", column)))


def _listed(cycles: Sequence[float]) -> str:
    return ", ".join(map(str, cycles)) + " cycles"


def _costs() -> Iterator[CheckedClaim]:
    def speed(scheme: str, operations: str, column: str) -> list[float]:
        return [_saved(6, [f"{scheme}761 Speed, {op}"], column) for op in operations]

    def ends(what: str) -> list[float]:
        saved = [_saved(6, [f"ntrulpr761 {what}, {op}" for op in "GED"], c) for c in _OWN]
        return [min(saved), max(saved)]

    good, fast, generic = (_saved(5, ["Polymul"], column) for column in _OWN)
    parts = [sum(cell(5, row, c) for row in ("NTT", "NTT", "Basemul", "invNTT")) for c in _OWN]
    gaps = [total - cell(5, "Polymul", c) for total, c in zip(parts, _OWN, strict=True)]
    found = f"the parts exceed the totals by {_listed(gaps)}, about three readings of the timer"
    yield fact("Table 5", "The parts make up each product", (max(map(abs, gaps)) < 200, found))
    yield figures("Abstract", "Per cent saved on a product", "17 32", [generic, fast])
    claim = "Roughly, per cent saved by Good's trick and by mixed radix (1)"
    yield figures("§5", claim, "30 30", [good, fast], within=ROUGH)
    yield figures("Abstract", "Per cent of ntrulpr761's time saved", "9 16", ends("Speed"))
    yield figures("Abstract", "Per cent of ntrulpr761's memory saved", "15 39", ends("Memory"))
    for scheme, operations, columns, printed in (
        ("sntrup", "ED", (GOOD, FAST), "10 22"),
        ("ntrulpr", "GED", (GOOD, FAST), "10 15 20"),
        ("sntrup", "ED", (GENERIC,), "5 10"),
        ("ntrulpr", "GED", (GENERIC,), "5 10 11"),
    ):
        for column in columns:
            claim = f"Roughly, per cent that {column} saves {scheme}761 in {', '.join(operations)}"
            saved = speed(scheme, operations, column)
            yield figures("§5", claim, printed, saved, Cause.PRINTED, ROUGH)
    gains = [speed("sntrup", "G", column)[0] for column in _OWN]
    under = max(gains) < 1, ", ".join(f"{gain:.2f}%" for gain in gains)
    yield fact("§5", "Key generation of sntrup761 gains under 1%", under, Cause.PRINTED)
    keys, products = (
        [cell(table, row, "Toom-Cook") - cell(table, row, column) for column in _OWN]
        for table, row in [(6, "ntrulpr761 Speed, G"), (5, "Polymul")]
    )
    claim = "Key generation of ntrulpr761 saves exactly what one product saves"
    yield fact(
        "§5",
        claim,
        (keys == products, f"{_listed(keys)} against {_listed(products)}"),
        Cause.PRINTED,
    )
    rows = {(v.table, v.row) for v in published("ACC21", metric="cycles", column=GOOD)}
    wholes = [(int(table), row) for table, row in rows if table == "6" or row == "Polymul"]
    ahead = tally((cell(*at, GOOD) < cell(*at, FAST) for at in wholes), "rows have it ahead of (1)")
    yield fact("§6", "Good's trick is slightly faster than mixed radix", ahead, Cause.PRINTED)

    def numbered(sizes: tuple[int, int]) -> Outcome:
        leaves = [strategy(f"mixed-radix-{size}", "sntrup761").leaves[0] for size in sizes]
        one, two = (leaf.count * leaf.b_shape[0] ** 2 for leaf in leaves)
        first, second = (cell(5, "Basemul", column) for column in (FAST, GENERIC))
        in_order = (one > two) == (first > second)
        return in_order, f"{one} and {two} products take {_listed([first, second])}"

    claim = "Option (1) has length 1620, and (2) has 1530"
    yield misprint("§4.2", claim, numbered, (1620, 1530), ("the numbers swapped", (1530, 1620)))


def findings() -> list[CheckedClaim]:
    return [*_costs(), *_parameters(), *_indices(), *_arithmetic()]
