"""What a runner has seen of the calls."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from ringlab.judge.finding import Finding


class StackAccess(NamedTuple):
    """An instruction's first access to the stack at some address modulo 16."""

    pc: int
    address: int
    stores: bool
    call: int


@dataclass
class Observations:
    outputs: list[NDArray[Any]] = field(default_factory=list)
    """What each call that returned left as its result."""
    findings: list[Finding] = field(default_factory=list)
    stop: Finding | None = None
    """The crash or hang that ended the run, if one did. It is also among the findings."""
    traced: int = 0
    """How many calls were watched instruction by instruction."""
    stack: int = 0
    """The most bytes of stack that a call used."""
    instructions: int = 0
    """The most instructions that a call ran."""
    ran: list[int] = field(default_factory=list)
    """The addresses of the instructions that ran, in the order of their first runs."""
    accesses: list[StackAccess] = field(default_factory=list)
    pointers: dict[int, set[int]] = field(default_factory=dict)
    """The stack pointers that instructions met in the first call, if the watcher can see them."""
    notes: list[str] = field(default_factory=list)
    undecided: str = ""
    """Why some faults could not be looked for."""
