"""A user's own measurements, read from a CSV file. docs/figures.md has the format."""

import difflib
import re
import warnings
from collections.abc import Mapping
from pathlib import Path

from ringlab.errors import InputError
from ringlab.files import counts, sheet, text
from ringlab.files.sheet import plain
from ringlab.files.text import File, Overlooked, Piece
from ringlab.kem.schemes import SCHEMES
from ringlab.papers.costs import (
    OF_A_KEM,
    OPERATIONS,
    TARGET_NAMES,
    YOURS,
    Cost,
    subject_of,
    target_of,
)
from ringlab.report import excerpt
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload

MOST_ROWS, LONGEST_TEXT = 500, 200

_COLUMNS = {
    "label": ("name", "implementation", "kernel", "method"),
    "ring": ("scheme", "parameter set", "ring or scheme"),
    "target": ("processor", "platform", "cpu"),
    "operation": ("op",),
    "cycles": ("cycle count", "clock cycles", "cpu cycles", "ticks"),
    "stack": ("stack size", "stack usage", "ram"),
    "static": ("static ram",),
    "code": ("code size", "flash", "code and tables"),
    "tables": (),
    "workload": ("operands",),
    "layers": (),
    "source": ("reference", "work"),
    "cite": ("citation", "bibtex", "bibtex key"),
    "basis": (),
    "board": (),
    "clock": (),
    "compiler": (),
    "flags": (),
    "note": ("notes", "comment", "conditions"),
}
_SIZES = "stack", "static", "code", "tables"
_CONDITIONS = "board", "clock", "compiler", "flags", "note"
_OPERATIONS = {plain(name): key for key, title in OPERATIONS.items() for name in (key, title)} | {
    **dict.fromkeys(["", "product", "multiplication", "mul"], "polymul"),
    **dict.fromkeys(["matrixvector", "matrixbyvector"], "matvec"),
    "ntt": "forward",
    "basemul": "multiply",
    "intt": "inverse",
    "invntt": "inverse",
    "keypair": "keygen",
    "enc": "encaps",
    "dec": "decaps",
}
_WORKLOADS = {
    "": None,
    **dict.fromkeys(["any", "anyoperands"], Workload()),
    **dict.fromkeys(["ternary", "ternaryb", "small"], Workload(b=1)),
}


def _operation(cell: Piece) -> str:
    if plain(cell.text) not in _OPERATIONS:
        cause = f"no operation is named {excerpt(cell.text)}; there are {', '.join(OPERATIONS)}"
        raise cell.refusal(cause)
    return _OPERATIONS[plain(cell.text)]


def _subject(cell: Piece, operation: str) -> str:
    names = {plain(name): name for name in (*Ring.names(), *SCHEMES)}
    name = names.get(plain(cell.text))
    if name and operation in OF_A_KEM:
        return subject_of(name)
    if name:
        return name if name in Ring.names() else SCHEMES[name].ring.key
    if operation in OF_A_KEM or "," not in cell.text:
        close = difflib.get_close_matches(plain(cell.text), names, n=1)
        advice = 'write a name such as sntrup761, or for a product "4591, x^761-x-1" in quotes'
        advice = f"did you mean {names[close[0]]}?" if close else advice
        raise cell.refusal(f"no ring or scheme is named {excerpt(cell.text)}; {advice}")
    try:
        return Ring(cell.text.lower()).key
    except InputError as error:
        raise cell.refusal(str(error)) from None


def _workload(cell: Piece) -> Workload | None:
    if plain(cell.text) in _WORKLOADS:
        return _WORKLOADS[plain(cell.text)]
    try:
        return Workload.parse(cell.text.lower())
    except InputError as error:
        raise cell.refusal(f"write any, ternary, or a whole workload: {error}") from None


def _layers(cell: Piece) -> int | None:
    if cell.text and not re.fullmatch(r"[1-9][0-9]?([.,]0)?", cell.text):
        raise cell.refusal(f"the layers are {cell.quoted}; give a number such as 7")
    return int(re.split("[.,]", cell.text)[0]) if cell.text else None


