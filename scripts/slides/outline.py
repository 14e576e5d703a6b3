"""A lecture's outline, as lectures/N.txt has it.

    Lecture 2: The NTT
    Chapter 9
    The factor tree              <- a slide's title
        figure ntt-factor-tree   <- what it shows, with one anchor to a line

Only a slide's title is its own. All else comes from its chapter, by these anchors:

    Theorem 9.1                   its statement; likewise Lemma, Algorithm and Problem
    figure ntt-network            that figure, with its controls
    function ntt                  that function's code
    section One split / By hand   nothing, but the anchors below it look in this section
    table 1, list 1, output 1     the section's first table, list or cell's output
    equation x^4 + 1              its first displayed formula that contains this TeX
    sentence $q = 17$ +2          its first sentence that contains this Markdown, and the next two

An anchor that names nothing stops `make slides` and the tests. Type shrinks to fit a slide, down to
20 pixels in 1280 × 720. `RINGLAB_SWEEP=1 pytest tests/chapters/test_slides.py` finds a slide that
is too full even then.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

LECTURES = Path(__file__).resolve().parent / "lectures"


class SlidesError(Exception):
    """An outline is malformed, or names something that its chapter does not have."""


@dataclass(frozen=True)
class Anchor:
    text: str
    where: str
    """The outline's file and line."""


@dataclass
class Slide:
    title: str
    anchors: list[Anchor] = field(default_factory=list)


@dataclass
class Lecture:
    number: int
    title: str
    chapters: dict[int, list[Slide]] = field(default_factory=dict)


def read(path: Path) -> Lecture:
    first, *lines = path.read_text("utf-8").splitlines()
    heading = re.fullmatch(r"Lecture (\d+): (.+)", first)
    if not heading:
        raise SlidesError(f"{path.name}:1: expected `Lecture N: Title`")
    lecture = Lecture(int(heading[1]), heading[2])
    slides: list[Slide] | None = None
    for number, line in enumerate(lines, 2):
        where = f"{path.name}:{number}"
        if not line.strip():
            continue
        if chapter := re.fullmatch(r"Chapter (\d+)", line):
            slides = lecture.chapters.setdefault(int(chapter[1]), [])
        elif slides is None:
            raise SlidesError(f"{where}: expected `Chapter N`")
        elif not line[0].isspace():
            slides.append(Slide(line))
        elif slides:
            slides[-1].anchors.append(Anchor(line.strip(), where))
        else:
            raise SlidesError(f"{where}: expected a slide's title before its anchors")
    return lecture


def committed() -> list[Lecture]:
    return [read(path) for path in sorted(LECTURES.glob("*.txt"))]
