"""A list in brackets, as Sage, Python, NumPy and C write one. Nothing is evaluated."""

import re
from collections.abc import Iterator, Sequence

from ringlab.files.cells import Cell, Unreadable, integers, is_hexadecimal
from ringlab.report import excerpt

# Only calls that keep the values and their order: reversed(...) is not one.
_START = re.compile(
    r"""[ \t]*+(?:>>>[ ])?(?P<declaration>[^\W\d].{0,200}?(?<![-+*])[=:])??\s*+
    (?P<calls>(?:
        (?:(?:\w+\.)*(?:vector|array|asarray|list|tuple|Series)|[A-Z]\w{0,2})
        \(\s*(?:[A-Z]\w*(?:\([\w^]*\))?,\s*)?
    ){0,3})
    (?=[\[({][\s\[({]*+["']?(?:[+-]?[0-9]++(?![ ]+[A-Za-z])|np\.|[\])}]))""",
    re.VERBOSE,
)
_ARGUMENTS = r"""(?:\s*,\s*[A-Za-z][\w.='" ]*+(?:\([\w, ^]*\))?)*\s*+,?\s*+\)"""
_SCALAR = re.compile(r"\b(?:(?:np|numpy)\.(?:u?int|float)[0-9]+|Integer)\(([^()\n]*)\)")
_TYPE = re.compile(
    r"\b(?P<u>unsigned )?(?:(?P<exact>u?)int(?P<bits>8|16|32|64)(?:_t)?|(?P<word>char|short))\b"
)


def start(text: str, at: int) -> re.Match[str] | None:
    """What leads up to the bracket, if a list begins on the line at this offset."""
    return _START.match(text, at)


def _line(text: str, at: int) -> int:
    return text.count("\n", 0, at) + 1


def _end(text: str, opening: int) -> int:
    """The offset after the bracket that closes this one."""
    due = []
    for found in re.compile(r"[\[\](){}]").finditer(text, opening):
        if found[0] in "[({":
            due.append("])}"["[({".index(found[0])])
        elif found[0] != due.pop():
            break
        if not due:
            return found.end()
    raise Unreadable(
        _line(text, opening), f"this {text[opening]} is never closed; is the file cut short?"
    )


def _flat(body: str, line: int) -> str:
    """Without brackets, if they hold one row or one column."""
    body = _SCALAR.sub(r"\1", body)
    rows = list(re.finditer(r"[\[({]([^\[\](){}]*)[\])}]", body))
    if len(rows) > 1 and any(len(re.findall(r"[^\s,]+", row[1])) != 1 for row in rows):
        raise Unreadable(
            line + body.count("\n", 0, rows[1].start()),
            "a second row of an array begins; keep one polynomial in each file",
        )
    return re.sub(r"[\[\](){}]", " ", body)


def _cells(body: str, line: int) -> Iterator[Cell]:
    separator = next((mark for mark in ",;" if mark in body), "")
    pieces = body.rstrip().removesuffix(separator)
    for piece in pieces.split(separator) if separator else re.findall(r"\s*+\S+", pieces):
        text = piece.strip()
        yield Cell(line + piece.count("\n", 0, len(piece) - len(piece.lstrip())), text.strip("\"'"))
        line += piece.count("\n")


def _check_type(declaration: str, cells: Sequence[Cell], values: Sequence[int]) -> None:
    """Refuse a value that the array would hold as another, since either may be meant."""
    kind = _TYPE.search(declaration)
    unknown = not kind and not re.search(r"\b(int|long|unsigned)\b", declaration)
    bits = int(kind["bits"] or {"char": 8, "short": 16}[kind["word"]]) if kind else 32
    unsigned = bool(kind and kind["exact"]) or "unsigned" in declaration
    if "long" in declaration.split():
        bits = 64
    for cell, value in zip(cells, values, strict=True):
        if unknown:
            # A typedef hides the width, so go by the digits: 0xFFFF may well be −1.
            bits = 4 * len(cell.text.rstrip("uUlL")[2:])
            if not is_hexadecimal(cell.text) or bits not in (16, 32) or value < 0:
                continue
        low = 0 if unsigned else -(2 ** (bits - 1))
        held = (value - low) % 2**bits + low
        if held != value:
            raise Unreadable(
                cell.line,
                f"{excerpt(cell.text)} is {value}, but {'an un' if unsigned else 'a '}signed "
                f"{bits}-bit array holds it as {held}; write {held}, or declare a type that fits",
            )


def read(text: str, head: re.Match[str]) -> list[int]:
    """The values of the list that `start` found, which must be the last thing in the text."""
    opening, end = head.end(), _end(text, head.end())
    line = _line(text, opening)
    cells = list(_cells(_flat(text[opening:end], line), line))
    values = integers(cells, code=True)
    calls = len(re.findall(r"\(", head["calls"])) - head["calls"].count(")")
    closing = re.compile(_ARGUMENTS * calls + r"[\s;]*").match(text, end)
    if not closing or closing.end() < len(text):
        at = closing.end() if closing else end
        rest = text[at:].strip().partition("\n")[0]
        raise Unreadable(
            _line(text, at),
            f"{excerpt(rest, 40)} follows the list; keep one list in a file, and nothing after it"
            if rest
            else "a closing ) is missing; is the file cut short?",
        )
    if text[opening] == "{" and head["declaration"]:
        # The type may stand on the line above the name.
        above = text[: head.start()].rstrip("\n").rpartition("\n")[2]
        declaration = (above if re.fullmatch(r"[\w ]+", above) else "") + " " + head["declaration"]
        _check_type(declaration, cells, values)
        size = re.search(r"(?<!\])\[([0-9]{1,9})\](?!\[)", declaration)
        if size and len(values) > int(size[1]):
            raise Unreadable(line, f"an array of {size[1]} has {len(values)} values; correct one")
    return values
