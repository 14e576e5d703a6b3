"""The entries of the index: where each term is defined, and each named theorem and algorithm.

    for entry in terms.index(chapters):  # The notebooks, by their files' stems.
        entry.term, entry.see, [(place.chapter, place.cell, place.anchor) for place in entry.places]

A term is a row of the tables in docs/notation.md, or a phrase that a chapter sets in italics
in its Summary. `anchored` puts a mark at each place in a cell's source.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

NOTATION = Path(__file__).resolve().parents[2] / "docs" / "notation.md"

_NO_PROSE = re.compile(
    r"```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$|<details>.*?</details>|\]\([^)]*\)|^#[^\n]*",
    re.S | re.M,
)
_ITALIC = re.compile(r"(?<![*\w])\*([^*\s][^*]*)\*(?![*\w])")
_NAMED = re.compile(r"\*\*(Theorem|Lemma|Algorithm) (\d+\.\d+) \((.+?)\)\.?\*\*", re.S)


@dataclass(frozen=True)
class Place:
    chapter: str
    cell: int
    """Its position among the chapter's cells."""
    offset: int
    """Its position in the cell's source."""
    label: str = ""
    """Such as "Theorem 9.1". A definition has none."""

    @property
    def anchor(self) -> str:
        return self.label.lower().replace(" ", "-") or f"term-{self.cell}-{self.offset}"


@dataclass
class Entry:
    term: str
    """Markdown, which may hold formulas."""
    places: list[Place] = field(default_factory=list)
    see: str = ""
    """For a name from the literature, the course's own."""


def _key(term: str) -> str:
    """The same for a term with capitals, an article, a line break or a plural s."""
    words = " ".join(term.casefold().split()).replace("flies", "fly").replace("leaves", "leaf")
    return re.sub(r"^(the|an?) |(?<=[a-z]{2}[^sui'])s$", "", words)


def sort_key(term: str) -> str:
    """The term in plain letters and digits. The letter Φ sorts by its name."""
    spelt = re.sub(r"\\[a-z]+", "", _key(term)).replace("φ", "phi ")
    letters = unicodedata.normalize("NFKD", spelt)
    return re.sub(r"[^a-z0-9 ]", "", re.sub("[–-]", " ", letters)).strip()


def _prose(chapter: NotebookNode) -> Iterator[tuple[int, str]]:
    """The cells of prose, with all else blanked out so that offsets still hold."""
    for number, cell in enumerate(chapter.cells):
        if cell.cell_type == "markdown":
            yield number, _NO_PROSE.sub(lambda found: "\0" * len(found[0]), cell.source)


def _italics(name: str, chapter: NotebookNode) -> Iterator[tuple[str, Place, bool]]:
    """Each phrase in italics up to the Summary's end, and whether it stands in the Summary."""
    for number, text in _prose(chapter):
        before = "\n".join(cell.source for cell in chapter.cells[:number]) + "\n"
        source = chapter.cells[number].source
        for found in _ITALIC.finditer(text):
            headings = re.findall(r"^## (.+)", before + source[: found.start()], re.M)
            if "Summary" in headings[:-1]:
                return
            phrase = " ".join(source[found.start(1) : found.end(1)].split())
            yield phrase, Place(name, number, found.start()), "Summary" in headings


def _first_use(term: str, name: str, chapter: NotebookNode) -> Place | None:
    pattern = r"(?<![\w*])\**" + r"\s+".join(map(re.escape, term.split())) + r"s?\b"
    for number, text in _prose(chapter):
        if found := re.search(pattern, text, re.I):
            return Place(name, number, found.start())
    return None


def _as_within_a_sentence(phrase: str, chapter: NotebookNode) -> str:
    lower = phrase[0].lower() + phrase[1:]
    used = any(re.search(rf"[ *]{re.escape(lower)}[ *,.]", text) for _, text in _prose(chapter))
    return lower if used else phrase


def _with_subject(phrase: str, chapter: NotebookNode) -> str:
    """The phrase with its chapter's subject, as in "cost (Schönhage and Nussbaumer)"."""
    title = chapter.cells[0].source.partition("\n")[0].partition(". ")[2]
    subject = title.partition(":")[0]
    return phrase if phrase.casefold() in subject.casefold() else f"{phrase} ({subject})"


def _notation() -> Iterator[tuple[list[str], list[str], list[str]]]:
    """The terms, the other names and the chapters of each row."""
    tables = NOTATION.read_text("utf-8").partition("## Terms")[2].partition("\n## ")[0]
    for row in re.findall(r"^\|(.*)\|$", tables, re.M):
        if chapters := re.findall(r"notebooks/([\w-]+)\.ipynb", row):
            terms, _, others, _ = (column.strip() for column in row.split("|"))
            # Keep plain lists of names, and leave out remarks such as "over a ring, …".
            is_list = not re.search(r"[*`()]|\b(or|and|for|as|with|its|in a)\b", others)
            names = re.split(r"[,;] ", others) if others and is_list else []
            yield re.split(r"[,;] ", terms), names, chapters


def index(chapters: Mapping[str, NotebookNode]) -> list[Entry]:
    """The entries, in the order of the alphabet."""
    entries: dict[str, Entry] = {}

    def add(term: str, place: Place | None) -> None:
        if place:
            entry = entries.setdefault(_key(term), Entry(re.sub(r"^(the|an?) ", "", term)))
            if place not in entry.places:
                entry.places.append(place)

    italics = {name: list(_italics(name, chapter)) for name, chapter in chapters.items()}

    def defined(term: str, name: str) -> Place | None:
        """Where the chapter sets the term in italics before its Summary, or else first uses it."""
        for phrase, place, in_summary in italics[name]:
            if _key(phrase) == _key(term) and not in_summary:
                return place
        return _first_use(term, name, chapters[name])

    rows = list(_notation())
    for terms, _, names in rows:
        for name in filter(chapters.__contains__, names):
            for term in terms:
                add(term, defined(term, name))
    for name, chapter in chapters.items():
        for phrase in (phrase for phrase, _, in_summary in italics[name] if in_summary):
            term = _as_within_a_sentence(phrase, chapter)
            # An everyday word, such as "open", says nothing without its subject.
            if term.isalpha() and term.islower() and _key(term) not in entries:
                term = _with_subject(term, chapter)
            add(term, defined(phrase, name))
    for name, chapter in chapters.items():
        for number, cell in enumerate(chapter.cells):
            for found in _NAMED.finditer(cell.source):
                place = Place(name, number, found.start(), f"{found[1]} {found[2]}")
                title = " ".join(found[3].split())
                # Nor does a result's title, unless it has a proper name or is a term itself.
                if title.islower() and _key(title) not in entries:
                    title = _with_subject(title, chapter)
                add(title, place)
    # Where a row has several terms, it does not say which of them another name belongs to.
    for terms, others, _ in rows:
        if len(terms) == 1 and _key(terms[0]) in entries:
            for other in others:
                entries.setdefault(_key(other), Entry(other, see=terms[0]))
    for entry in entries.values():
        entry.places.sort(key=lambda place: (place.chapter, place.cell, place.offset))
    return sorted(entries.values(), key=lambda entry: sort_key(entry.term))


def anchored(source: str, places: Iterable[Place], mark: Callable[[str], str]) -> str:
    """A cell's source, as it was indexed, with `mark(anchor)` at each of these places."""
    for place in sorted(set(places), key=lambda place: -place.offset):
        source = source[: place.offset] + mark(place.anchor) + source[place.offset :]
    return source
