"""The options of `check` that say what the function must do, read and checked."""

import re
from dataclasses import dataclass
from typing import Any

from ringlab.arithmetic.modular import integer
from ringlab.errors import InputError
from ringlab.judge.contract.call import FunctionCall, Role, parsed
from ringlab.report import excerpt
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload
from ringlab.symbolic.circuit import Span

DEGREE_LIMIT = 2048
"""The largest n for a lone transform or base product."""
_SPAN = re.compile(r"\s*([-+]?\d{1,30})\s*\.\.\s*([-+]?\d{1,30})\s*", re.ASCII)
_BOUND = re.compile(r"\s*±?(\d{1,30})\s*", re.ASCII)


@dataclass(frozen=True)
class Request:
    ring: Ring
    call: FunctionCall
    workload: Workload
    input_range: Span | None
    output_range: Span | None


def _span(value: Any, what: str) -> Span | None:
    """Parse the range that messages call `what`. "-2..2", (-2, 2) and 2 are the same."""
    if value is None:
        return None
    if isinstance(value, str):
        text = value.replace("−", "-")
        if found := _SPAN.fullmatch(text):
            value = int(found[1]), int(found[2])
        elif found := _BOUND.fullmatch(text):
            value = int(found[1])
    if hasattr(value, "__index__"):
        value = -integer(value, what), value
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise InputError(f"{what} is written as 0..3328, or as 2 for -2..2, not {excerpt(value)}")
    low, high = (integer(end, what) for end in value)
    if not low <= 0 < high:
        raise InputError(f"{what} must run upwards and hold 0 and 1, and {low}..{high} does not")
    return low, high


def _joined(given: Workload, stated: Workload, matrix: bool) -> Workload:
    """The workload of the options, with whatever they leave open taken from the header's."""
    if given.transformed or given.reused:
        raise InputError(
            "check takes a product of polynomials, a lone transform or a lone base product, "
            "and no product whose operand is transformed beforehand"
        )
    shaped = given if given.is_matrix or not matrix else stated
    return Workload(
        given.a.span or stated.a.span,
        given.b.span or stated.b.span,
        a_weight=given.a.weight or stated.a.weight,
        b_weight=given.b.weight or stated.b.weight,
        shape=(shaped.rows, shaped.columns),
    )


def _check_lone(role: Role, ring: Ring, workload: Workload) -> None:
    """Refuse a ring or a workload that makes no sense for a lone transform or base product."""
    if not 2 <= ring.n <= DEGREE_LIMIT:
        raise InputError(f"a lone {role} must have a degree of 2 to {DEGREE_LIMIT:,}")
    if workload.is_matrix:
        raise InputError(f"a lone {role} has no shape")
    if role == "transform" and not workload.is_plain and str(workload.b):
        raise InputError("a transform has no operand b; describe its input as a")
    if role == "base product" and (workload.a.weight or workload.b.weight):
        raise InputError("a base product's operands are transformed, and so have no weight")
    if any(one.span and one.span[1] < 1 for one in workload.promises.values()):
        raise InputError(f"a lone {role} is read from unit vectors, so its ranges must hold 1")


def requested(
    ring: Ring,
    calls: dict[Role, Any],
    workload: Workload,
    header_workload: Workload,
    input_range: Any,
    output_range: Any,
) -> Request:
    """Read and check the options. `calls` has the user's text for each role, or None."""
    named = [parsed(role, text) for role, text in calls.items() if text is not None]
    if len(named) > 1:
        raise InputError(f"a function is a {named[0].role} or a {named[1].role}, and not both")
    if not named or named[0].role == "product":
        matrix = not named or named[0].symbol == "polymul_matrix"
        workload = _joined(workload, header_workload, matrix)
    else:
        _check_lone(named[0].role, ring, workload)
    default = "polymul_matrix" if workload.is_matrix else "polymul"
    return Request(
        ring,
        named[0] if named else parsed("product", default),
        workload,
        _span(input_range, "the input range"),
        _span(output_range, "the output range"),
    )
