"""The body of the C function for each kind of action."""

import numpy as np

from ringlab.arithmetic.machine import Arithmetic
from ringlab.arithmetic.modular import centre
from ringlab.kernels.portable.expressions import index, nest, pass_body
from ringlab.kernels.portable.unit import Unit, wide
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


def _schoolbook(work: Schoolbook, arithmetic: Arithmetic, unit: Unit) -> str:
    """Coefficient n of the product sums x1[n − j]·x2[j] over the j that both operands have."""
    product, narrow = work.product, unit.narrow(arithmetic)
    suffixes = [str(axis) for axis in range(len(product.variables))]
    suffixes = suffixes if len(suffixes) > 1 else [""]
    k = loop("k", product.count)
    ns = [loop(f"n{s}", size) for s, size in zip(suffixes, product.c_shape, strict=True)]
    js, heads = list[Index](), list[str]()
    for s, size in zip(suffixes, product.b_shape, strict=True):
        js.append(Index(((1, Loop(f"j{s}", size)),)) if size > 1 else Index())
        first, last = f"n{s} < {size} ? 0 : n{s} - {size - 1}", f"j{s} <= n{s} && j{s} < {size}"
        first, last = ("0", f"j{s} < {size}") if product.toeplitz else (first, last)
        heads += ["  " * len(heads) + f"for (int j{s} = {first}; {last}; j{s}++)"] * (size > 1)
    left = [n + start - j for n, start, j in zip(ns, product.c_start, js, strict=True)]
    a, b, c = (
        index(flat([k, *at], (product.count, *shape)), unit)
        for at, shape in [(left, product.a_shape), (js, product.b_shape), (ns, product.c_shape)]
    )
    term = f"({wide(arithmetic)})x1[{a}] * x2[{b}]"
    statements = [
        f"{wide(arithmetic)} sum = 0;",
        *heads,
        "  " * len(heads) + f"sum += {term if work.lazy else f'{narrow}({term})'};",
        f"y[{c}] = {f'{narrow}(sum)' if narrow else 'sum'};",
    ]
    outer = [("k", product.count), *zip((f"n{s}" for s in suffixes), product.c_shape, strict=True)]
    return nest(outer, statements)


def _remainder(work: Remainder, arithmetic: Arithmetic, unit: Unit) -> str:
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
    """Garner: the integer is d1 + m1·(d2 + m2·(d3 + …)) with centred digits."""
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
    """It reads x (or x1, x2, …) and writes y, or works on x in place."""
    work, arithmetic, in_place = action.work, action.arithmetic, action.target in action.sources
    match work:
        case Pass():
            return pass_body(work, arithmetic, unit, in_place)
        case Copy():
            return _copy(work, arithmetic, unit, "x" if in_place else "y")
        case Schoolbook():
            return _schoolbook(work, arithmetic, unit)
        case Remainder():
            return _remainder(work, arithmetic, unit)
        case Recombine():
            return _recombine(work, action.target.size, arithmetic, unit)
