"""The body of the C function for each kind of action."""

from math import prod

import numpy as np

from ringlab.arithmetic.machine import Arithmetic, WrappingArithmetic
from ringlab.arithmetic.modular import centre
from ringlab.kernels.portable.expressions import index, nest, pass_body
from ringlab.kernels.portable.unit import Unit, wide, word
from ringlab.operators.division import Remainder
from ringlab.operators.index import Index, Loop, flat, loop
from ringlab.operators.passes import Pass
from ringlab.strategies.program import Action, Copy, Recombine, Schoolbook


def _copy(work: Copy, arithmetic: Arithmetic, unit: Unit, target: str) -> str:
    i, m = loop("i", work.size), arithmetic.modulus
    value = f"x[{index(i + work.source, unit)}]"
    if work.function == "reduce":
        value = f"{unit.reduce(arithmetic)}({value})"
    elif work.function == "positive" and m & (m - 1) == 0:
        value = f"{value} & {m - 1}"
    elif work.function:
        value = f"{unit.centre(m)}({value})"
        value = f"positive({value}, {m})" if work.function == "positive" else value
    value = f"{value} >> {work.shift}" if work.shift else value
    return nest([("i", work.size)], [f"{target}[{index(i + work.target, unit)}] = {value};"])


def _term(work: Schoolbook, arithmetic: Arithmetic, unit: Unit, a: Index, b: Index) -> str:
    x1, x2, kind = f"x1[{index(a, unit)}]", f"x2[{index(b, unit)}]", wide(arithmetic)
    term = f"({kind})by_sign({x1}, {x2})" if work.by_signs else f"({kind}){x1} * {x2}"
    return term if work.lazy else f"{unit.narrow(arithmetic)}({term})"


def _narrowed(total: str, arithmetic: Arithmetic, unit: Unit) -> str:
    narrow = unit.narrow(arithmetic)
    return f"{narrow}({total})" if narrow else total


def _toeplitz(work: Schoolbook, arithmetic: Arithmetic, unit: Unit) -> str:
    """Toeplitz products, row by row. Entry (i, j) of a matrix is its diagonal n − 1 + i − j."""
    count, [n] = work.product.count, work.product.b_shape
    k, i, j = loop("k", count), loop("i", n), loop("j", n)
    term = _term(work, arithmetic, unit, k * (2 * n - 1) + i - j + n - 1, k * n + j)
    statements = [
        f"{wide(arithmetic)} sum = 0;",
        *nest([("j", n)], [f"sum += {term};"], 0).splitlines(),
        f"y[{index(k * n + i, unit)}] = {_narrowed('sum', arithmetic, unit)};",
    ]
    return nest([("k", count), ("i", n)], statements)


def _sum_type(arithmetic: Arithmetic) -> str:
    return word(arithmetic) if isinstance(arithmetic, WrappingArithmetic) else wide(arithmetic)


def _schoolbook(work: Schoolbook, arithmetic: Arithmetic, unit: Unit) -> str:
    """Every x1[i]·x2[j] is added to sum[i + j], with an i and a j for each variable."""
    count, shape, size = work.product.count, work.product.b_shape, prod(work.product.c_shape)
    suffixes = [str(axis) for axis in range(len(shape))] if shape[1:] else [""]
    outer, inner = ([(x + s, n) for s, n in zip(suffixes, shape, strict=True)] for x in "ji")
    k, n = loop("k", count), loop("n", size)
    i, j = ([loop(*one) for one in loops] for loops in (inner, outer))
    term = _term(work, arithmetic, unit, *(flat([k, *at], (count, *shape)) for at in (i, j)))
    place = flat([u + v for u, v in zip(i, j, strict=True)], work.product.c_shape)
    result = _narrowed(f"sum[{index(n, unit)}]", arithmetic, unit)
    blocks = [
        f"{_sum_type(arithmetic)} sum[{size}];",
        nest([("n", size)], [f"sum[{index(n, unit)}] = 0;"], 0),
        nest(outer + inner, [f"sum[{index(place, unit)}] += {term};"], 0),
        nest([("n", size)], [f"y[{index(k * size + n, unit)}] = {result};"], 0),
    ]
    return nest([("k", count)], "\n".join(blocks).splitlines())


