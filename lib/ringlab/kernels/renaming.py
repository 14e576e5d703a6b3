"""A kernel's files under other names, so that one program can hold several kernels.

Every symbol, macro and guard that a kernel shows to the outside starts with `polymul` or `POLYMUL`.
"""

import re
from collections.abc import Iterable, Mapping

from ringlab.errors import InputError
from ringlab.report import excerpt

_NAME = re.compile(r'(?P<file>(?<=")\w+\.\w+(?=")|\bpolymul\.h\b)|\w+')
"""A file that is included, the header wherever it is named, or an identifier."""


def checked_prefix(prefix: object) -> str:
    if not isinstance(prefix, str) or not re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,63}", prefix):
        raise InputError(
            "a prefix is a letter and then up to 63 letters, digits and underscores, "
            f"not {excerpt(prefix)}"
        )
    return prefix


def renamed(
    files: Mapping[str, str], prefix: str, names: Mapping[str, str], guards: bool = False
) -> dict[str, str]:
    """The files with this prefix for `polymul` in every identifier, and with these new names.

    With `guards`, the headers that all kernels share get include guards of their own too.
    """
    stems = {"polymul": prefix, "POLYMUL": prefix.upper()}
    if guards:
        stems["RINGLAB"] = prefix.upper()

    def new(found: re.Match[str]) -> str:
        if found["file"] in names:
            return names[found["file"]]
        return re.sub("|".join(stems), lambda stem: stems[stem[0]], found[0])

    return {names.get(name, name): _NAME.sub(new, text) for name, text in files.items()}


def file_names(names: Iterable[str], prefix: str) -> dict[str, str]:
    """For each file, a name that starts with the prefix."""
    return {
        name: prefix + (name.removeprefix("polymul") if name.startswith("polymul") else f"_{name}")
        for name in names
    }


def prefixed(files: Mapping[str, str], prefix: str) -> dict[str, str]:
    """The files with this prefix in their names, and in place of `polymul` in their identifiers."""
    return renamed(files, prefix, file_names(files, prefix))
