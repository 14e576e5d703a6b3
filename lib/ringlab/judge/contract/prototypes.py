"""Reading a function's parameters from the compiler's debugging information.

That is in the format DWARF: a tree of entries, each called a DIE, which refer to their types.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from elftools.elf.elffile import ELFFile

from ringlab.judge.building.build import Build
from ringlab.judge.contract.call import EntryType

_QUALIFIED = "DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_restrict_type"
_SIGNED = {5: True, 6: True, 7: False, 8: False}
"""Whether a type is signed, for each of DWARF's encodings of integers and characters."""
_ALIAS = "ringlab_prototype"


class Parameter(NamedTuple):
    pointer: bool
    constant: bool = False
    entry: EntryType | None = None
    """None where the type does not tell, as for `void *` or a vector."""
    mixed: bool = False
    """Whether it points to a structure that is no plain array of integers."""


def _target(die: Any) -> Any:
    """The type that this entry has, points to or qualifies. It is None for void."""
    return die.get_DIE_from_attribute("DW_AT_type") if "DW_AT_type" in die.attributes else None


def _bare(die: Any) -> tuple[Any, bool]:
    """The type without its names and qualifiers, and whether one of those was `const`."""
    constant = False
    while die and die.tag in _QUALIFIED:
        if die.tag == "DW_TAG_const_type":
            constant = True
        die = _target(die)
    return die, constant


def _pointer_to(die: Any, constant: bool = False) -> Parameter:
    """Describe a pointer to this type. An array, even inside a structure, counts as its entries."""
    die, own = _bare(die)
    constant |= own
    if die is None or "DW_AT_GNU_vector" in die.attributes:
        return Parameter(True, constant)
    if die.tag == "DW_TAG_array_type":
        return _pointer_to(_target(die), constant)
    if die.tag in ("DW_TAG_structure_type", "DW_TAG_union_type"):
        members = [one for one in die.iter_children() if one.tag == "DW_TAG_member"]
        if len(members) == 1 or (members and die.tag == "DW_TAG_union_type"):
            return _pointer_to(_target(members[0]), constant)
        return Parameter(True, constant, mixed=bool(members))
    encoding = die.attributes.get("DW_AT_encoding")
    if not encoding or encoding.value not in _SIGNED:
        return Parameter(True, constant, mixed=True)
    bits = 8 * die.attributes["DW_AT_byte_size"].value
    return Parameter(True, constant, EntryType(bits, _SIGNED[encoding.value]))


def _parameters(function: Any) -> Iterator[Parameter]:
    for child in function.iter_children():
        if child.tag == "DW_TAG_formal_parameter":
            kind, _ = _bare(_target(child))
            pointer = kind.tag == "DW_TAG_pointer_type"
            yield _pointer_to(_target(kind)) if pointer else Parameter(False)


def _read(path: Path, symbol: str) -> list[Parameter]:
    """The parameters of the function `symbol` in a compiled file, or [] if it does not tell."""
    # The flags may ask for any format of debugging information, or for none.
    with path.open("rb") as stream, suppress(Exception):
        for unit in ELFFile(stream).get_dwarf_info().iter_CUs():
            for die in unit.get_top_DIE().iter_children():
                name = die.attributes.get("DW_AT_name")
                if not name or name.value.decode() != symbol:
                    continue
                if symbol == _ALIAS:
                    function, _ = _bare(_target(_target(die)))
                    return list(_parameters(function))
                if "DW_AT_external" in die.attributes and (found := list(_parameters(die))):
                    return found
    return []


def prototype(build: Build, symbol: str) -> list[Parameter]:
    """The function's parameters, or [] if it has no prototype.

    They come from the C that defines or calls the function, or else from the user's headers.
    """
    if found := _read(build.elf.path, symbol):
        return found
    if not build.sources.headers:
        return []
    # A mere declaration leaves no debugging information, but a pointer of its type does.
    probe = build.with_headers(f"__typeof__({symbol}) *{_ALIAS} = 0;\n")
    return _read(probe, _ALIAS) if probe else []
