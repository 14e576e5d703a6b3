"""A kernel's files under other names, so that one program can hold several kernels.

Every symbol, macro and guard that a kernel shows to the outside starts with `polymul` or `POLYMUL`.
"""

import re
from collections.abc import Mapping

_NAME = re.compile(r'(?P<file>(?<=")\w+\.\w+(?=")|\bpolymul\.h\b)|\w+')
"""A file that is included, the header wherever it is named, or an identifier."""


def renamed(files: Mapping[str, str], prefix: str, names: Mapping[str, str]) -> dict[str, str]:
    """With this prefix for `polymul` in every identifier, and with these names for the files."""

    def new(found: re.Match[str]) -> str:
        if found["file"] in names:
            return names[found["file"]]
        return found[0].replace("polymul", prefix).replace("POLYMUL", prefix.upper())

    return {names[name]: _NAME.sub(new, text) for name, text in files.items()}


def prefixed(files: Mapping[str, str], prefix: str) -> dict[str, str]:
    """The same with every file's name starting with the prefix too."""

    def name(old: str) -> str:
        own = old.startswith("polymul")
        return prefix + old.removeprefix("polymul") if own else f"{prefix}_{old}"

    return renamed(files, prefix, {old: name(old) for old in files})
