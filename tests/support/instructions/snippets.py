"""A short way to write many snippets."""

import re
from itertools import product
from string import Template


def expanded(text, **columns):
    """One snippet for each line and each choice in it, such as <add|sub>.

    Each keyword has a row of words, of which $name stands for the first, then for the second, and
    so on. All keywords advance together. A dash stands for nothing.
    """
    rows = zip(*(words.split() for words in columns.values()), strict=True) if columns else [()]
    snippets = []
    for row, line in product(rows, text.strip().splitlines()):
        words = {name: word.strip("-") for name, word in zip(columns, row, strict=True)}
        filled = Template(line.strip()).substitute(words)
        choices = [piece.split("|") for piece in re.split("[<>]", filled)]
        snippets += map("".join, product(*choices))
    return snippets
