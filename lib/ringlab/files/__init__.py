"""Reading the files that users give us: coefficients, and sheets of measurements.

What is ambiguous is refused with its line, and never guessed.

    text.py           reads a file, in pieces that know their line
    coefficients.py   finds where a polynomial starts, and hands it to one of the next three
    formulas.py       reads 2x^3 + 5x + 1
    lists.py          reads a list in brackets, in any of several languages
    plain.py          reads rows and columns of bare values
    values.py         reads one coefficient
    prose.py          recognises comments and titles
    delimited.py      splits lines into cells
    positions.py      reads an operand in product form
    sheet.py          reads named columns, and counts.py the cycles and bytes in them
"""

from ringlab.files.coefficients import read_coefficients

__all__ = ["read_coefficients"]
