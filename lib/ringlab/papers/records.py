"""The files of data/published/ as Python values. `Published` describes their columns."""

import csv
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path

from ringlab.errors import InputError
from ringlab.report import excerpt
from ringlab.resources import DATA

FOLDER = DATA / "published"
NOT_STATED = "not stated"


@dataclass(frozen=True)
class Conditions:
    """How a cost was measured. All are empty for a value that is no measurement."""

    processor: str
    board: str
    clock: str
    compiler: str
    flags: str

    def __str__(self) -> str:
        items = asdict(self).items()
        parts = [f"{name} {value}" for name, value in items if value not in ("", NOT_STATED)]
        if unknown := [name for name, value in items if value == NOT_STATED]:
            parts.append(f"{', '.join(unknown)} {NOT_STATED}")
        return "; ".join(parts)


@dataclass(frozen=True)
class Published:
    """One cell of one table, as printed. The fields are the columns of data/published/KEY.csv.

    - `paper` is the paper's key, `table` the table's number, and `row` and `column` its headings.
    - `metric` is a cost: cycles, stack, code, calls, share or frequency. Otherwise it is parameter,
      index, formula, feature, or a change in per cent.
    - `operation` says what a cost is of: polymul or polymul-mod-3; their parts forward, multiply
      and inverse; a stage or a routine; a KEM's keygen, encaps and decaps; or, inside a KEM,
      cpa-keygen, encrypt and decrypt.
    - `value` and `unit` are as printed, without thousands marks. A dash in the table has no line.
    - `scheme` is a name that `Ring.named` knows. A product's cost goes under its ring's first name.
    - `kernel` is our kernel that follows the same method, if there is one.
    - `work` says whose result it is: the paper's own key, or the work that it quotes.
    - `conditions` stands for the columns processor, board, clock, compiler and flags. Each holds
      what the paper states, or else "not stated".
    - `transcription` is "model-transcribed".
    - `note` holds corrections and explanations, separated by " | ".
    - `warning` says why the value may mislead, and is shown wherever the value is.
    """

    paper: str
    table: str
    row: str
    column: str
    metric: str
    operation: str
    value: str
    unit: str
    scheme: str
    kernel: str
    work: str
    conditions: Conditions
    transcription: str
    note: str
    warning: str

    @property
    def source(self) -> str:
        return f"{self.paper} Table {self.table}"

    @property
    def number(self) -> int | float:
        """The value as a number. A cell of text raises `ValueError`."""
        return float(self.value) if "." in self.value else int(self.value)

    @property
    def amount(self) -> int | float:
        """The number, with a unit of thousands multiplied out."""
        return self.number * (1000 if self.unit.startswith("thousand") else 1)

    @property
    def notes(self) -> list[str]:
        return self.note.split(" | ") if self.note else []

    @property
    def own(self) -> bool:
        """Whether it reports the paper's own work."""
        return self.work == self.paper


@dataclass(frozen=True)
class Reference:
    key: str
    authors: str
    title: str
    venue: str
    year: str
    url: str
    venue_source: str
    """Where the venue and the address were taken from."""

    def __str__(self) -> str:
        return f"{self.authors}. {self.title}. {self.venue}, {self.year}. {self.url}".strip()


def _lines(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as stream:
        yield from csv.DictReader(stream)


def _value(line: dict[str, str]) -> Published:
    conditions = Conditions(*(line.pop(field.name) for field in fields(Conditions)))
    return Published(conditions=conditions, **line)


def references() -> dict[str, Reference]:
    """The five papers, by key."""
    return {line["key"]: Reference(**line) for line in _lines(FOLDER / "references.csv")}


def heading(value: Published) -> str:
    """The value's table, and in our words what that is about."""
    subjects = {(s["paper"], s["table"]): s["subject"] for s in _lines(FOLDER / "tables.csv")}
    return f"{value.source}: {subjects[value.paper, value.table]}"


def paper_key(name: str) -> str:
    """The key of a paper, from its spelling in any case."""
    key = str(name).upper()
    if key not in references():
        raise InputError(
            f"no paper has the key {excerpt(name)}; there are: {', '.join(references())}"
        )
    return key


@cache
def _values() -> tuple[Published, ...]:
    return tuple(_value(line) for key in references() for line in _lines(FOLDER / f"{key}.csv"))


def published(paper: str | None = None, table: object = None, **wanted: object) -> list[Published]:
    """The values with these fields, in the order of print: `published("ACC21", 5, row="NTT")`."""
    found = list(_values())
    names = [field.name for field in fields(Published)]
    for name, value in {"paper": paper, "table": table, **wanted}.items():
        if name not in names:
            raise InputError(f"a published value has no {excerpt(name)}, but {', '.join(names)}")
        if value is not None:
            choices = dict.fromkeys(str(getattr(one, name)) for one in found)
            found = [one for one in found if str(getattr(one, name)) == str(value)]
            if not found:
                known = ", ".join(filter(None, choices))
                raise InputError(f"no value has the {name} {excerpt(value)}; there are: {known}")
    return found
