"""NTRU, as in round 3 of NIST's process: four sets of HPS and two of HRSS."""

from ringlab.kem.ntru.scheme import Ntru
from ringlab.kem.scheme import Choice

SCHEMES = [
    Ntru("ntruhps2048509"),
    Ntru("ntruhps2048677"),
    Ntru("ntruhps4096821"),
    Ntru("ntruhps40961229"),
    Ntru("ntruhrss701"),
    Ntru("ntruhrss1373"),
]

_KPC22 = "ntruhps2048509", "ntruhps2048677", "ntruhrss701", "ntruhps4096821"
_CCHLY23 = "toeplitz-tc", "toom-cook", "good-thomas+toeplitz-tc", "good-thomas+toom-cook"

MEASURED = [
    *((name, Choice("cortex-m4", k)) for name in _KPC22 for k in ("tmvp", "ntt+toom", None)),
    *(("ntruhps2048677", Choice("cortex-m4", k, "unsliced")) for k in ("tmvp", "ntt+toom")),
    *(("ntruhps2048677", Choice("cortex-a72", k)) for k in (*_CCHLY23, None)),
]
