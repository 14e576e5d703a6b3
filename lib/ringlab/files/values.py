"""One value of a file: which integer it spells, or why that cannot be told."""

import re
from collections.abc import Sequence
from decimal import Decimal

from ringlab.errors import InputError
from ringlab.files.text import Piece

_INTEGER = re.compile(r"(?i)([+-]?(?:0x[0-9a-f]+|0b[01]+|0o[0-7]+|\d+(?:_\d{3})*))[ul]{0,3}")
_REAL = re.compile(r"(?i)[+-]?\d+(?:[.,]\d*)?(?:e[+-]\d{1,3})?")
GROUPED = r"[+-]?[1-9]\d{0,2}(?:[.,'\s]\d{3})+"
HEX = r"(?i:[+-]?(?:0x)?[0-9a-f]+)"
MISSING = r"(?i:[+-]?(?:nan|inf|infinity)|<?n/?a>?|nat|none|null|true|false|#.+)"

# For each pattern of text that is no coefficient, what the message says of it.
_CAUSES = {
    "": "is a gap among the values; write 0 for a zero coefficient, or remove it",
    MISSING: "stands for a value; write 0 for a zero coefficient, or remove it",
    r".*(\.\.|…).*": "shows that values were left out; save them all, with list(a) or to a file",
    GROUPED: "may hold a thousands mark, a decimal mark or several values; "
    "write integers without marks, and a space after a comma that separates them",
    r"[+-]?\d*[.,/]\d+(e[+-]\d+)?": "is a fraction; coefficients are integers",
    HEX: "is not a decimal number; if the values are hexadecimal, give --hex or write 0x",
    r"\d+ *: *-?\d+": "is an entry of a dictionary; list every coefficient, lowest degree first",
    r"[-+\d.]+([\s,;]+[-+\d.]+)+": "mixes separators; use one kind, and no marks inside a number",
}


def is_number(text: str) -> bool:
    """Whether it is written as a number, whole or not."""
    return bool(_INTEGER.fullmatch(text) or _REAL.fullmatch(text))


def refusal(cell: Piece) -> InputError:
    """The error that says why this text is no coefficient."""
    causes = (cause for form, cause in _CAUSES.items() if re.fullmatch(form, cell.text[:100]))
    otherwise = "is not an integer; correct it, or put # before a comment"
    return cell.refusal(f"{cell.quoted} {next(causes, otherwise)}")


def unrounded(cell: Piece, text: str) -> Decimal:
    """The value of a number, unless digits were lost: a spreadsheet shows 2295 as 2.30E+03."""
    found = re.search(r"(?i)\.(\d+)e\+?(\d+)", text)
    if (found and int(found[2]) > len(found[1])) or abs(Decimal(text)) >= 2**53:
        raise cell.refusal(f"{cell.quoted} may have been rounded; save it with all its digits")
    return Decimal(text)


def _decimal(cell: Piece, padded: bool, places: bool) -> int:
    """One value, in a file that is not read with --hex.

    `padded` says that the file pads decimal numbers with zeros, and `places` that it writes three
    decimal places, so that 12.000 is twelve.
    """
    if not is_number(cell.text) or (re.fullmatch(GROUPED, cell.text) and not places):
        raise refusal(cell)
    if not padded and re.fullmatch(r"[+-]?0+([89]|[1-9]\d+)[uUlL]*", cell.text):
        raise cell.refusal(
            f"{cell.quoted} has a leading zero, so it may be octal, decimal or hexadecimal; "
            "remove the zero, write 0o or 0x, or give --hex"
        )
    if found := _INTEGER.fullmatch(cell.text):
        return int(found[1], 0 if re.search("[xob]", found[1].lower()) else 10)
    value = unrounded(cell, cell.text.replace(",", "."))
    if value % 1:
        raise refusal(cell)
    return int(value)


def integers(cells: Sequence[Piece], hexadecimal: bool, code: bool = False) -> list[int]:
    """The values of these cells. `code` marks source code, where a leading zero may mean octal."""
    for cell in cells:
        if len(cell.text) > (19 if hexadecimal else 1000):
            raise cell.refusal(f"{cell.quoted} is too long for one value; are separators missing?")
        if hexadecimal and not re.fullmatch(HEX, cell.text):
            raise cell.refusal(f"{cell.quoted} is not hexadecimal, as --hex says every value is")
    if hexadecimal:
        return [int(cell.text, 16) for cell in cells]
    digits = "".join(cell.text for cell in cells).lower()
    # One value can settle how all are written: 019 is not octal, and 0.000 has no thousands mark.
    places = any(re.fullmatch(r"[+-]?(0|\d{4,})[.,]000", cell.text) for cell in cells)
    padded = not code and bool(re.search("[89]", digits)) and not re.search("[xa-df]", digits)
    return [_decimal(cell, padded, places) for cell in cells]
