"""One fault of a kernel."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Finding:
    """One fault that `check` found in a kernel.

    `kind` is one of the kinds that docs/checking.md lists, such as "wrong" or "branch". `message`
    describes the fault, in words that may change between versions. `details` has these keys:

        input                 operands that show the fault, as {name, a, b}; a transform has no b
        instruction           where it is known: the instruction, its source line and its function
        index, got, expected  for "wrong" and "range", where one coefficient is named: its position,
                              its value and the right value
        factor                for "factor": the constant, in 0..q−1
        order                 for "permutation": c[i] holds the coefficient order[i]
        registers             for "register": the names of those that are not restored
        buffer, index         for "input": "a" or "b", and the position that was written

    In the JSON of a verdict, the details stand beside `kind` and `message`.
    """

    kind: str
    message: str
    details: dict[str, Any] = field(default_factory=dict, repr=False)
