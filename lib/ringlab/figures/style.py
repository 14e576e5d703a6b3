"""The look of every figure, and `Picture`, which gives a figure its name and its alt text.

Colour never carries a meaning alone: each look also has a marker, a line and a hatching. The
background is opaque white, so that a dark theme cannot swallow the ink.
"""

import base64
import io
import os
import re
import textwrap
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, SupportsFloat

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter
from PIL import Image

from ringlab.errors import InputError

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7"
INK, GREY, FAINT = "#222222", "#777777", "#d4d4d4"
PALE_BLUE, PALE_ORANGE, PALE_GREEN = "#d6e6f4", "#f9e3c3", "#d3eee3"

WIDTH = 7.6
"""Inches. A page shows 100 pixels to the inch."""

THOUSANDS = FuncFormatter(lambda value, _: f"{value:,.0f}".replace("-", "−"))
"""Tick labels such as 32,767."""

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_DPI, _PALETTE = 150, 128
_SETTINGS = {
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "font.size": 9.5,
    "grid.color": "#e8e8e8",
    "hatch.linewidth": 0.7,
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "lines.markersize": 5,
    "svg.hashsalt": "ringlab",
    "text.color": INK,
}
# Text stays text, and publishers refuse fonts of Type 3.
_FOR_PRINT = {"svg.fonttype": "none", "pdf.fonttype": 42, "savefig.dpi": 200}
_UNHINTED = {"text.hinting": "no_hinting"}
_UNDATED: dict[str, dict[str, Any]] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Look:
    """How one series is drawn: `axes.plot(x, y, **look.line)`, `axes.bar(x, y, **look.bar)`."""

    colour: str
    fill: str
    marker: str
    dashes: str
    hatch: str

    @property
    def line(self) -> dict[str, Any]:
        return self.points | {"linestyle": self.dashes}

    @property
    def points(self) -> dict[str, Any]:
        marks = {"marker": self.marker, "markerfacecolor": self.fill}
        return marks | {"color": self.colour, "linestyle": "none"}

    @property
    def bar(self) -> dict[str, Any]:
        return {"facecolor": self.fill, "edgecolor": self.colour, "hatch": self.hatch}


BASES = {
    "published": Look(INK, "white", "s", ":", "////"),
    "modelled": Look(BLUE, BLUE, "o", "-", ""),
    "simulated": Look(GREEN, PALE_GREEN, "D", "-.", "xxx"),
    "timed": Look(RED, PALE_ORANGE, "^", "--", "..."),
}
"""The fixed look of cycles and bytes, by where they come from."""

YOURS = Look("#8a2f6b", "#f3d9e9", "*", "-", "ooo")
"""The look of a user's own measurements."""

SERIES = (
    Look(BLUE, PALE_BLUE, "o", "-", ""),
    Look(RED, ORANGE, "s", "--", "\\\\\\"),
    Look(GREEN, "white", "v", "-.", "++"),
    Look(PURPLE, PURPLE, "P", ":", "oo"),
)
"""Looks for everything that is not a measurement."""


def _styled(*more: dict[str, Any]) -> AbstractContextManager[None]:
    # Start from the defaults, so that a reader's own settings change nothing.
    return matplotlib.style.context(["default", _SETTINGS, *more])


