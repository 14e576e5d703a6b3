"""Assembly that is put together from a notebook's cells, and remembers where each line is from."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ringlab.notebook.shell import notebook_shell

_END_IN_PYTHON = r"""[;"]|(?<!\w)'|'(?!\w)"""
"""In a cell, assembly stands in Python's strings, so a quote ends a statement too."""


class _Statement(NamedTuple):
    source: str
    """The name of its cell, or of the text that holds it."""
    line: int
    text: str


def _split(source: str, text: str, separator: str) -> list[_Statement]:
    """The statements of a text, without the comments, which start with `@`."""
    statements = []
    for number, line in enumerate(text.split("\n"), 1):
        parts = re.split(separator, line.partition("@")[0])
        statements += [_Statement(source, number, part.strip()) for part in parts if part.strip()]
    return statements


def _cells() -> list[list[_Statement]]:
    """The statements of each cell that has been run, the latest cell first."""
    shell = notebook_shell()
    history = list(enumerate(shell.history_manager.input_hist_raw)) if shell else []
    return [_split(f"Cell In[{count}]", cell, _END_IN_PYTHON) for count, cell in reversed(history)]


def _located(name: str, text: str) -> Iterator[_Statement]:
    """Each statement of a text, at its place in a cell. If no cell has it, its source is `name`."""
    statements = _split(name, text, ";")
    wanted = {statement.text for statement in statements}

    def shared(cell: list[_Statement]) -> int:
        return len(wanted & {statement.text for statement in cell})

    # Many cells may have the same instruction. The likeliest has most of the others too.
    likeliest_first = sorted(_cells(), key=shared, reverse=True)
    unused = list(chain.from_iterable(likeliest_first))
    for statement in statements:
        places = [place for place in unused if place.text == statement.text]
        # Where a cell repeats an instruction, the next use of it belongs to the next place.
        if len(places) > 1 and places[0].source == places[1].source:
            unused.remove(places[0])
        yield places[0] if places else statement


def _with_directive(statement: _Statement) -> list[str]:
    return [f'#line {statement.line} "{statement.source}"', statement.text]


def spliced(frame: str, **macros: str) -> str:
    """The frame, with the text of each macro in place of its name.

    An assembler's own macros would do, but then a mistake is reported at a line of the joined
    text, which the reader never sees. Here the assembler and `check` name the cell and its line.
    """
    lines = []
    for statement in _located("frame", frame):
        label, _, name = (part.strip() for part in statement.text.rpartition(":"))
        if name not in macros:
            lines += _with_directive(statement)
            continue
        if label:
            lines.append(f"{label}:")
        for inner in _located(name, macros[name]):
            lines += _with_directive(inner)
    return "\n".join(lines) + "\n"
