"""A picture that is laid out from the top down, in inches, and whose text is never markup."""

import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, cast

from matplotlib import get_data_path
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import LoadFlags
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2DBase, ScaledTranslation

from ringlab.figures.style import INK, WIDTH, Picture

MARGIN = 0.12
TEXT, SMALL = 8.5, 7.0
"""Sizes of type, in points."""

_FAMILY = "DejaVu Sans"


def _font(family: str, bold: bool) -> Any:
    weight = "bold" if bold else "normal"
    return get_font(findfont(FontProperties(family=[family], weight=weight)))


@cache
def _family(letter: str) -> str | None:
    """The usual typeface, or else an installed one that has this letter."""
    if _font(_FAMILY, False).get_char_index(ord(letter)):
        return _FAMILY
    fonts = {
        f.name: f.fname for f in fontManager.ttflist if f.weight == 400 and f.style == "normal"
    }
    # Matplotlib's own fonts have stand-ins and mathematical signs at other letters' places.
    others = sorted(name for name, file in fonts.items() if not file.startswith(get_data_path()))
    usable = (name for name in others if not name.startswith("DejaVu") and "Emoji" not in name)
    return next((name for name in usable if _font(name, False).get_char_index(ord(letter))), None)


def legible(text: str) -> str:
    """Spell out, as [U+4E2D], each letter that no installed font has."""
    return "".join(c if _family(c) else f"[U+{ord(c):04X}]" for c in text)


@cache
def _advance(letter: str, bold: bool) -> float:
    family = _family(letter)
    font = _font(family or _FAMILY, bold and family == _FAMILY)
    if not font.get_char_index(ord(letter)):
        return 5.5
    glyph = font.load_char(ord(letter), LoadFlags.NO_SCALE)
    return float(glyph.horiAdvance / font.units_per_EM)


def width(text: str, size: float = TEXT, bold: bool = False) -> float:
    """The width of the text's longest line, in inches."""
    return max(sum(_advance(c, bold) for c in line) for line in text.split("\n")) * size / 72


def height(text: str, size: float = TEXT) -> float:
    return (text.count("\n") + 1) * 1.25 * size / 72


def _pieces(word: str, room: float, size: float, bold: bool) -> Iterator[str]:
    count = math.ceil(width(word, size, bold) / room - 1e-6)
    if count <= 1 or len(word) == 1:
        yield word
    else:
        for half in word[: len(word) // 2], word[len(word) // 2 :]:
            yield from _pieces(half, room, size, bold)


def wrapped(text: str, room: float, size: float = TEXT, bold: bool = False) -> str:
    """Break the text into lines of at most `room` inches."""
    lines, used, space = [""], 0.0, width(" ", size, bold)
    for word in (p for whole in text.split() for p in _pieces(whole, room, size, bold)):
        needed = width(word, size, bold)
        if lines[-1] and used + space + needed > room + 1e-6:
            lines.append("")
        used = used + space + needed if lines[-1] else needed
        lines[-1] += f" {word}" if lines[-1] else word
    return "\n".join(lines)


class Page(Picture):
    """A picture that grows downwards.

    Inside `with`, draw at the height `y`, in inches from the top, and then increase `y`. The
    picture ends where `y` does.
    """

    hinted = False

    def __init__(self, name: str, alt: str, inches: float = WIDTH, bare: bool = False) -> None:
        super().__init__(name, alt)
        self.bare = bare
        """Whether the title and the notes are left to a caption."""
        self._spelt: dict[Text, tuple[str, str]] = {}
        self.width, self.y = inches, MARGIN
        self._boxes: dict[Axes, tuple[float, float, float, float]] = {}
        top = ScaledTranslation(0, 1, cast(Affine2DBase, self.figure.transFigure))
        self._from_top = self.figure.dpi_scale_trans + top

    def __exit__(self, *problem: Any) -> None:
        w, h = self.width, self.y + MARGIN
        self.figure.set_size_inches(w, h)
        self.figure.set_layout_engine(None)
        for axes, (left, right, top, bottom) in self._boxes.items():
            axes.set_position((left / w, 1 - bottom / h, (right - left) / w, (bottom - top) / h))
        super().__exit__(*problem)

    def for_print(self, suffix: str) -> bytes:
        """SVG keeps the letters that no font here has, since its viewer may have one."""
        for drawn, (spelt, original) in self._spelt.items():
            drawn.set_text(original if suffix == ".svg" else spelt)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            return super().for_print(suffix)

    def text(self, x: float, y: float, text: str, size: float = TEXT, **options: Any) -> None:
        """Text whose lines are centred on the height y."""
        families = list(
            dict.fromkeys(filter(None, [_FAMILY, *map(_family, text.replace("\n", ""))]))
        )
        options |= {"family": [*families, "sans-serif"], "size": size, "parse_math": False}
        y -= height(text, size) / 2 + 0.29 * size / 72
        for line in text.split("\n"):
            y += height(line, size)
            drawn = self.figure.text(x, -y, legible(line), transform=self._from_top, **options)
            if legible(line) != line:
                self._spelt[drawn] = legible(line), line

    def line(self, xs: Sequence[float], ys: Sequence[float], **options: Any) -> None:
        self.figure.add_artist(Line2D(xs, [-y for y in ys], transform=self._from_top, **options))

    def rule(self, thickness: float, colour: str = INK) -> None:
        ends = MARGIN, self.width - MARGIN
        self.line(ends, [self.y] * 2, color=colour, linewidth=thickness, solid_capstyle="butt")

    def paragraph(self, text: str, size: float = TEXT, bold: bool = False) -> None:
        text = wrapped(text, self.width - 2 * MARGIN, size, bold)
        weight = "bold" if bold else "normal"
        self.text(MARGIN, self.y + height(text, size) / 2, text, size, weight=weight)
        self.y += height(text, size) + 0.02

    def title(self, text: str) -> None:
        if not self.bare:
            self.paragraph(text, 10.5, bold=True)
            self.y += 0.06

    def notes(self, notes: Iterable[str]) -> None:
        self.y += 0.06
        if not self.bare:
            for note in notes:
                self.paragraph(note, SMALL)

    def legend(self, keys: Sequence[Any], labels: Sequence[str], **options: Any) -> None:
        """Draw a legend in one line, and move `y` below it."""
        axes = self.box(MARGIN, self.width - MARGIN, self.y, self.y + 0.2)
        axes.set_axis_off()
        options = {"borderpad": 0, "borderaxespad": 0, "fontsize": TEXT} | options
        axes.legend(keys, labels, loc="upper left", ncols=len(keys), **options)
        self.y += 0.24

    def box(self, left: float, right: float, top: float, bottom: float, **options: Any) -> Axes:
        """Axes between these edges."""
        axes = self.figure.add_axes((0, 0, 1, 1), **options)
        axes.tick_params(labelsize=8)
        self._boxes[axes] = left, right, top, bottom
        return axes