def _remainder(work: Remainder, arithmetic: Arithmetic, unit: Unit) -> str:
    """Long division by the polynomial modulus, from the top coefficient down."""
    reduce, d, k = unit.centre(arithmetic.modulus), work.degree, loop("k", work.count)
    weights, exponents = work.relation.coefficients, work.relation.exponents[0, :, 0]
    terms = weights.shape[1]
    place = "t"
    if not np.array_equal(exponents, np.arange(terms)):
        place = f"{unit.table('exponents', 'int32_t', exponents)}[t]"
    row = index(k * terms + Index(((1, Loop("t", terms)),)), unit)
    weight = f"{unit.table('relation', 'int32_t', weights.ravel())}[{row}]"
    statements = [
        f"int32_t rest[{work.length}];",
        f"for (int i = 0; i < {work.length}; i++)",
        f"  rest[i] = {reduce}(x[{index(k * work.length + loop('i', work.length), unit)}]);",
        f"for (int top = {work.length - 1}; top >= {d}; top--)",
        f"  for (int t = 0; t < {terms}; t++) {{",
        f"    int32_t *r = &rest[top - {d} + {place}];",
        f"    *r = {reduce}(*r + (int64_t){weight} * rest[top]);",
        "  }",
        f"for (int i = 0; i < {d}; i++)",
        f"  y[{index(k * d + loop('i', d), unit)}] = rest[i];",
    ]
    return nest([("k", work.count)], statements)


def _recombine(work: Recombine, size: int, arithmetic: Arithmetic, unit: Unit) -> str:
    """Garner's method: the integer is d1 + m1·(d2 + m2·(d3 + …)) with centred digits."""
    i, q, many = index(loop("i", size), unit), arithmetic.modulus, len(work.moduli) > 1
    statements = []
    for n, m in enumerate(work.moduli, 1):
        statements.append(f"int32_t d{n} = {unit.centre(m)}(x{n if many else ''}[{i}]);")
        for earlier, other in enumerate(work.moduli[: n - 1], 1):
            inverse = centre(pow(other, -1, m), m)
            statements.append(f"d{n} = {unit.centre(m)}(((int64_t)d{n} - d{earlier}) * {inverse});")
    value = f"{unit.centre(q)}(d{len(work.moduli)})"
    for n, m in reversed(list(enumerate(work.moduli[:-1], 1))):
        value = f"{unit.centre(q)}(d{n} + (int64_t){centre(m, q)} * {value})"
    return nest([("i", size)], [*statements, f"y[{i}] = {value};"])


def body(action: Action, unit: Unit) -> str:
    """An action's statements. They read x (or x1, x2, …) and write y, or work on x in place."""
    work, arithmetic, in_place = action.work, action.arithmetic, action.target in action.sources
    match work:
        case Pass():
            return pass_body(work, arithmetic, unit, in_place)
        case Copy():
            return _copy(work, arithmetic, unit, "x" if in_place else "y")
        case Schoolbook() if work.product.toeplitz:
            return _toeplitz(work, arithmetic, unit)
        case Schoolbook():
            return _schoolbook(work, arithmetic, unit)
        case Remainder():
            return _remainder(work, arithmetic, unit)
        case Recombine():
            return _recombine(work, action.target.size, arithmetic, unit)


def frame(action: Action) -> int:
    """The bytes of the array that its function keeps on the stack."""
    work = action.work
    if isinstance(work, Schoolbook) and not work.product.toeplitz:
        return prod(work.product.c_shape) * np.dtype(_sum_type(action.arithmetic)[:-2]).itemsize
    return 4 * work.length if isinstance(work, Remainder) else 0
