"""The routines of CCHLY23's Tables 17 to 19, found in the profiles of our KEMs.

Our code divides the work in other places, so each routine is a sum of our functions' own cycles.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ringlab.kem import stored
from ringlab.kem.scheme import Choice
from ringlab.papers.caveats import caveats
from ringlab.papers.cchly23 import DIVIDED, STAGE_TIE, TARGET, TIE, ours
from ringlab.papers.comparison import Comparison
from ringlab.papers.kems import COUNTED
from ringlab.papers.records import Published, published
from ringlab.report import Table
from ringlab.targets.measurement import Measurement

type _Sum = Mapping[str, float]
"""A weighted sum of cycles. A term is "all" for the whole operation, "product" for one product,
"block" for one block of SHA-512, a share such as "sorting", or the prefix of some C functions."""

_KERNELS = {
    "sntrup761": "good-rader-outer",
    "ntrulpr761": "good-rader-outer",
    "ntruhps2048677": "toeplitz-tc",
}
_OPERATIONS = {
    "crypto_kem_keypair": "keygen",
    "crypto_kem_enc": "encaps",
    "crypto_kem_dec": "decaps",
}

_MOD_2: _Sum = {"invert_mod2": 1, "invert_slice_up": 0.5}
_DECRYPT: _Sum = {"product": 2, "r3mul": 1, "decrypt": 1}
_SAME: dict[str, _Sum] = {
    "Rq_mult_small": {"product": 1},
    "poly_Rq_mul": {"product": 1},
    "sort": {"sorting": 1},
    "crypto_sort_int32": {"sorting": 1},
    "crypto_sort_uint32": {"sorting": 1},
    "randombytes": {"randombytes": 1},
    "sha2": {"sha512": 1},
    "sha3": {"hashing": 1},
    "aes": {"aes": 1, "public_aes": 1},
    "Rq_recip3": {"invert_modq": 1, "invert_jump": 1, "invert_apply": 1},
    "R3_recip": {"invert_mod3": 1, "invert_slice_up": 1, "invert_small": 1},
    "R3_mult": {"product": 1, "r3mul": 1},
    "Rq_encode": {"encode_full": 1},
    "Rq_decode": {"decode_full": 1},
    "Rounded_encode": {"encode_rounded": 1},
    "Rounded_decode": {"decode_rounded": 1},
    "poly_R2_inv": _MOD_2,
    "poly_Rq_inv": {**_MOD_2, "invert_sq": 1, "product": 8},
    "poly_S3_inv": {"invert_mod3": 1, "invert_s3": 1, "invert_slice_up": 0.5},
    "poly_S3_mul": {"product": 1, "ring_to_s3": 0.5},
    "ZKeyGen": {"all": 1, "sha512": -1},
    "KeyGen": {"multiplication": 1, "inversion": 1, "sorting": 1, "sampling": 1},
}
_OWN: dict[tuple[str, str], dict[str, _Sum]] = {
    ("sntrup761", "encaps"): {
        "Encrypt": {"product": 1},
        "ZEncrypt": {"product": 1, "decode_full": 1, "encode_rounded": 1},
    },
    ("sntrup761", "decaps"): {
        "Decrypt": _DECRYPT,
        "ZDecrypt": {**_DECRYPT, "decode_rounded": 1, "decode_small": 1},
        "ZEncrypt": {"product": 1, "decode_full": 1, "encode_rounded": 1},
    },
    ("ntrulpr761", "keygen"): {"XKeyGen": {"all": 1, "sha512": -1, "encoding": -1}},
    ("ntrulpr761", "encaps"): {
        "Encrypt": {"multiplication": 1, "encode_top": 1},
        "XEncrypt": {"all": 1, "sha512": -1, "encode_rounded": -1, "decode_rounded": -1},
        "ZEncrypt": {"all": 1, "sha512": -1},
        "sha2": {"block": 1},
        "sha2*": {"sha512": 1},
    },
    ("ntrulpr761", "decaps"): {
        "XDecrypt": {"product": 1, "decode_top": 1},
        "ZDecrypt": {"product": 1, "decode_top": 1, "decode_small": 1, "decode_rounded": 0.5},
        "Rounded_decode": {"decode_rounded": 0.5},
        "sha2*": {"sha512": 1},
    },
}
_BARE = {"owcpa_keypair": "cpa-keygen", "owcpa_enc": "encrypt", "owcpa_dec": "decrypt"}


@dataclass(frozen=True)
class RoutinePair:
    """A routine's published cycles, and ours for the same work."""

    theirs: Published
    operation: str
    name: str
    ours: int
    cost: Measurement
    """Our measurement of the whole operation that the routine belongs to."""


def _total(weights: _Sum, cost: Measurement, product: float) -> int:
    def cycles(term: str) -> float:
        named = {"all": cost.cycles, "product": product, **cost.stages}
        if term == "block":
            return cycles("sha512") / cost.entries["sha512_block"]
        return named.get(term, sum(n for f, n in cost.functions.items() if f.startswith(term)))

    return round(sum(weight * cycles(term) for term, weight in weights.items()))


def _routine(value: Published) -> RoutinePair:
    scheme, kernel = value.scheme, _KERNELS[value.scheme]
    costs, product = stored.find(scheme, Choice(TARGET, kernel)), ours(kernel, scheme).cycles
    if value.table == "17":
        name = value.row
        if name == "Rounded_decode":
            operation = "decaps"
        elif name.endswith(("decode", "Rounded_encode")):
            operation = "encaps"
        else:
            operation = "keygen"
    else:
        caller, _, name = value.row.partition(": ")
        operation = _OPERATIONS[caller]
    key = name.partition(" (")[0]
    if key in _BARE or not name:
        cost = costs[_BARE.get(key, operation)]
        return RoutinePair(value, operation, name or "in all", int(cost.cycles), cost)
    if (scheme, operation, key) == ("ntrulpr761", "decaps", "ZEncrypt"):
        weights, cost = _OWN[scheme, "encaps"][key], costs["encaps"]
    else:
        weights, cost = (_SAME | _OWN.get((scheme, operation), {}))[key], costs[operation]
    return RoutinePair(value, operation, name, _total(weights, cost, product), cost)


def routines(table: int, scheme: str | None = None) -> Iterator[RoutinePair]:
    """The paper's own rows of Table 17, 18 or 19."""
    return (_routine(value) for value in published("CCHLY23", table, scheme=scheme) if value.own)


def routine_table(table: int, scheme: str | None = None) -> Table:
    found = list(routines(table, scheme))
    first = "scheme" if table == 17 else "operation"
    rows = (
        {first: one.theirs.scheme if table == 17 else one.operation, "routine": one.name}
        | {"published": one.theirs.number, "ours, modelled": one.ours}
        for one in found
    )
    notes = [DIVIDED, COUNTED]
    notes += caveats([one.theirs for one in found], [one.cost for one in found])
    return Table(rows, f"Cycles of the routines in Table {table}", "\n".join(notes))


def _compared(one: RoutinePair) -> Comparison:
    is_routine = one.theirs.operation == "routine"
    is_generator = one.name == "randombytes"
    differences = [DIVIDED] if is_routine else []
    if is_generator or one.theirs.operation in ("keygen", "encaps"):
        differences.append(COUNTED)
    return Comparison(
        one.theirs,
        one.ours,
        one.cost,
        differences=tuple(differences),
        tie=STAGE_TIE if is_routine else TIE,
        comparable=not is_generator,
    )


def comparisons() -> Iterator[Comparison]:
    """The paper's own rows of Tables 17 to 19."""
    for table in 17, 18, 19:
        yield from map(_compared, routines(table))
