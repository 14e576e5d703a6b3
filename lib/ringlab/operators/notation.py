"""Products as mathematics writes them, in plain text and in LaTeX."""

from ringlab.arithmetic.modular import centre
from ringlab.operators.products import Product, Variable
from ringlab.report import power

_MOST_TERMS = 5


def _power(name: str, exponent: int | str, latex: bool) -> str:
    if latex:
        return name if exponent == 1 else f"{name}^{{{exponent}}}"
    return f"{name}^{exponent}" if isinstance(exponent, str) else power(name, exponent)


def relation_text(product: Product, variable: Variable, latex: bool = False) -> str:
    """A variable's polynomial modulus, such as x⁷⁶¹ − x − 1.

    A coefficient that differs between the siblings is written c, and such an exponent e.
    """
    assert variable.relation is not None
    coefficients, exponents = variable.relation.coefficients, variable.relation.exponents
    minus, dots = ("-", r"\cdots") if latex else ("−", "…")
    width = coefficients.shape[1]
    varying = [t for t in range(width) if len(set(coefficients[:, t])) > 1]
    words = [_power(variable.name, variable.length, latex)]
    for t in reversed(range(width)):
        if width > _MOST_TERMS and 0 < t < width - 2:
            if t == 1:
                words.append(f"+ {dots}")
            continue
        monomial = "".join(
            _power(other.name, int(e[0]) if len(set(e)) == 1 else "e", latex)
            for other, e in zip(product.variables, exponents[:, t].T, strict=True)
            if e.any()
        )
        value = centre(-int(coefficients[0, t]), product.modulus)
        sign, factor = minus if value < 0 else "+", str(abs(value))
        if t in varying:
            primes = len(varying) - 1 - varying.index(t)
            sign, factor = minus, "c" + ("'" if latex else "′") * primes
        words.append(f"{sign} {'' if factor == '1' and monomial else factor}{monomial}")
    return " ".join(words)


def relations_text(product: Product, latex: bool = False) -> str:
    """What sets the product apart from others with the same q: relations, or plain lengths."""
    if product.toeplitz:
        n = product.b_shape[0]
        return rf"{n} \times {n} \text{{ Toeplitz}}" if latex else f"{n}×{n} Toeplitz"
    return ", ".join(
        relation_text(product, v, latex)
        if v.relation
        else (rf"\deg_{v.name} < {v.length}" if latex else f"deg {v.name} < {v.length}")
        for v in product.variables
    )


def typeset(product: Product, latex: bool = False) -> str:
    """The whole product, such as 512 × Z_6984193[w]/(w³ − 1)."""
    integers = rf"\mathbb{{Z}}_{{{product.modulus}}}" if latex else f"Z_{product.modulus}"
    count = f"{product.count} {r'\times' if latex else '×'} " if product.count > 1 else ""
    details = relations_text(product, latex)
    if product.toeplitz:
        return count + details + (r" \text{ over } " if latex else " over ") + integers
    names = ", ".join(variable.name for variable in product.variables)
    tail = f"/({details})" if product.relations else (r",\ " if latex else ", ") + details
    return f"{count}{integers}[{names}]{tail}"
