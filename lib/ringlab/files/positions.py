"""A file that holds a product form f₁f₂ + f₃: the signed positions of its three parts."""

import ast
import re
from typing import Any

from ringlab.errors import InputError
from ringlab.files import prose, text
from ringlab.files.text import File, Piece

_FORM = "three lines of signed positions, such as `+0 -17 +203`, for f1, f2 and f3"


def _terms(line: Piece, part: int) -> list[tuple[int, int]]:
    terms = []
    for word in re.findall(r"[^\s,;]+", re.sub(rf"^\s*f{part}\s*[=:]", "", line.text)):
        if not (found := re.fullmatch(r"([+-]?)([0-9]{1,9})", word)):
            shown = line.saying(word).quoted
            raise line.refusal(f"{shown} is no position of f{part}. The file must be {_FORM}")
        terms.append((int(found[2]), -1 if found[1] == "-" else 1))
    return terms


def read_positions(path: File) -> Any:
    """Three lists of pairs (position, sign). "-" is standard input.

    The file has a line for each part, where -0 is the term −1; or the lists as Python prints them.
    """
    code = prose.without_comments(text.read(path))
    if code.text.lstrip().startswith(("[", "(")):
        try:
            return ast.literal_eval(code.text.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            raise InputError(f"{code.file} is neither three lists of pairs nor {_FORM}") from None
    lines = [line for line in code.lines() if not prose.is_blank(line.text)]
    if len(lines) != 3:
        raise InputError(f"{code.file} must be {_FORM}, and has {len(lines)}")
    return [_terms(line, part) for part, line in enumerate(lines, 1)]
