"""The parameter sets of the five papers, and their siblings in the same submissions."""

_NTRU_PRIME = {653: 4621, 761: 4591, 857: 5167, 953: 6343, 1013: 7177, 1277: 7879}

RINGS: dict[str, tuple[int, str]] = {
    **{f"sntrup{p}": (q, f"x^{p}-x-1") for p, q in _NTRU_PRIME.items()},
    **{f"ntrulpr{p}": (q, f"x^{p}-x-1") for p, q in _NTRU_PRIME.items()},
    "ntruhps2048509": (2048, "x^509-1"),
    "ntruhps2048677": (2048, "x^677-1"),
    "ntruhps4096821": (4096, "x^821-1"),
    "ntruhps40961229": (4096, "x^1229-1"),
    "ntruhrss701": (8192, "x^701-1"),
    "ntruhrss1373": (16384, "x^1373-1"),
    # Where sets share a ring, the first one names it.
    "kyber768": (3329, "x^256+1"),
    "kyber512": (3329, "x^256+1"),
    "kyber1024": (3329, "x^256+1"),
    "newhope512": (12289, "x^512+1"),
    "newhope1024": (12289, "x^1024+1"),
    "newhopecompact512": (3329, "x^512+1"),
    "newhopecompact768": (3457, "x^768-x^384+1"),
    "newhopecompact1024": (3329, "x^1024+1"),
}
