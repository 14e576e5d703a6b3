"""What stands around the numbers: comments and titles."""

import re

from ringlab.files.text import Piece
from ringlab.files.values import HEX, MISSING, is_number

_KEYBOARD = str.maketrans("−‐‑–—“”‘’", "-----\"\"''", "\ufeff\u200b")
_COMMENT = re.compile(
    r"""/\*[\s\S]*?(?:\*/|(?P<unclosed>\Z))
      | (?:(?<!\d)//|//(?!\d)).*
      | ^[ ]*(?:%(?!\d+[ ]*=).*|```\w*$)          # but gp prints its results after %1 =
      | (?:(?<!\S)\#|\#(?=[ ]))
        (?![A-Z¡¿/0]+[!?]|N/?[ABDV]\b|\#*[,;])    # a spreadsheet's #REF!, #N/A and ####
        (?!(?:if|ifn?def|else|elif|include)\b)    # what decides which values a compiler sees
        .*""",
    re.VERBOSE | re.MULTILINE,
)
# A rule under a title, a line for C's preprocessor, a header whose index is #, and Excel's sep=;.
_DECORATION = re.compile(r'[-=*_~#\s]{3,}[,;]*|#[a-z].*|#[,;]\D.*|"?sep=\W*')
_DATE = re.compile(r"\b(?:\d{4}([-/.])\d\d?\1\d\d?|(?:\d\d?[-/.]){2}\d{4})")
_COUNT = re.compile(r"(?i)\W*\d+ [a-z ]*(coef\w*s|values|terms|entries|numbers|elements|integers)")


def without_comments(whole: Piece) -> Piece:
    """The text with its comments blanked out, and with typeset dashes and quotes in ASCII.

    Every line keeps its number.
    """

    def blank(comment: re.Match[str]) -> str:
        if comment["unclosed"] is not None:
            raise whole.after(comment.start()).refusal("this /* is never closed")
        return " " + "\n" * comment[0].count("\n")

    return whole.saying(_COMMENT.sub(blank, whole.text.translate(_KEYBOARD)))


def is_blank(line: str) -> bool:
    return not line.strip(' \t,;"\xa0')


def _is_word(text: str) -> bool:
    """Whether this is a word, and not a mistyped value, as S12 and O may be."""
    letters = len(re.findall(r"[^\W\d]", text))
    damaged = text == "O" or (letters < 3 and re.search(r"\d", text))
    return text.lstrip("'")[:1].isalpha() and not damaged and not re.fullmatch(MISSING, text)


def is_title(line: str, hexadecimal: bool) -> bool:
    """Whether a line above the values can be passed over without losing one of them."""
    if is_blank(line) or _DECORATION.fullmatch(line.strip()):
        return True
    words = re.findall(r"""[^\s,;:="|()\[\]{}]+""", _DATE.sub("date ", line))
    # A header such as c0, c1, c2 has no word in it.
    if len(words) > 1 and all(re.fullmatch(rf"{re.escape(words[0][0])}\D?\d+", w) for w in words):
        return bool(words[0][0].isalpha()) and not hexadecimal
    # A single letter names a column, unless it is a hexadecimal digit.
    if all(re.fullmatch(HEX, word) for word in words):
        return bool(words) and not hexadecimal and all(re.fullmatch(r"\D", w) for w in words)
    if re.match(r"\W*\d", words[0]):
        return bool(_COUNT.match(line))
    three_numbers = any(all(map(is_number, words[i : i + 3])) for i in range(len(words) - 2))
    opens_a_list = re.search(r"=.*[\[({,]\s*$", line[:200])
    return any(map(_is_word, words)) and not three_numbers and not opens_a_list
