"""What a command prints, and how that survives any terminal or pipe."""

import codecs
import io
import os
import sys
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from ringlab.files.text import Overlooked
from ringlab.rings.polynomials import plain_text

_SPELLINGS = str.maketrans({"§": "section ", "≤": "<=", "≥": ">=", "→": "->", "±": "+/-"})


@dataclass(frozen=True)
class CommandOutput:
    """A command's result: `data` is printed with --json, and `text` without it."""

    data: Any
    text: object
    status: int = 0


@contextmanager
def reporting_overlooked() -> Iterator[list[str]]:
    """Say on standard error what was skipped in the files that the block reads.

    Once the block has ended, the list holds the same messages.
    """
    messages: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", Overlooked)
        yield messages
    messages += [str(one.message) for one in caught if one.category is Overlooked]
    for message in messages:
        print(f"ringlab: {message}", file=sys.stderr)


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = plain_text(error.object[error.start : error.end]).translate(_SPELLINGS)
    text = unicodedata.normalize("NFKC", text)
    return text.encode("ascii", "backslashreplace").decode(), error.end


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
    """Print the message on standard error, if that is still open, and return the exit status."""
    with suppress(OSError):
        print(f"ringlab: {message}", file=sys.stderr)
    return status
