"""A polynomial written as a formula, or in FLINT's format."""

import re
from itertools import pairwise

from ringlab.arithmetic.modular import centre
from ringlab.errors import InputError
from ringlab.files.text import Piece
from ringlab.rings import polynomials
from ringlab.rings.ring import DEGREE_LIMIT

# What PARI, SymPy, NumPy and Magma print around a formula, and what replaces each: an assignment,
# Poly(…), Mod(…), their names for the variable, and a trailing .0 or semicolon.
_WRAPPINGS = {
    r"\A\s*(?:[%$]\d+|[^\W\d][\w()\[\]]*+)\s*(?::?=|:)": "",
    r"(?s)\A\s*Poly\(([^,]*), \w+, (?:domain='(?:ZZ|QQ)'|modulus=\d+)\)": r"\1",
    r"Mod\((-?\d+), *\d+\)": r"(\1)",
    r"\$\.1\b|\b[a-z]bar\b": "x",
    r"(?<=\d)\.0(?!\d)|;\s*\Z": "",
}


def _bare(text: str) -> str:
    for wrapping, kept in _WRAPPINGS.items():
        text = re.sub(wrapping, kept, text)
    return polynomials.plain_text(text)


def is_formula(line: str) -> bool:
    """Whether a line has a variable, and no word.

    A letter that may belong to a number, as in 7L or 1e+3, is a variable only beside ^ or *.
    """
    text = re.sub(polynomials.NUMBER, "1", _bare(line))
    variable = re.search(r"[xX]|[tyz] *[-+]|[-+][ \d]*[tyz]|[A-Za-z][*^]|\*[A-Za-z]", text)
    return bool(variable) and not re.search(r"[^-+*^/()\s.\w]|[^\W\d]{2}", text)


def read(body: Piece, q: int) -> list[int]:
    """The centred coefficients modulo q, lowest degree first."""
    bare = body.saying(_bare(body.text))
    for before, line in pairwise(line for line in bare.lines() if line.text.strip()):
        if not (before.text.rstrip().endswith(tuple("+-*")) or re.match(r"\s*[-+] ", line.text)):
            raise line.refusal(
                f"{line.quoted} does not continue the formula above it; keep one polynomial in a "
                "file, and break a formula only after + or -"
            )
    try:
        values = polynomials.parse(bare.text.strip(), q, DEGREE_LIMIT)
    except InputError as error:
        raise body.refusal(str(error)) from None
    return [centre(value, q) for value in values] or [0]


def without_flint_prefix(line: Piece, q: int) -> Piece:
    """The line without the prefix of FLINT's format, if it has one.

    FLINT prints a length, a modulus if there is one, two spaces, and then the coefficients.
    """
    text = line.text.rstrip()
    if not re.fullmatch(r"\d{1,9} +\d{1,20}( +-?\d+)*+|\d{1,9}  -\d+( -?\d+)*+", text):
        return line
    length, second, *others = text.split()
    prefix, _, values = text.partition("  ")
    counted = "  " not in values and int(length) == len(values.split()) > 0
    # Values in columns of one width may have two spaces in that place by chance.
    aligned = len(set(map(len, re.findall(r" +\S+", text)))) == 1
    if counted and (prefix == f"{length} {q}" or (prefix == length and not aligned)):
        line.saying(prefix).skip("FLINT's prefix")
        return line.saying(values)
    if counted and prefix not in (length, f"{length} {second}"):
        return line
    if counted or (second == str(q) and (prefix == f"{length} {q}" or int(length) == len(others))):
        raise line.refusal(
            f"{line.quoted} may start with FLINT's length and modulus, but is not clearly a "
            f"polynomial of that length modulo {q}; put the coefficients alone in brackets"
        )
    return line