class Picture:
    """A Matplotlib figure with a name and alt text. A notebook shows it as a cell's value.

    Draw inside `with`, so that the common style applies:

        with Picture("squares", "The squares of 0 to 3.") as picture:
            picture.axes("n", "n²").plot([0, 1, 4, 9], **SERIES[0].line)

    Where RINGLAB_FIGURES names a folder, showing it also saves NAME.svg and NAME.png there.
    """

    hinted = True
    """Whether a notebook's text is fitted to pixels, which changes its width."""

    def __init__(self, name: str, alt: str, height: SupportsFloat = 3.2) -> None:
        if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
            raise InputError(f"a figure's name is lower-case words joined by hyphens, not {name!r}")
        if not alt.strip():
            raise InputError(f"the figure {name} needs alt text")
        self.name, self.alt = name, alt
        with _styled():
            self.figure = Figure((WIDTH, float(height)), dpi=_DPI, layout="constrained")
        self._canvas = FigureCanvasAgg(self.figure)

    def __enter__(self) -> Self:
        self._style = _styled()
        self._style.__enter__()
        return self

    def __exit__(self, *problem: Any) -> None:
        self._style.__exit__(*problem)

    def axes(self, x: str, y: str, at: tuple[int, int, int] = (1, 1, 1), **options: Any) -> Axes:
        """Axes with these labels. `at` is (rows, columns, place), counting places from 1."""
        axes: Axes = self.figure.add_subplot(*map(int, at), xlabel=x, ylabel=y, **options)
        return axes

    def diagram(self, at: tuple[int, int, int] = (1, 1, 1), **options: Any) -> Axes:
        """A drawing area with no scales."""
        axes = self.axes("", "", at, **options)
        axes.set_axis_off()
        return axes

    def small_print(self, notes: Iterable[str]) -> None:
        """Notes below the picture, such as the conditions of its figures."""
        lines = (line for note in notes for line in textwrap.wrap(note, 135))
        self.figure.supxlabel("\n".join(lines), size=7, x=0.01, ha="left")

    def png(self) -> bytes:
        """The picture with a palette, which takes a third of the space."""
        with _styled({} if self.hinted else _UNHINTED):
            self._canvas.draw()  # type: ignore[no-untyped-call]
        # Laying out again would move things slightly, and change the bytes.
        self.figure.set_layout_engine("none")
        pixels = self._canvas.buffer_rgba()  # type: ignore[no-untyped-call]
        image = Image.frombytes("RGBA", self._canvas.get_width_height(), bytes(pixels))
        image = image.convert("RGB").quantize(_PALETTE, Image.Quantize.MAXCOVERAGE)
        file = io.BytesIO()
        image.save(file, "png")
        return file.getvalue()

    def save(self, folder: str | os.PathLike[str], *suffixes: str) -> list[Path]:
        """Write NAME.svg and NAME.png, or the formats with the given suffixes, such as ".pdf"."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        paths = [Path(folder, self.name + suffix) for suffix in suffixes or (".svg", ".png")]
        png = self.png()
        for path in paths:
            if path.suffix == ".png":
                path.write_bytes(png)
            else:
                with _styled():
                    self.figure.savefig(path, metadata=_UNDATED.get(path.suffix))
        return paths

    def for_print(self, suffix: str) -> bytes:
        """A file for a paper or a slide: ".svg", ".pdf" or ".png"."""
        from ringlab.figures.typeface import basic

        file = io.BytesIO()
        with _styled(_FOR_PRINT, _UNHINTED):
            for text in self.figure.findobj(Text):
                text.set_fontfamily(list(dict.fromkeys([basic(), *text.get_fontfamily()])))
            self.figure.savefig(file, format=suffix[1:], metadata=_UNDATED.get(suffix))
            self.figure.set_layout_engine(None)
        return file.getvalue()

    def __repr__(self) -> str:
        return self.alt

    def _ipython_display_(self) -> None:
        from IPython.display import publish_display_data

        if folder := os.environ.get("RINGLAB_FIGURES"):
            self.save(folder)
        publish_display_data(
            {"text/plain": self.alt, "image/png": base64.b64encode(self.png()).decode()},
            {"image/png": {"alt": self.alt, "width": round(100 * WIDTH)}, "figure": self.name},
        )


def signed(value: object) -> str:
    """Text with real signs for minus and times. Sage's residues are centred."""
    if hasattr(value, "lift_centered"):
        value = value.lift_centered()
    return str(value).replace("-", "−").replace("*", "·")


def subscripted(value: object) -> str:
    """Text with its digits lowered, as in a₁₂."""
    return str(value).translate(_SUBSCRIPTS)
