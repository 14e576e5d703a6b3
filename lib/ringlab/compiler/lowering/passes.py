"""A pass of the strategy as an operation, or as a mere change of addresses."""

from collections.abc import Sequence

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.ir import graph
from ringlab.compiler.ir.graph import Modulus, Node
from ringlab.compiler.lowering.lanes import Layout
from ringlab.compiler.lowering.memory import ZERO
from ringlab.compiler.lowering.operations import (
    Body,
    Builder,
    Computation,
    Held,
    Iterations,
    Operation,
)
from ringlab.operators import values
from ringlab.operators.index import Within, lookup, loop
from ringlab.operators.passes import Pass
from ringlab.operators.values import Add, Constant, Dot, Negate, Read, Value, factor_on

_WIDEST = 2**30
"""The sparse matrices of a pass take no larger modulus."""


def only_moves(one: Pass) -> bool:
    """Whether each output of the pass is one of its inputs, or zero."""
    return all(isinstance(value, Read) or value is values.ZERO for value in one.writes.values())


def _columns(one: Pass, columns: Sequence[Ints]) -> Ints:
    """A table with a row for each iteration."""
    table = np.zeros((int(np.prod(one.shape)), len(columns)), np.int64)
    for i, column in enumerate(columns):
        table[:, i] = one.spread(column)
    return table


def _writes(one: Pass) -> Ints:
    return _columns(one, [at.on(one.grid) for at in one.writes])


def _reads(one: Pass, reads: Sequence[Value]) -> Ints:
    """The coefficient that each iteration reads, or `ZERO`."""
    located = (one.locate(x) if isinstance(x, Read) else (0, False) for x in reads)
    return _columns(one, [np.where(does, at, ZERO) for at, does in located])


def origins(one: Pass) -> Ints:
    """For a pass that only moves coefficients: the input that each output is, or `ZERO`."""
    found = np.full(one.outputs, ZERO)
    found[_writes(one).ravel()] = _reads(one, list(one.writes.values())).ravel()
    return found


def _through(addresses: Ints, coefficients: Ints) -> Ints:
    return np.where(coefficients == ZERO, ZERO, addresses[coefficients])


def moved(one: Pass, x: Held) -> Held:
    """The results of a pass that only moves coefficients. They stay where its inputs lie."""
    return Held(_through(x.addresses, origins(one)))


def _by_output(one: Pass, modulus: int) -> Pass:
    """The same map with one iteration for each output, so that they may come in any order."""
    matrix, i = one.matrix(modulus), loop("i", one.outputs)
    counts, terms = np.diff(matrix.indptr), []
    for k in range(counts.max()):
        entries = np.minimum(matrix.indptr[:-1] + k, matrix.nnz - 1)
        at, has = lookup("at", matrix.indices[entries], i), lookup("has", counts > k, i)
        factor = values.constant("c", np.where(counts > k, matrix.data[entries], 1), i, modulus)
        terms.append((factor, values.read(at, Within(has, 1, 2))))
    return Pass(one.title, one.inputs, one.outputs, {i: values.dot(terms)})


def _body(one: Pass, reads: Sequence[Value], tables: Sequence[object], m: Modulus) -> Body:
    """The pass's sums and products as a graph, with these reads as its inputs."""

    def body(inputs: Sequence[Node | None], constants: Sequence[Ints]) -> list[Node | None]:
        done: dict[Value, Node | None] = dict(zip(reads, inputs, strict=True))
        given = dict(zip(tables, constants, strict=True))

        def constant(factor: values.Factor) -> Ints:
            return given[factor] if isinstance(factor, Constant) else np.array([[factor]])

        for value in one.values:
            match value:
                case Add(left, right, sign):
                    done[value] = graph.add(done.get(left), done.get(right), sign, m)
                case Negate(operand, when):
                    signs = given[value] if when else constant(-1)
                    done[value] = graph.dot([(signs, done.get(operand))], m)
                case Dot(terms):
                    done[value] = graph.dot(((constant(c), done.get(x)) for c, x in terms), m)
        return [done.get(value) for value in one.writes.values()]

    return body


def _depends(one: Pass, reads: Sequence[Value]) -> Ints:
    """A matrix of zeros and ones that says which outputs depend on which of these reads."""
    found = dict(zip(reads, np.eye(len(reads), dtype=bool), strict=True))
    for value in one.values:
        nothing = np.zeros(len(reads), bool)
        found.setdefault(value, np.any([nothing, *(found[x] for x in value.operands())], axis=0))
    return np.array([found[value] for value in one.writes.values()], np.float32)


def _instructions(value: Value) -> float:
    if isinstance(value, Dot):
        return 3 if len(value.terms) == 1 else 2 * len(value.terms) + 4
    return 1 if isinstance(value, Add | Negate) else 0


def computed(
    builder: Builder, one: Pass, modulus: int, x: Held, layout: Layout
) -> tuple[Operation, Held]:
    """The pass as an operation, whose results lie as the layout says."""
    if len(one.writes) * np.prod(one.shape) > one.outputs:
        one = _by_output(one, modulus)
    m, reads = builder.modulus(modulus), [value for value in one.values if isinstance(value, Read)]
    tables: dict[object, Ints] = {}
    for value in one.values:
        if isinstance(value, Negate) and value.when:
            tables[value] = np.where(value.when.on(one.grid), -1, 1)
        elif isinstance(value, Dot):
            tables |= {c: factor_on(c, one.grid) for c, _ in value.terms if isinstance(c, Constant)}
    addresses = _through(x.addresses, _reads(one, reads))
    constants = _columns(one, [*tables.values()])
    work = Computation(
        one.title,
        m,
        _body(one, reads, list(tables), m),
        sum(map(_instructions, one.values)),
        lambda y: one.apply(y, min(m.value, _WIDEST) if m.wraps else modulus),
        simplifies=True,
    )
    iterations = Iterations(addresses, _writes(one), constants, _depends(one, reads))
    return builder.operation(work, iterations, x.addresses, layout)
