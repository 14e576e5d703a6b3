"""What a machine has seen of the calls."""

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
    """The one among them that ended the run."""
    traced: int = 0
    """How many calls were watched instruction by instruction."""
    stack: int = 0
    instructions: int = 0
    """The most that a call took, of each."""
    ran: list[int] = field(default_factory=list)
    """The instructions that ran, in the order of their first runs."""
    accesses: list[StackAccess] = field(default_factory=list)
    pointers: dict[int, set[int]] = field(default_factory=dict)
    """The stack pointers that instructions met in the first call, if the watcher can see them."""
    notes: list[str] = field(default_factory=list)
    undecided: str = ""
    """Why some faults could not be looked for."""
