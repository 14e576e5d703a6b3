"""Assembly that is put together from a notebook's cells, and remembers where each line is from."""

import re
from collections.abc import Iterator

from ringlab.notebook.shell import notebook_shell


def _statements(line: str) -> list[str]:
    """Those of a line of assembly, or of a line of Python that has assembly in its strings."""
    parts = re.split(r"""[;"]|(?<!\w)'|'(?!\w)""", line.partition("@")[0])
    return [part.strip() for part in parts if part.strip()]


def _numbered(text: str) -> list[tuple[int, str]]:
    lines = enumerate(text.split("\n"), 1)
    return [(number, statement) for number, line in lines for statement in _statements(line)]


def _cells() -> dict[str, list[tuple[int, str]]]:
    """The cells that have been run, the latest first."""
    shell = notebook_shell()
    history = list(enumerate(shell.history_manager.input_hist_raw)) if shell else []
    return {f"Cell In[{count}]": _numbered(source) for count, source in reversed(history)}


def _located(name: str, text: str) -> Iterator[tuple[str, str]]:
    """Each statement, after a directive that says where it is in a cell, or else in `name`."""
    lines = enumerate(text.split("\n"), 1)
    own = [(n, part.strip()) for n, line in lines for part in line.partition("@")[0].split(";")]
    wanted = {statement for _, statement in own if statement}
    # Many cells may have the same instruction. The likeliest has most of the others too.
    cells = sorted(_cells().items(), key=lambda cell: -len(wanted & {s for _, s in cell[1]}))
    unused = [(cell, n, statement) for cell, numbered in cells for n, statement in numbered]
    for number, statement in own:
        if statement:
            places = [place for place in unused if place[2] == statement]
            if len(places) > 1 and places[0][0] == places[1][0]:
                unused.remove(places[0])
            source, line, _ = places[0] if places else (name, number, statement)
            yield f'#line {line} "{source}"', statement


def spliced(frame: str, **macros: str) -> str:
    """The frame, with the text of each macro in place of its name.

    An assembler's own macros would do, but then a mistake is reported at a line of the joined
    text, which the reader never sees. Here the assembler and `check` name the cell and its line.
    """
    lines = []
    for directive, statement in _located("frame", frame):
        label, _, name = (part.strip() for part in statement.rpartition(":"))
        if name in macros:
            lines += [f"{label}:"] if label else []
            lines += (line for pair in _located(name, macros[name]) for line in pair)
        else:
            lines += directive, statement
    return "\n".join(lines) + "\n"
