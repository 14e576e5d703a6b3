"""One fault of a kernel."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Finding:
    """One fault. docs/checking.md lists the kinds, and the details of each."""

    kind: str
    message: str
    details: dict[str, Any] = field(default_factory=dict, repr=False)
