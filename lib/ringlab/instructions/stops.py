"""Why a run cannot go on. Each message continues a sentence whose subject is the instruction."""

from ringlab.symbolic.values import Value


class Stop(Exception):
    """The instruction cannot be followed, or does something that no kernel may do."""


class Unknown(Stop):
    """The table has no meaning for the instruction, or none for this form of it."""

    def __init__(self, reason: str = "is not in the table of instructions") -> None:
        super().__init__(reason)


class Dependence(Stop):
    """Something that an observer could time depends on a value that is not known."""

    def __init__(self, kind: str, value: Value) -> None:
        what = {"branch": "a path", "address": "an address", "division": "a division"}[kind]
        super().__init__(f"has {what} that depends on the operands, or on something never set")
        self.kind, self.value = kind, value


def public(value: Value, kind: str) -> int:
    """Return a value that decides a "branch", an "address" or a "division", if it is known.

    Otherwise the code is not constant-time, and `Dependence` is raised.
    """
    if not isinstance(value, int):
        raise Dependence(kind, value)
    return value


def known(value: Value, what: str) -> int:
    """Return a value that the table needs to know, such as a shift's count, or raise `Unknown`."""
    if not isinstance(value, int):
        raise Unknown(f"has {what} that depends on the operands, which the table cannot follow")
    return value
