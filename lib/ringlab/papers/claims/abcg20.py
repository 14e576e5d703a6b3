"""The claims of ABCG20."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import mean

import numpy as np
from sage.all import GF, matrix, vector

from ringlab.arithmetic.modular import order
from ringlab.arithmetic.reductions import Barrett, Montgomery
from ringlab.kem import schemes
from ringlab.papers.abcg20 import RINGS, kem_name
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
from ringlab.papers.records import Published, published

cell = partial(finding.cell, "ABCG20")

Q, _MODULI = 3329, (3329, 3457, 12289)
_SPEED, _STACK, _SEED = "This work Speed", "This work Stack Opt.", "This work Short sk"
_SIZES = {"Kyber": (512, 768, 1024), "NewHope-Compact": (512, 768, 1024), "NewHope": (512, 1024)}


def from_table_6(value: Published, row: str | None = None) -> int | float:
    """A cell of Table 7, as a sum of transforms, inverses and base products."""
    family, size, *quoted = value.row.split()
    k = int(size) // 256 if family == "Kyber" else 0
    row = row or " ".join([family, "256" if k else size, *quoted])
    # Each triple counts forward transforms, inverse transforms and base products.
    if family == "Kyber":
        keygen, encaps, decrypt = (2 * k, k, k * k), (k, k + 1, k * k + k), (k, 1, k)
    else:
        keygen, encaps, decrypt = (2, 1, 1), (2, 1, 2), (0, 1, 1)
    if not value.own:
        # Only the paper's own key generation has inverse transforms.
        keygen = keygen[0], 0, keygen[2]
    operations = {"keygen": keygen, "encaps": encaps, "decaps": np.add(encaps, decrypt)}
    counts = np.array(operations[value.operation])
    return int(counts @ [cell(6, row, column) for column in ("NTT", "NTT⁻¹", "∘")])


def _saved(family: str, old: str, new: str, operations: str = "GED") -> list[float]:
    rows = (f"{family} {size} {op}" for size in _SIZES[family] for op in operations)
    return [saving(cell(3, row, old), cell(3, row, new)) for row in rows]


def _costs() -> Iterator[CheckedClaim]:
    sums = tally((from_table_6(v) == v.number for v in published("ABCG20", 7)), "cells")
    yield fact("Table 7", "Each cell is a sum of the cells of Table 6", sums)

    def labelled(row: str) -> Outcome:
        values = published("ABCG20", 7, row="Kyber 512")
        return tally((from_table_6(v, row) == v.number for v in values), "cells of Table 7 follow")

    claim, correction = "Kyber's label stands at the row with 25,536", ("the next row", "Kyber 256")
    yield misprint("Table 6", claim, labelled, "NewHope-Compact 1024", correction, Cause.EXTRACTION)
    for family in "Kyber", "NewHope":
        gain = mean(_saved(family, "Previous work", _SPEED))
        claim = f"Roughly, per cent that {family} gains, which we take as a mean"
        yield figures("§4.1", claim, "10", [gain], within=ROUGH)
        rows = [f"{size} {op}" for size in _SIZES[family] for op in "GED"]
        old = f"{family} [{'BKS19' if family == 'Kyber' else 'KRSS'}]"
        less = (cell(4, row, f"{family} (This work)") < cell(4, row, old) for row in rows)
        yield fact("§4.1", f"{family} takes less stack than before", tally(less, "operations do"))
    for family, least in ("NewHope", 40), ("Kyber", 25):
        rows = [f"{size} {op}" for size in _SIZES[family] for op in "GED"]
        pairs = [
            [cell(3, f"{f} {row}", _SPEED) for f in (family, "NewHope-Compact")] for row in rows
        ]
        # Of the two meanings of "faster", the ratio of speeds is the kinder.
        speeds, times = [100 * (a / b - 1) for a, b in pairs], [saving(a, b) for a, b in pairs]
        found = (
            f"{min(speeds):.1f} to {max(speeds):.1f}% more operations a second, "
            f"or {min(times):.1f} to {max(times):.1f}% fewer cycles"
        )
        claim = f"NewHope-Compact is over {least}% faster than {family} at every level"
        yield fact("§4.1", claim, (min(speeds) > least, found), Cause.PRINTED)
    dearer = [-mean(_saved(family, _SPEED, _SEED, "D")) for family in _SIZES]
    claim = "Roughly, per cent that a seed for a key adds to decapsulation, by scheme"
    yield figures("§3.3", claim, "7 9 18", dearer, within=ROUGH)
    dearer = [-mean(x for family in _SIZES for x in _saved(family, _SPEED, _STACK, "G"))]
    claim = "Roughly, per cent that saving stack adds to key generation"
    yield figures("§3.2", claim, "5", dearer, within=ROUGH)
    least_share = min(value.number for value in published("ABCG20", 5))
    yield figures("§4", "The least share of hashing in Table 5", "66", [least_share])
    keys = (published("ABCG20", 3, row=f"{f} {n} G")[0] for f in _SIZES for n in _SIZES[f])
    sizes = [schemes.scheme(kem_name(value)).sizes for value in keys]
    saved = [size("speed").sk - size("seed").sk for size in sizes]
    claim = "Bytes that a seed saves in each secret key"
    yield figures("§3.3", claim, "736 1120 1504 736 1120 1504 864 1760", saved)


def _transforms() -> Iterator[CheckedClaim]:
    roots = published("ABCG20", row="NTT parameter γ")
    orders = [order(int(v.number), int(cell(int(v.table), "Modulus q", v.column))) for v in roots]
    claim = "Each γ has the order that its transform needs"
    yield figures("Tables 1, 2", claim, "1024 2048 256 384 256", orders)
    for ring in RINGS:
        yield fact("§2", f"The transform for {ring} multiplies", proved(strategy("ntt", ring)))

    field = GF(17)
    x, gamma = field["x"].gen(), field(3)
    a, b, c = ([1, 5, 2, 7, 3, 0, 4, 9], [2, 0, 1, 8, 6, 3, 5, 1], [4, 1, 0, 0, 2, 7, 3, 3])
    product = vector((x.parent()(a) * x.parent()(b) % (x**8 + 1)).padded_list(8))

    def transform(twist: int) -> "matrix":
        return matrix(field, 8, 8, lambda i, j: gamma ** ((2 * i + twist) * j))

    def agrees(twist: int, inside: int, outside: int) -> Outcome:
        t, e = transform(twist), vector(field, c)
        got = ~t * ((t * vector(a)).pairwise_product(t * vector(b)) + inside * e) + outside * e
        wanted = product + (inside + outside) * e
        return tally((u == v for u, v in zip(got, wanted, strict=True)), "agree, for n = 8, q = 17")

    claim, check = "Powers of ω alone multiply modulo Xⁿ + 1", lambda twist: agrees(twist, 0, 0)
    yield misprint("§2.2", claim, check, 0, ("the twist by γ", 1), Cause.PRINTED)
    claim, check = "e″ + μ is added inside the inverse NTT", lambda i: agrees(1, i, 1 - i)
    yield misprint("Alg. 5", claim, check, 1, ("it outside", 0), Cause.EXTRACTION)

    def nests(index: Callable[[int, int], int]) -> Outcome:
        def exponent(j: int, i: int) -> int:
            return int(f"{index(j, i) % 512:09b}"[::-1], 2)

        places = ((j, i) for j in range(2, 10) for i in range(2 ** (j - 1)))
        gaps = (2 * exponent(j, i) - exponent(j - 1, i // 2) - 512 * i for j, i in places)
        return tally((gap % 1024 == 0 for gap in gaps), "roots square to their parents")

    claim, correction = "Layer j, counted from 1, has the roots ζ^brv(2^j − 1 + i)", "2^(j−1) + i"
    yield misprint(
        "Fig. 2",
        claim,
        nests,
        lambda j, i: 2**j - 1 + i,
        (correction, lambda j, i: 2 ** (j - 1) + i),
        Cause.EXTRACTION,
    )


def _reductions() -> Iterator[CheckedClaim]:
    def barrett(multiplier: int) -> Outcome:
        low, high = Barrett(Q, shift=26, multiplier=multiplier, rounding=False).range()
        return low >= 0 and high <= Q, f"{low}..{high} for q = {Q}"

    claim, v = "Barrett's step gives 0..q, with its constant rounded down", 2**26 // Q
    yield misprint(
        "Algs. 8, 10", claim, barrett, v, ("the nearest integer", v + 1), Cause.EXTRACTION
    )

    def montgomery(add: bool, skipped: int) -> Outcome:
        ranges = {
            q: Montgomery(q, add=add).range(skipped - (q << 15), (q << 15) - 1) for q in _MODULI
        }
        inside = all(-q < low and high < q for q, (low, high) in ranges.items())
        return inside, ", ".join(f"{low}..{high}" for low, high in ranges.values())

    yield fact("Algs. 7, 9", "Montgomery's step stays strictly inside ±q", montgomery(False, 0))
    claim = "Montgomery's step in two instructions stays strictly inside ±q"
    correction = "the one input −2¹⁵q left out", 1
    yield misprint("Alg. 11", claim, partial(montgomery, True), 0, correction, Cause.PRINTED)
    words = np.arange(-(2**15), 2**15)
    tops = {}
    for q in _MODULI:
        step = Montgomery(q, add=True)
        products = words * (2**16 % q)
        results = products + (products * step.inverse).astype(np.int16) * np.int64(q) >> 16
        tops[q] = int(abs(results).max()) if not ((results - words) % q).any() else q
    found = (
        all(top < q for q, top in tops.items()),
        "they stay within " + ", ".join(f"±{top}" for top in tops.values()),
    )
    yield fact("Alg. 12", "It reduces both halves, if its smlbb is smulbb", found)
    found = 9 * (Q - 1) ** 2 < Q << 15, f"{9 * (Q - 1) ** 2:,} against {Q << 15:,}"
    yield fact("Proposition 1", "Nine products fit one reduction", found)
    butterflies, leaves = 7 * 128, 128
    claim = "Reductions in two transforms and in an inverse"
    yield figures("§3.1", claim, "1792 896", [2 * butterflies, butterflies])
    claim = "Reductions in the base products, at five each, and in all"
    yield figures("§3.1", claim, "512 3200", [5 * leaves, 3 * butterflies + 5 * leaves])
    skipped = [(n // leaves - 1) * n for n in _SIZES["NewHope-Compact"]]
    yield figures("§3.1", "Reductions that NewHope-Compact skips", "1536 3840 7168", skipped)


def findings() -> list[CheckedClaim]:
    return [*_costs(), *_transforms(), *_reductions()]