def _cite(cell: Piece) -> str:
    """Check a key of BibTeX. It goes into LaTeX unescaped, so it must be nothing but a key."""
    if not re.fullmatch(r"[A-Za-z0-9:/+._-]*", cell.text):
        raise cell.refusal(f"{cell.quoted} is no key of BibTeX; use letters, digits and :/+._-")
    return cell.text


def _total(*sizes: int | float | None) -> int | float | None:
    return None if sizes == (None, None) else sum(size or 0 for size in sizes)


def _conditions(row: Mapping[str, Piece], target: str) -> str:
    stated = [f"{key} {row[key].text}" for key in _CONDITIONS if row[key].text]
    stated = stated or ["conditions not stated"]
    processor = row["target"].text
    if plain(processor) not in plain(target):
        stated.insert(0, f"processor {processor}")
    return "; ".join(stated)


def _cost(found: Mapping[str, Piece], file: str, marks: set[str], separator: str) -> Cost:
    row = dict.fromkeys(_COLUMNS, found["cycles"].saying("")) | dict(found)
    for key, cell in row.items():
        if len(cell.text) > LONGEST_TEXT:
            raise cell.refusal(f"the {key} has over {LONGEST_TEXT} characters; shorten it")
        if not cell.text and key in ("ring", "target", "cycles"):
            raise cell.refusal(f"the cell under {key} is empty; fill it, or remove the row")
    operation, workload = _operation(row["operation"]), _workload(row["workload"])
    if operation == "polymul" and workload and workload.is_matrix:
        operation = "matvec"
    subject = _subject(row["ring"], operation)
    cycles = counts.count(row["cycles"], "cycles", marks, separator)
    if not cycles or cycles < 1:
        raise row["cycles"].refusal(f"the cycles are {row['cycles'].quoted}; give at least 1")
    stack, static, code, tables = (counts.count(row[k], "bytes", marks, separator) for k in _SIZES)
    target = target_of(row["target"].text)
    key = subject if operation in OF_A_KEM else Ring(subject).key
    return Cost(
        *(key, target, operation, row["label"].text or Path(file).stem, YOURS, cycles),
        ram=_total(stack, static),
        flash=_total(code, tables),
        source=row["source"].text,
        conditions=_conditions(row, target),
        workload=workload,
        layers=_layers(row["layers"]),
        given_basis=row["basis"].text,
        cite=_cite(row["cite"]),
        given_name=subject,
    )


def read_measurements(path: File) -> list[Cost]:
    """Read a CSV file with the columns ring, target and cycles. "-" is standard input.

    Cells may be quoted, and are separated by the first of semicolon, tab, comma and | that stands
    in the header outside quotes. Letter case, the order of the columns, empty rows and lines above
    the header do not matter. A label has up to 200 characters, and a file up to 500 rows.

    159176 may be written 159,176 or 159.176 or 159 176 or 159'176 or 1,59,176. What could mean two
    things raises InputError, with the file and the line:

    - 159.176 between commas, with nothing to show that its point marks thousands;
    - 159,176 without quotes between commas, or in a file with decimal commas;
    - a rounded 1.59E+05, and a heading in kB.
    """
    whole = text.read(path)
    name = whole.file
    rows, separator = sheet.read(whole, _COLUMNS, {"ring", "target", "cycles"}, ["cycles", *_SIZES])
    if not 0 < len(rows) <= MOST_ROWS:
        raise InputError(
            f"{name} has {len(rows):,} rows below its header; it must have 1 to {MOST_ROWS}"
        )
    # A row without a label gets the file's name, and never the folders above it.
    file = sheet.tidy(Path(name).name.encode(errors="replace").decode())
    numbers = (row[key] for row in rows for key in ("cycles", *_SIZES) if key in row)
    marks = counts.decimal_marks(numbers)
    costs = [_cost(row, file, marks, separator) for row in rows]
    for target in dict.fromkeys(cost.target for cost in costs if cost.target not in TARGET_NAMES):
        remark = f"{excerpt(target)} is none of {', '.join(TARGET_NAMES)}, and stands apart"
        warnings.warn(f"{name}: {remark}", Overlooked, stacklevel=2)
    return costs
