"""A file that holds a product form f₁f₂ + f₃: the signed positions of its three parts."""

import ast
import re
from typing import Any

from ringlab.errors import InputError
from ringlab.files import prose
from ringlab.files.text import File, display_name, read_text
from ringlab.report import excerpt

_FORM = "three lines of signed positions, such as `+0 -17 +203`, for f1, f2 and f3"


def _terms(line: str, where: str) -> list[tuple[int, int]]:
    terms = []
    for word in re.findall(r"[^\s,;]+", re.sub(r"^\s*f\d\s*[=:]", "", line)):
        if not (found := re.fullmatch(r"([+-]?)([0-9]{1,9})", word)):
            raise InputError(f"{where}: {excerpt(word)} is no position. The file must be {_FORM}")
        terms.append((int(found[2]), -1 if found[1] == "-" else 1))
    return terms


def read_positions(path: File) -> Any:
    """Three lists of pairs (position, sign). "-" is standard input.

    The file has a line for each part, where -0 is the term −1; or the lists as Python prints them.
    """
    name, text = display_name(path), prose.without_comments(prose.keyboard(read_text(path)))
    if text.lstrip().startswith(("[", "(")):
        try:
            return ast.literal_eval(text.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            raise InputError(f"{name} is neither three lists of pairs nor {_FORM}") from None
    lines = [(i, line) for i, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(lines) != 3:
        raise InputError(f"{name} must be {_FORM}, and has {len(lines)}")
    return [_terms(line, f"{name}, line {i}") for i, line in lines]
