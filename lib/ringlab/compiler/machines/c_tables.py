"""Tables of constants, as C."""

import textwrap
from collections.abc import Iterable


def table(kind: str, name: str, entries: Iterable[int], qualifier: str = "static const") -> str:
    """The definition of a constant array."""
    numbers = [str(entry) for entry in entries]
    body = textwrap.fill(", ".join(numbers), 100, initial_indent="  ", subsequent_indent="  ")
    return f"{qualifier} {kind} {name}[{len(numbers)}] = {{\n{body}}};"
