"""A list in brackets, as Sage, Python, NumPy, PARI, NTL, Magma, C and gdb write one."""

import re
from collections.abc import Iterator, Sequence

from ringlab.files.text import Piece
from ringlab.files.values import integers
from ringlab.rings.ring import DEGREE_LIMIT

_RING = r"(?:(?!True)[A-Z]\w*(?:\([\w^]*\))?)"
# An opening bracket may be followed by the name of a structure's only member, as in {.coeffs = {.
_OPEN = r"""[\[({]\s*+(?:[."]?[A-Za-z_]\w*"?\s*[=:]\s*(?=[\[{]))?"""
# What stands before a list: a prompt, a name with = or :, and up to three calls such as
# `vector(GF(17), `. The match ends at the opening bracket, which a value must follow.
HEAD = re.compile(
    rf"""[ \t]*+(?:>>>[ ]|\?[ ])?(?P<name>(?:[^\W\d]|[%$]).{{0,200}}?(?<![-+*])[=:])??\s*+
    (?P<calls>(?:[A-Za-z][\w.]*+(?:\s*!\s*|\(\s*(?:{_RING},\s*)?)){{0,3}})
    (?=(?:{_OPEN}){{1,4}}["']?
       (?:[+-]?\d++(?![ ]+[A-Za-z]{{3}})|(?<!\()[a-fA-F][\da-fA-F]*[ ,]+[\da-fA-F]+\b
         |np\.|Mod\(|Integer\(|[\])}}]))""",
    re.VERBOSE,
)
# The calls that take their values from degree 0 up, and those that take the highest degree first.
_ASCENDING = r"vector|(as)?array|list|tuple|Series|Vec(small)?|Polrev|Polynomial|[A-Z]\w?x?"
_DESCENDING = r"Pol|Poly|poly1d"
# Only arguments that leave the values and their order alone: index=[2, 0] is not one.
_ARGUMENT = (
    rf"""(?:dtype|name|symbol|modulus)=[\w.'"]+|(?:np\.)?u?int\d*|'?[t-z]'?|(?:domain=)?{_RING}"""
    r"|(?:domain|window)=\[-1\.?, +1\.?\]|shape=\([\d, ]+\)"
)
# One value inside a call or brackets of its own, as in np.int64(1), Mod(1, 17) and [1].
_WRAPPED = re.compile(
    r"(?:(?:np|numpy)\.(?:u?int|float)\d+|Integer|Mod)\(([^(),\n]*)(?:, *\d+)?\)"
    r"|(?<![\w\]])\[ *([-+\w.]+) *\]"
)


def _cells(items: Piece) -> Iterator[Piece]:
    """Split the text between the brackets into its values, each with its own line."""
    text = items.text.rstrip()
    if re.search(",|<repeats", text):
        parts = text.removesuffix(",").split(",")
    elif ";" in text:
        parts = text.removesuffix(";").split(";")
    else:
        parts = re.findall(r"\s*+\S+", text)
    line = items.line
    count = 0
    for item in parts:
        # gdb writes a run of equal values once.
        run = re.fullmatch(r"(\S+) <repeats (\d{1,9}) times>", item.strip())
        value, times = (run[1], int(run[2])) if run else (item.strip().strip("\"'"), 1)
        cell = Piece(items.file, line + item.count("\n", 0, len(item) - len(item.lstrip())), value)
        line += item.count("\n")
        count += times
        if count > DEGREE_LIMIT:
            raise cell.refusal(f"no ring has more than {DEGREE_LIMIT:,} coefficients")
        yield from [cell] * times


def _check_array(declaration: str, cells: Sequence[Piece], values: Sequence[int]) -> None:
    """Refuse what a C array would not hold as it is written, since either may be meant."""
    size = re.search(r"\w\s+\w+\[(\d{1,9})\](?!\[)", declaration)
    if size and len(values) > int(size[1]):
        raise cells[0].refusal(f"an array of {size[1]} has {len(values)} values; correct one")
    widths = {"char": 8, "short": 16, "long": 64, "int": 32, "unsigned": 32}
    widths = {f"u?int{bits}(_t)?": bits for bits in (8, 16, 32, 64)} | widths
    declared = next((n for kind, n in widths.items() if re.search(rf"\b{kind}\b", declaration)), 0)
    unsigned = re.search(r"\b(unsigned|uint\d)", declaration)
    for cell, value in zip(cells, values, strict=True):
        # A typedef or gdb hides the width, so go by the digits: 0xFFFF may well be −1.
        digits = re.fullmatch(r"(?i)0x([\da-f]{4}|[\da-f]{8})[ul]*", cell.text)
        bits = declared or (4 * len(digits[1]) if digits else 0)
        if not bits:
            continue
        low = 0 if unsigned else -(2 ** (bits - 1))
        held = (value - low) % 2**bits + low
        if held != value:
            raise cell.refusal(
                f"{cell.quoted} is {value}, but this {bits}-bit array holds it as {held}; "
                f"write {held}, or declare a type that fits"
            )


def _check_end(rest: Piece, opening: str, calls: str) -> None:
    """Every bracket and every call must be closed, and nothing may follow."""
    pairs = {"[": "]", "(": ")", "{": "}"}
    closers = [pairs[sign] for sign in opening if sign in pairs]
    due = [rf"\s*,?\s*\{closer}~?" for closer in reversed(closers)]
    due += [rf"(?:\s*,\s*(?:{_ARGUMENT}))*\s*,?\s*\)"] * (calls.count("(") - calls.count(")"))
    for form in [*due, r"[\s;]*(?:#endif\s*)*\Z"]:
        if not rest.text.strip() and form in due:
            raise rest.refusal("a bracket is never closed; is the file cut short?")
        found = re.match(form, rest.text)
        if not found:
            rest = rest.after(len(rest.text) - len(rest.text.lstrip(" \t\n;,")))
            raise rest.refusal(
                f"{rest.quoted} cannot be read here; keep just one list of integers in a file"
            )
        rest = rest.after(found.end())


def read(body: Piece, above: str, hexadecimal: bool) -> list[int]:
    """The coefficients of a text that matches HEAD. A C type may stand on the line `above` it."""
    head = HEAD.match(body.text)
    assert head
    calls = re.findall(r"(\w+)(?:\s*!|\(\s*(?:" + _RING + r",)?)", head["calls"])
    descending = len(calls) == 1 and re.fullmatch(_DESCENDING, calls[0])
    for call in calls:
        if not descending and not re.fullmatch(_ASCENDING, call):
            raise body.refusal(f"{call}(…) may change the values or their order; save its result")
    rest = body.after(head.end())
    rest = rest.saying(rest.text[0] + _WRAPPED.sub(r"\1\2", rest.text[1:]))
    parts = re.match(rf"((?:{_OPEN})+)([^\[\](){{}}]*)", rest.text)
    assert parts
    cells = list(_cells(rest.after(parts.start(2)).saying(parts[2])))
    values = integers(cells, hexadecimal, code=True)
    _check_end(rest.after(parts.end()), parts[1], head["calls"])
    if rest.text[0] == "{" and head["name"]:
        type_above = above if re.fullmatch(r"[\w ]+", above) else ""
        _check_array(f"{type_above} {head['name']}", cells, values)
    return values[::-1] if descending else values
