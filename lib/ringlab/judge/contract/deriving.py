"""Deriving the function's contract from the user's options and its prototype."""

from collections.abc import Sequence

import numpy as np

from ringlab.errors import InputError
from ringlab.judge.contract.call import EntryType, FunctionCall
from ringlab.judge.contract.header import HeaderSettings
from ringlab.judge.contract.prototypes import Parameter
from ringlab.judge.contract.request import Request
from ringlab.kernels.header import coefficient_type
from ringlab.prover.contracts import representatives, span_text
from ringlab.prover.core.contract import Buffer, Contract, Global, Operand
from ringlab.prover.core.specifications import Linear, Products
from ringlab.rings.workload import Promise
from ringlab.symbolic.circuit import Span

_UNIDENTIFIED = Linear(np.zeros((0, 0), np.int64))
"""The specification of a lone transform or base product, until its results have identified it."""


def _usual_arguments(call: FunctionCall, parameters: Sequence[Parameter]) -> tuple[str, ...]:
    """The arguments of a function that was given by its name alone.

    The result is the one pointer that is not `const`, or else the first.
    """
    operands = ["a"] if call.role == "transform" else ["a", "b"]
    if not parameters:
        return "c", *operands
    pointers = all(one.pointer for one in parameters)
    if not pointers or len(parameters) - len(operands) not in (0, 1):
        example = ", ".join(["c", *operands, "table"])
        raise InputError(
            f"the prototype of {call.symbol} does not tell what its arguments are; write its call, "
            f'such as "{call.symbol}({example})", with any tables and integers'
        )
    if len(parameters) > len(operands):
        writable = [i for i, one in enumerate(parameters) if not one.constant]
        operands.insert(writable[0] if len(writable) == 1 else 0, "c")
    return tuple(operands)


def _declared(
    call: FunctionCall, arguments: Sequence[str | int | Global], parameters: Sequence[Parameter]
) -> dict[str, Parameter]:
    """What the prototype says of each buffer."""
    if parameters and len(parameters) != len(arguments):
        raise InputError(
            f"the prototype of {call.symbol} has {len(parameters)} parameters, "
            f"and the call has {len(arguments)}"
        )
    pairs = zip(arguments, parameters, strict=False)
    found = {name: one for name, one in pairs if isinstance(name, str) and name not in call.types}
    for name, one in found.items():
        if one.mixed or (one.entry and one.entry.bits > 32):
            raise InputError(
                f"{call.symbol} takes {name} as a structure or as wide numbers, and only arrays of "
                "integers of 8, 16 or 32 bits are judged; if it is one, write its type in the call"
            )
    return found


def _fitted(entry: EntryType, span: Span, what: str) -> EntryType:
    """A type of this width that holds the range: the given one, or else the other signedness."""
    for one in entry, entry._replace(signed=not entry.signed):
        if one.holds(span):
            return one
    raise InputError(f"{what} lies in {span_text(span)}, which does not fit its type, {entry}")


def _residues(q: int, entry: EntryType) -> Span:
    """The range in which words of this type usually hold the residues modulo q."""
    if not entry.signed:
        return 0, q - 1
    return representatives(q) if entry.holds(representatives(q)) else (-(q // 2), (q - 1) // 2)


def _operand(
    request: Request, name: str, promise: Promise, entry: EntryType, polynomials: int
) -> tuple[Operand, Buffer]:
    """The values that an operand may have, and the buffer that holds them.

    A promised range is stored as it is where the words allow that. Otherwise the buffer holds
    residues, so that −1 may be stored as q − 1.
    """
    q = request.ring.q
    words = request.input_range or _residues(q, entry)
    low, high = promise.ends(q)
    values = low, min(high, low + q - 1)
    stored = None
    if promise is request.workload.b and promise.ternary and entry.signed:
        values = promise.span or values
    elif not promise.span and (request.input_range or q % 2):
        values = words
    elif not (words[0] <= values[0] and values[1] <= words[1]):
        top = min(words[1], q - 1)
        stored = top - q + 1, top
        if stored[0] < words[0]:
            raise InputError(f"the input range is too narrow for {name} in {span_text(values)}")
        if not request.input_range and not entry.holds(stored) and entry.holds(values):
            stored = None
    entry = _fitted(entry, stored or values, name)
    return Operand(values, promise.weight, polynomials), Buffer(*entry, name, stored)


def contract_of(
    request: Request, parameters: Sequence[Parameter], header: HeaderSettings
) -> Contract:
    """The contract that is tested and proved. `parameters` is empty if there is no prototype."""
    ring, call, workload = request.ring, request.call, request.workload
    arguments = call.arguments or _usual_arguments(call, parameters)
    declared = _declared(call, arguments, parameters)
    usual = EntryType(8 * coefficient_type(ring).itemsize, signed=True)
    entries = dict.fromkeys("cab", usual)
    entries |= {name: one.entry for name, one in declared.items() if one.entry} | call.types

    promises = dict(workload.promises)
    if call.role == "transform":
        promises = {"a": workload.b if workload.small else workload.a}
    counts = {"a": workload.rows * workload.columns, "b": workload.columns}
    operands = {}
    buffers = {"c": Buffer(*entries["c"])} if "c" in arguments else {}
    for name, promise in promises.items():
        operands[name], buffers[name] = _operand(
            request, name, promise, entries[name], counts[name]
        )

    writable = [name for name, one in declared.items() if not one.constant]
    if "c" in buffers:
        output = "c"
    elif writable == ["b"]:
        output = "b"
    else:
        output = "a"
    if output == "b" and workload.rows > workload.columns:
        raise InputError("the result has more polynomials than b, and cannot replace it")
    # Without a call to go by, `ntt(out, in)` and `ntt(x)` in place must both work.
    if call.role == "transform" and not call.arguments and entries["c"] == entries["a"]:
        buffers[output] = buffers["a"]

    result = buffers[output]
    span = request.output_range
    if call.role == "product":
        span = span or _residues(ring.q, EntryType(result.bits, result.signed))
    if span:
        entry = _fitted(EntryType(result.bits, result.signed), span, "the result")
        if result.holds and not entry.holds(result.residues or operands[result.holds].values):
            raise InputError(f"no one type of {entry.bits} bits holds both inputs and results")
        buffers[output] = result._replace(signed=entry.signed)
    product = Products(ring.n, ring.modulus, workload.rows, workload.columns)
    return Contract(
        symbol=call.symbol,
        arguments=arguments,
        q=ring.q,
        n=ring.n,
        length=header.length,
        stride=header.stride,
        operands=operands,
        buffers=buffers,
        output=output,
        output_range=span,
        specification=product if call.role == "product" else _UNIDENTIFIED,
    )
