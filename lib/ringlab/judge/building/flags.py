"""The user's flags for the compiler."""

import shlex
from collections.abc import Sequence

from ringlab.errors import InputError
from ringlab.report import excerpt

_NO_PROGRAM = "-c", "-S", "-E", "-M", "-MM", "-s", "-shared", "-fsyntax-only"
"""With these, the compiler leaves no program that has symbols."""


def split_flags(flags: str | Sequence[str]) -> list[str]:
    """The flags as a list. Those that would keep us from getting a program are refused."""
    try:
        found = shlex.split(flags) if isinstance(flags, str) else list(flags)
    except (ValueError, TypeError) as error:
        raise InputError(f"cannot read the flags {excerpt(flags)}: {error}") from None
    for word in found:
        if not isinstance(word, str) or "\0" in word:
            raise InputError(f"cannot read the flags {excerpt(flags)}: each must be text")
        if word in _NO_PROGRAM or word.startswith("-o"):
            raise InputError(f"leave {word} out of the flags: ringlab compiles and links by itself")
    return found


def merged(machine: Sequence[str], given: Sequence[str]) -> list[str]:
    """The target's flags without those that the user also sets, followed by the user's.

    Given two values of -mfloat-abi, GCC compiles for the last and links a library for neither.
    """
    theirs = {word.partition("=")[0] for word in given}
    return [*(word for word in machine if word.partition("=")[0] not in theirs), *given]
