"""A cell's outputs as Typst's markup."""

import base64
import hashlib
import re
import textwrap
from pathlib import Path

from book.outputs import description, typeset_rings
from pdf import html, typst
from pdf.markup import Markup, displayed
from ringlab.notebook.capture import Output

_PICTURES = {"image/png": "png", "image/svg+xml": "svg"}
_COLUMNS = 100
_COLUMN_PIXELS = 760
"""A picture of this width fills the column."""


def _picture(output: Output, kind: str, folder: Path, number: str) -> str:
    stored, about = output["data"][kind], output["metadata"].get(kind, {})
    content = base64.b64decode(stored) if kind == "image/png" else stored.encode()
    name = f"{hashlib.sha256(content).hexdigest()[:16]}.{_PICTURES[kind]}"
    (folder / name).write_bytes(content)
    share = min(1, about.get("width", _COLUMN_PIXELS) / _COLUMN_PIXELS)
    alt = typst.string(description(output))
    return f'#picture("{name}", {share:.0%}, {alt}, {typst.string(number)})'


def _wrapped(text: str) -> str:
    """Sentences and long lists wrap between words. A line of columns is left to shrink."""
    lines = [
        line if "   " in line.strip() else textwrap.fill(line, _COLUMNS, subsequent_indent="  ")
        for line in text.splitlines()
    ]
    return "\n".join(lines)


def printed(output: Output, markup: Markup, folder: Path, number: str = "") -> str:
    """An output in the best form that it has. A picture is saved in `folder`."""
    data = output.get("data", {})
    for kind in _PICTURES:
        if kind in data:
            return _picture(output, kind, folder, number)
    if "text/latex" in data:
        return displayed(data["text/latex"].strip().strip("$"))
    if "text/html" in data:
        report = html.markup(typeset_rings(data["text/html"]))
        if "<table" not in data["text/html"]:
            report = f"#ruled[{report}]"
        return f"#report[{report}]"
    if "text/markdown" in data:
        return markup.of(data["text/markdown"])
    plain = re.sub(r"\x1b\[[0-9;]*m", "", output.get("text") or data.get("text/plain", ""))
    return f"#output({typst.string(_wrapped(typeset_rings(plain.rstrip())))})"
