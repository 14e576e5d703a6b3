"""What stands around the numbers: comments, titles and typography."""

import re
from itertools import groupby

from ringlab.files.cells import BARE_HEX, MISSING, is_number

_KEYBOARD = str.maketrans(
    {chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
    | dict.fromkeys("−‐‑‒–—﹣", "-")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("\u200b\u200e\u200f\u202a\u202c\u2060", "")
)
# Between a digit and three more, a typographic space may be a thousands mark, and so it stays.
_WIDE_SPACE = re.compile(r"(?<![0-9])[^\S \t\n]|[^\S \t\n](?![0-9]{3}\b)")
_COMMENT = re.compile(
    r"""/\*[\s\S]*?(?:\*/|(?P<open>\Z))
      | (?:(?<![0-9])//|//(?![0-9])).*
      | ^[ ]*(?:%.*|```\w*$)
      | (?:(?<!\S)\#|\#(?=[ ]))
        (?![A-Z¡¿/0]+[!?]|N/?[ABDV]\b|\#*[,;])    # a spreadsheet's #REF!, #N/A and ####
        (?!(?:if|ifn?def|else|elif|include)\b)    # what decides which values a compiler sees
        .*""",
    re.VERBOSE | re.MULTILINE,
)
_DATE = re.compile(r"\b(?:[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]{1,2}|(?:[0-9]{1,2}[-/.]){2}[0-9]{4})")
_COUNT = re.compile(r"[0-9]+ [a-z ]*(coef\w*s|values|terms|entries|numbers|elements|integers)\b")


def keyboard(text: str) -> str:
    """Typeset signs, quotes and spaces as a keyboard writes them."""
    return _WIDE_SPACE.sub(" ", text.translate(_KEYBOARD))


def without_comments(text: str) -> str:
    """The same lines. A comment that is never closed leaves its /* behind, to be refused."""
    return _COMMENT.sub(
        lambda found: " /* " * (found["open"] is not None) + " " + "\n" * found[0].count("\n"), text
    )


def _is_word(text: str) -> bool:
    """Not a value that a slip of the finger or of the encoding has damaged."""
    if MISSING.fullmatch(text) or re.fullmatch(r"[lIO][0-9]+|O", text):
        return False
    return bool(re.match(r"[A-Za-z]|[^\W\d]{3}|[^\W\d]\D*$", text))


def is_title(line: str) -> bool:
    """Whether a line above the numbers can be passed over without losing one of them."""
    line = _DATE.sub("date ", line).strip()
    words = re.findall(r"""[^\s,;:="'()\[\]{}][^\s,;:="()\[\]{}]*(?<!')""", line)
    if not re.search(r"\w", line):
        return bool(re.fullmatch(r'[,;"\s]*|[-=*_~#\s]{3,}[,;]*', line))
    if line.startswith("#") and not re.match(r"#[A-Z¡¿]|#+[,;][-0-9]", line):
        return True
    if len(words) > 1 and words == [f"{words[0][0]}{i}" for i in range(len(words))]:
        return bool(words[0][0].isalpha())
    if all(map(BARE_HEX.fullmatch, words)) and any(len(w) > 1 or w.isdigit() for w in words):
        return False
    if is_number(words[0]):
        return bool(_COUNT.match(line.lstrip('"([').lower()))
    run = max((len(list(same)) for number, same in groupby(words, is_number) if number), default=0)
    opens_a_list = re.search(r"[\[({]$|[=:] *[-0-9, ]*[0-9],$", line) and "=" in line
    return any(map(_is_word, words)) and run < 3 and not opens_a_list
