"""From a file to its text, in pieces that know their line."""

import logging
import os
import re
import sys
import warnings
from typing import NamedTuple

from ringlab.errors import InputError
from ringlab.report import excerpt

SIZE_LIMIT = 4 * 2**20
# Of an empty file, Beautiful Soup would wrongly print that it had replaced characters.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())

type File = str | os.PathLike[str]


class Overlooked(UserWarning):
    """A file was read, but a part of it was skipped or may not be taken as its author meant."""


class Piece(NamedTuple):
    """A value, a line or several lines of a file, with the number of the first line."""

    file: str
    line: int
    text: str

    def saying(self, text: str) -> "Piece":
        """A piece at the same place, with other text."""
        return Piece(self.file, self.line, text)

    def after(self, offset: int) -> "Piece":
        """The part of this piece that starts at an offset into its text."""
        return Piece(self.file, self.line + self.text.count("\n", 0, offset), self.text[offset:])

    def lines(self) -> list["Piece"]:
        return [Piece(self.file, *line) for line in enumerate(self.text.split("\n"), self.line)]

    def refusal(self, cause: str) -> InputError:
        """An error that names this piece's file and line."""
        return InputError(f"{self.file}, line {self.line}: {cause}")

    def warn(self, message: str) -> None:
        """Give an `Overlooked` warning that names this piece's file and line."""
        warnings.warn(f"{self.file}, line {self.line}: {message}", Overlooked, stacklevel=2)

    def skip(self, what: str) -> None:
        """Warn that this piece was skipped. `what` describes it, such as "the column"."""
        self.warn(f"skipped {what} {self.quoted}")

    @property
    def quoted(self) -> str:
        """The start of the text, in quotes, for a message."""
        return excerpt(self.text.strip().partition("\n")[0], 40)


def display_name(file: File) -> str:
    """How messages name the file."""
    return "standard input" if file == "-" else os.fspath(file)


def _bytes(file: File) -> bytes:
    if file == "-":
        return sys.stdin.buffer.read(SIZE_LIMIT + 1) if sys.stdin else b""
    with open(file, "rb") as stream:
        return stream.read(SIZE_LIMIT + 1)


def read(file: File) -> Piece:
    """A whole file, with every line ending as \\n. "-" is standard input."""
    # Most programs read no file, and need not wait for this import.
    from bs4.dammit import UnicodeDammit

    name = display_name(file)
    try:
        data = _bytes(file)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > SIZE_LIMIT:
        raise InputError(f"{name} is larger than the limit of {SIZE_LIMIT >> 20} MiB")
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
    whole = Piece(name, 1, re.sub(r"\r\r?\n|[\r\u2028]", "\n", text or ""))
    if control := re.search(r"[\x00-\x08\x0e-\x1f]", whole.text):
        raise whole.after(control.start()).refusal(
            f"{control[0]!r} is not plain text; save a workbook as CSV, an array with np.savetxt, "
            "and other text as UTF-8 without colour codes"
        )
    return whole


def read_text(file: File) -> str:
    return read(file).text
