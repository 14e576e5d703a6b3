"""Pictures for the chapter on reductions."""

from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex

import numpy as np

from ringlab.figures.style import BLUE, INK, PALE_BLUE, RED, THOUSANDS, Picture, signed

_DOTS = 1024
"""With more inputs than this, dots would merge, and a line is drawn."""


def outputs_against_inputs(
    name: str, reduce: Callable[[int], Any], inputs: Iterable[SupportsIndex], q: SupportsIndex
) -> Picture:
    """What a reduction returns for each input, against the band of the centred residues."""
    given, modulus = [int(a) for a in inputs], int(q)
    a, r = np.array(given), np.array([int(reduce(value)) for value in given])
    title = signed(f"inputs {a.min():,}..{a.max():,} give outputs {r.min():,}..{r.max():,}")
    with Picture(name, f"A reduction modulo {modulus}: {title}.") as picture:
        axes = picture.axes("input", "output", title=title)
        axes.axhspan(-modulus / 2, modulus / 2, color=PALE_BLUE, label="centred residues")
        axes.axhline(modulus, color=INK, linestyle="--", linewidth=1, label="±q")
        axes.axhline(-modulus, color=INK, linestyle="--", linewidth=1)
        axes.plot(a, r, "." if len(a) <= _DOTS else "-", color=BLUE, markersize=3, linewidth=1)
        ends = [r.argmin(), r.argmax()]
        axes.plot(a[ends], r[ends], "D", color=RED, label="least and greatest")
        axes.xaxis.set_major_formatter(THOUSANDS)
        axes.yaxis.set_major_formatter(THOUSANDS)
        picture.figure.legend(loc="outside lower right", ncols=3)
    return picture
