"""What a machine has seen of the calls."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from ringlab.judge.finding import Finding


@dataclass
class Observations:
    outputs: list[NDArray[Any]] = field(default_factory=list)
    """What each call that returned left in c."""
    findings: list[Finding] = field(default_factory=list)
    stop: Finding | None = None
    """The one among them that ended the run."""
    traced: int = 0
    """How many calls were watched instruction by instruction."""
    stack: int = 0
    instructions: int = 0
    """The most that a call took, of each."""
    notes: list[str] = field(default_factory=list)
    undecided: str = ""
    """Why some faults could not be looked for."""
