"""A file of coefficients: titles, and then one list, one formula, or lines of plain values."""

import re
from collections.abc import Sequence
from itertools import islice

from ringlab.errors import InputError
from ringlab.files import formulas, lists, plain, prose, text
from ringlab.files.text import File, Piece
from ringlab.files.values import integers, refusal
from ringlab.rings.ring import DEGREE_LIMIT

_MOST_TOKENS = 20 * DEGREE_LIMIT
_MOST_TITLES = 200
_LABEL = re.compile(r"(?i)\s*[^\W\d][\w()\[\] ]{0,60}[=:]|\"?(?:coef\w*|values?)\"?[,;\t]")
_MODULUS = re.compile(r"\b(?:(?:GF|Zmod|Integers)\(|Mod\(-?\d+, *|modulus=)(\d{1,20})\b(?!\^|\*)")
_OTHER_ORDER = re.compile(
    r"(?i:highest[\w -]{0,20} first|descending|high to low)|\b(Vec|all_coeffs|coefficients)\("
)


def _check_stated_meaning(above: Piece, body: Piece, q: int | None, hexadecimal: bool) -> None:
    """Refuse a file that speaks of another modulus, order or base than we would read it in.

    `above` is the text above the values, with its comments.
    """
    for named in _MODULUS.finditer(body.text):
        if q and int(named[1]) % q:
            raise body.after(named.start()).refusal(f"the values are modulo {named[1]}, not {q}")
    if formulas.is_formula(body.text.partition("\n")[0]):
        return
    if found := _OTHER_ORDER.search(above.text):
        raise above.after(found.start()).refusal(
            f"{found[0]!r} suggests that the values do not run from degree 0 up; "
            "write them so, and remove this line"
        )
    found = re.search(r"(?i)\bhex(adecimal)?\b", above.text)
    if found and not hexadecimal and re.search(r"(?<![\w.])[1-9]\d", body.text):
        raise above.after(found.start()).refusal(
            "this speaks of hexadecimal; give --hex, or write 0x"
        )


def _split_titles(code: Piece, hexadecimal: bool) -> tuple[list[Piece], Piece]:
    """Split a text without comments into its titles, and the body that follows them."""
    titles: list[Piece] = []
    at_first_formula = None
    offset = 0
    for line in code.lines():
        if not prose.is_blank(line.text):
            if len(titles) == _MOST_TITLES:
                raise line.refusal(f"no values begin in the first {_MOST_TITLES} lines of text")
            # A formula is a title if values follow it, as a ring's polynomial modulus may be.
            is_title = prose.is_title(line.text, hexadecimal)
            if formulas.is_formula(line.text):
                if at_first_formula is None:
                    at_first_formula = list(titles), code.after(offset)
                if not is_title:
                    return at_first_formula
            elif lists.HEAD.match(code.text, offset) or not is_title:
                return titles, code.after(offset)
            titles.append(line)
        offset += len(line.text) + 1
    if at_first_formula:
        return at_first_formula
    raise InputError(f"{code.file} holds no coefficients; write them as integers, and zero as 0")


def _plain_cells(
    whole: Piece, titles: Sequence[Piece], body: Piece, q: int | None
) -> Sequence[Piece]:
    """The cells that hold the coefficients, in a body that is neither a list nor a formula."""
    lines = [line for line in body.lines() if not prose.is_blank(line.text)]
    written = whole.text.split("\n")
    # Directly below the name of a column, an empty line or "about 5" is a damaged value.
    name, last = ["", "", *written[: body.line - 1]][-2:]
    named = re.fullmatch(r'(?i)"?([a-h]|coef+(icient)?|value)"?', name)
    if last == '""' or (named and re.fullmatch(r"([^\W\d]+ -?\d+)?", last)):
        raise refusal(Piece(body.file, body.line - 1, last.strip('"')))
    if len(lines) == 1:
        if label := _LABEL.match(lines[0].text):
            lines[0] = lines[0].after(label.end())
        if q:
            lines[0] = formulas.without_flint_prefix(lines[0], q)
    commented = {line.line for line in lines if re.search(r"#|//|/\*", written[line.line - 1])}
    return plain.cells(titles[-1] if titles else None, lines, commented)


def parse(whole: Piece, q: int | None = None, hexadecimal: bool = False) -> list[int]:
    """The coefficients in a file's text."""
    # A spreadsheet may add empty rows by the million.
    end = whole.text.find("\n", len(whole.text.rstrip(' \t\n,;"')))
    whole = whole.saying(whole.text[:end] if end >= 0 else whole.text)
    if any(islice(re.finditer(r"\w+|[^\w ]", whole.text), _MOST_TOKENS, None)):
        raise whole.refusal(f"this is too long: no ring has over {DEGREE_LIMIT:,} coefficients")
    titles, body = _split_titles(prose.without_comments(whole), hexadecimal)
    above = whole.saying("\n".join(whole.text.split("\n")[: body.line - 1]))
    _check_stated_meaning(above, body, q, hexadecimal)
    if formulas.is_formula(body.text.partition("\n")[0]):
        if q is None:
            raise body.refusal("a formula is read modulo q, and no q is given")
        values = formulas.read(body, q)
    elif lists.HEAD.match(body.text):
        values = lists.read(body, above.text.rpartition("\n")[2], hexadecimal)
    else:
        cells = _plain_cells(whole, titles, body, q)
        values = integers(cells, hexadecimal)
        # Series.to_csv(index=False) starts with the header 0, which nothing tells from a value.
        if whole.text.startswith("0\n") and len(cells) > 1 and cells[0].line == 1:
            cells[0].warn("read 0 as the constant coefficient; if it is a header, remove it")
    if not values:
        raise body.refusal("the list holds no coefficients; write zero as [0]")
    for title in titles:
        if re.match(r"\W*(?<!#)\b\w", title.text):
            title.skip("the text")
    return values


def read_coefficients(path: File, q: int | None = None, hexadecimal: bool = False) -> list[int]:
    """The coefficients in a file, lowest degree first. "-" is standard input.

        read_coefficients("a.h")    # [1, 2, -4], from `int16_t a[3] = {1, 0x2, -4};`

    docs/coefficient-files.md lists the forms. Anything else raises InputError, with the line, and
    an `Overlooked` warning names whatever was skipped. Only a formula's values are reduced modulo
    q. Otherwise q serves to refuse a file that names another modulus.
    """
    return parse(text.read(path), q, hexadecimal)
