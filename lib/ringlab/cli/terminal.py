"""What a command prints, and how that survives any terminal or pipe."""

import codecs
import io
import os
import sys
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ringlab.rings.polynomials import plain_text

_SPELLINGS = str.maketrans({"§": "section ", "≤": "<=", "≥": ">=", "→": "->", "±": "+/-"})


@dataclass(frozen=True)
class Result:
    data: Any
    """For --json."""
    text: object
    """For people."""
    status: int = 0


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = plain_text(error.object[error.start : error.end]).translate(_SPELLINGS)
    return unicodedata.normalize("NFKC", text).encode(
        "ascii", "backslashreplace"
    ).decode(), error.end


def prepare() -> None:
    """Have signs that the terminal lacks spelt in ASCII: x⁷⁶¹ becomes x^761."""
    codecs.register_error("ringlab", _spell)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="ringlab")


def discard_output() -> None:
    """Keep Python from failing again, at exit, on output that cannot be written."""
    if sys.stdout is sys.__stdout__:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 1)


def fail(message: object, status: int) -> int:
    with suppress(OSError):
        print(f"ringlab: {message}", file=sys.stderr)
    return status
