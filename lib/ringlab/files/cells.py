"""One value of a file: which integer it spells, or why that cannot be told."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from ringlab.report import excerpt


class Cell(NamedTuple):
    line: int
    text: str


class Unreadable(Exception):
    """The cause and the fix, for a line of a file whose name the caller knows."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


_INTEGER = re.compile(
    r"([+-]?(?:0x[0-9a-f]+(?:_[0-9a-f]+)*|0b[01]+|0o[0-7]+|[0-9]+(?:['_][0-9]{3})*))"
    r"(?:u?l{0,2}|l{1,2}u|r)",
    re.IGNORECASE,
)
_REAL = re.compile(r"[+-]?[0-9]+(?:[.,](?P<places>[0-9]*))?(?P<power>[eE][+-][0-9]{1,3})?")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:[.,\s][0-9]{3})+")
_PADDED = re.compile(r"[+-]?0+(?:[89]|[1-9][0-9]+)[uUlL]*")
MISSING = re.compile(r"[+-]?(?:nan|inf|infinity)|<?n/?a>?|nat|none|null|true|false|#.+", re.I)
BARE_HEX = re.compile(r"-?[0-9a-f]+", re.IGNORECASE)


def is_number(text: str) -> bool:
    """Whether it is written as a number, whole or not."""
    return bool(_INTEGER.fullmatch(text) or _REAL.fullmatch(text))


def is_hexadecimal(text: str) -> bool:
    return text.lstrip("+-")[:2].lower() == "0x"


def refusal(cell: Cell) -> Unreadable:
    """Why this text, which is no number, stops the reading."""
    text, shown = cell.text, excerpt(cell.text, 40)
    if not text or MISSING.fullmatch(text):
        found = f"{shown} stands for a value" if text else "there is a gap among the values"
        cause = f"{found}; write 0 for a zero coefficient, or remove it"
    elif re.search(r"^\.\.|\.\.\.|…", text):
        cause = f"{shown} shows that values were left out; save them all, with list(a) or a file"
    elif _GROUPED.fullmatch(text):
        cause = (
            f"{shown} may hold a thousands mark, a decimal mark or several values; "
            "write integers without marks, and a space after a comma that separates them"
        )
    elif re.fullmatch(r"[+-]?[0-9]*[./][0-9]+|[+-]?[0-9]+,[0-9]+", text):
        cause = f"{shown} is a fraction; coefficients are integers"
    elif BARE_HEX.fullmatch(text):
        cause = f"{shown} is not a decimal number; if it is hexadecimal, write 0x before each value"
    elif re.search(r"[a-z]\^[0-9]|[0-9]\*[a-z]", text):
        cause = f"{shown} is part of a formula; save the coefficients, in Sage with f.list()"
    elif all(map(is_number, re.split(r"[\s,;]+", text))):
        cause = f"{shown} mixes separators; use one kind, and no marks inside a number"
    else:
        cause = f"{shown} is not an integer; correct it, or put # before a comment"
    return Unreadable(cell.line, cause)


def _real(cell: Cell, parts: re.Match[str]) -> int:
    value = Decimal(cell.text.replace(",", "."))
    if value != value.to_integral_value():
        raise Unreadable(
            cell.line, f"{excerpt(cell.text)} is a fraction; coefficients are integers"
        )
    # 2.30E+03 is how a spreadsheet shows 2295.
    cut_short = parts["places"] and int((parts["power"] or "e0")[1:]) > len(parts["places"])
    if cut_short or abs(value) >= 2**53:
        raise Unreadable(
            cell.line, f"{excerpt(cell.text)} may have been rounded; save it with all its digits"
        )
    return int(value)


def integers(cells: Sequence[Cell], code: bool = False) -> list[int]:
    """The values. In `code`, a leading zero is never taken for padding."""
    texts = [cell.text for cell in cells]
    # One value can settle how all are written: 0.000 has no thousands mark, and 019 is not octal.
    three_places = any(re.fullmatch(r"[+-]?(0|[0-9]{4,})[.,]000", text) for text in texts)
    padding = not code and not any(map(is_hexadecimal, texts)) and re.search("[89]", "".join(texts))

    def value(cell: Cell) -> int:
        text = cell.text
        if len(text) > 1000 and is_number(text):
            raise Unreadable(cell.line, "a number has over 1,000 digits; are separators missing?")
        if _GROUPED.fullmatch(text) and not three_places:
            raise refusal(cell)
        if found := _INTEGER.fullmatch(text):
            digits = found[1].replace("'", "")
            return int(digits, 0 if re.search("[xob]", digits.lower()) else 10)
        if found := _REAL.fullmatch(text):
            return _real(cell, found)
        raise refusal(cell)

    values = list(map(value, cells))
    for cell in cells:
        if not padding and _PADDED.fullmatch(cell.text):
            raise Unreadable(
                cell.line,
                f"{excerpt(cell.text)} has a leading zero, so it may be octal, decimal or "
                "hexadecimal; remove the zero, or write 0o or 0x",
            )
    return values
