"""From a file's bytes to text, whatever its encoding and line endings."""

import codecs
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from ringlab.errors import InputError

SIZE_LIMIT = 4 * 2**20

type File = str | os.PathLike[str]

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SIGNATURES = {
    b"PK\x03\x04": "a workbook or an archive; save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Office document; save the sheet as CSV",
    b"\x93NUMPY": "a binary NumPy file; write it with np.savetxt",
    b"\x1f\x8b": "compressed; unpack it first",
    b"%PDF-": "a PDF; copy the numbers into a text file",
    b"{\\rtf": "rich text; save it as plain text",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_LINE_END = re.compile(r"\r\r?\n|\n\r(?![\r\n])|[\r\v\x85\u2028\u2029]")


def display_name(file: File) -> str:
    """How messages name the file."""
    return "standard input" if file == "-" else os.fspath(file)


def _bytes(file: File) -> bytes:
    if file == "-":
        return sys.stdin.buffer.read(SIZE_LIMIT + 1) if sys.stdin else b""
    if Path(file).is_dir():
        raise InputError(f"{display_name(file) or '.'} is a folder; name a file in it")
    with open(file, "rb") as stream:
        return stream.read(SIZE_LIMIT + 1)


def _encodings(data: bytes) -> list[str]:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return [encoding]
    if b"\0" in data:
        return ["utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"]
    return ["utf-8"]


def decode(data: bytes) -> str | None:
    """The text, with every line ending as \\n, or None if the bytes are not text."""
    readings = []
    for encoding in _encodings(data):
        with suppress(UnicodeDecodeError):
            readings.append(data.decode(encoding))
    if not readings and b"\0" not in data:
        readings = [data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")]
    readings = [text for text in readings if "\0" not in text]
    # Digits and separators are ASCII, and the wrong byte order turns them into something else.
    text = max(readings, key=lambda text: len(text.encode("ascii", "ignore")), default="\0")
    text = text.replace("\ufeff", "").replace("\f", "").removesuffix("\x1a")
    if _CONTROL.search(text) or (b"\0" in data and not re.search(r"[\s0-9]|^$", text)):
        return None
    return _LINE_END.sub("\n", text)


def read_text(file: File) -> str:
    """The text of a file in UTF-8, -16 or -32 or Windows-1252. "-" is standard input."""
    name = display_name(file)
    try:
        data = _bytes(file)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}")
    if len(data) > SIZE_LIMIT:
        raise InputError(f"{name} is larger than the limit of {SIZE_LIMIT >> 20} MiB")
    text = decode(data)
    if text is None:
        raise InputError(f"{name} is binary, or damaged; save it as plain text")
    return text
