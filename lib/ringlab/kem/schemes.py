"""Every parameter set by name, and the builds of them that `make bench` measures."""

import difflib

from ringlab.errors import InputError
from ringlab.kem import kyber, newhope, ntru, ntru_prime
from ringlab.kem.scheme import Choice, Scheme
from ringlab.report import excerpt

_FAMILIES = ntru, ntru_prime, kyber, newhope

SCHEMES: dict[str, Scheme] = {one.name: one for family in _FAMILIES for one in family.SCHEMES}
MEASURED: list[tuple[str, Choice]] = [row for family in _FAMILIES for row in family.MEASURED]


def scheme(name: str) -> Scheme:
    """The parameter set with this name."""
    if not isinstance(name, str) or name not in SCHEMES:
        close = difflib.get_close_matches(str(name).lower(), SCHEMES, n=1)
        raise InputError(
            f"no KEM is named {excerpt(name)}; there are {', '.join(SCHEMES)}"
            + (f". Did you mean {close[0]}?" if close else "")
        )
    return SCHEMES[name]
