"""Polynomials in one variable, from text (parsed, never evaluated) or from Sage."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ringlab.arithmetic.convolution import convolve
from ringlab.arithmetic.modular import centre, integer
from ringlab.errors import InputError
from ringlab.report import excerpt
from ringlab.rings.foreign import belongs_to, check_modulus, lowest_first

Sparse = dict[int, int]

NUMBER = r"0[xX][0-9a-fA-F]+\b|[0-9]+"
_TOKEN = re.compile(rf"{NUMBER}|[^\W\d]\w*|\*\*|\S")
_SIGNS = str.maketrans("−–·⋅×{}", "--***()")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def plain_text(text: str) -> str:
    """Typeset signs and superscripts as a keyboard writes them."""
    return re.sub("[⁰¹²³⁴-⁹]+", lambda m: "^" + m[0].translate(_RAISED), text.translate(_SIGNS))


def number(text: str) -> int:
    """The value of text that matches NUMBER."""
    return int(text, 16 if "x" in text.lower() else 10)


class _Parser:
    """Reads sums, products, powers and brackets of integers and one variable, modulo q."""

    def __init__(self, text: str, q: int, limit: int) -> None:
        self.text, self.q, self.limit = text, q, limit
        self.tokens = _TOKEN.findall(plain_text(text))[::-1]
        self.variable: str | None = None
        self.depth = 0

    def fail(self, cause: str) -> InputError:
        return InputError(f"cannot read the polynomial {excerpt(self.text)}: {cause}")

    def peek(self) -> str:
        return str(self.tokens[-1]) if self.tokens else ""

    def take(self, *choices: str) -> str | None:
        return self.tokens.pop() if self.peek() in choices else None

    def unexpected(self, wanted: str) -> InputError:
        found = excerpt(self.peek()) if self.tokens else "the end"
        return self.fail(f"expected {wanted}, found {found}")

    def number(self, wanted: str) -> int:
        if not re.fullmatch(NUMBER, self.peek()):
            raise self.unexpected(wanted)
        if len(self.peek()) > 100:
            raise self.fail("a number has more than 100 digits")
        return number(self.tokens.pop())

    def whole(self) -> Sparse:
        result = self.sum()
        if self.tokens:
            raise self.unexpected("+ or -")
        return result

    def sum(self) -> Sparse:
        total: Sparse = defaultdict(int)
        sign = self.take("+", "-") or "+"
        while sign:
            if self.take("-"):
                sign = "+" if sign == "-" else "-"
            for exponent, value in self.product().items():
                total[exponent] += value if sign == "+" else -value
            sign = self.take("+", "-") or ""
        return {e: value % self.q for e, value in total.items() if value % self.q}

    def product(self) -> Sparse:
        result = self.power()
        while self.take("*") or self.peek() == "(" or self.peek()[:1].isalpha():
            result = self.times(result, self.power())
        return result

    def power(self) -> Sparse:
        base = self.atom()
        if not self.take("^", "**"):
            return base
        bracketed = self.take("(")
        exponent = self.number("a whole exponent")
        if bracketed and not self.take(")"):
            raise self.unexpected("a closing bracket")
        self.check_degree(max(base, default=0) * exponent)
        if len(base) == 1:
            return {e * exponent: pow(value, exponent, self.q) for e, value in base.items()}
        result = {0: 1}
        for bit in f"{exponent:b}":
            result = self.times(result, result)
            result = self.times(result, base) if bit == "1" else result
        return result

    def atom(self) -> Sparse:
        if self.take("("):
            self.depth += 1
            if self.depth > 50:
                raise self.fail("brackets nest more than 50 deep")
            inner = self.sum()
            if not self.take(")"):
                raise self.unexpected("a closing bracket")
            self.depth -= 1
            return inner
        if not self.peek()[:1].isalpha():
            return {0: self.number("a number or the variable") % self.q}
        name = self.tokens.pop()
        if not name.isalpha():
            raise self.fail(f"{excerpt(name)} is no variable; write powers as x^2")
        if self.variable not in (None, name):
            raise self.fail(f"it has two variables, {self.variable} and {excerpt(name)}")
        self.variable = name
        return {1: 1}

    def check_degree(self, degree: int) -> None:
        if degree > self.limit:
            raise self.fail(f"degree {degree} is past the limit of {self.limit}")

    def times(self, a: Sparse, b: Sparse) -> Sparse:
        self.check_degree(max(a, default=0) + max(b, default=0))
        if min(len(a), len(b)) <= 1:
            return {i + j: u * v % self.q for i, u in a.items() for j, v in b.items()}
        product = convolve(np.array(_dense(a)), np.array(_dense(b))) % self.q
        return {e: value for e, value in enumerate(product) if value}


def _dense(polynomial: Sparse) -> list[int]:
    return [polynomial.get(e, 0) for e in range(max(polynomial, default=-1) + 1)]


def parse(text: str, q: int, limit: int) -> list[int]:
    """The coefficients modulo q, lowest degree first, of a formula of degree at most `limit`."""
    return _dense(_Parser(text, q, limit).whole())


def is_sage(value: Any, *classes: str) -> bool:
    """Whether it belongs to one of these classes of Sage, which takes seconds to import."""
    return belongs_to(value, "sage", *classes)


def is_sage_polynomial(value: Any) -> bool:
    """Whether this is a polynomial in one variable, or in a quotient ring or extension field."""
    return is_sage(value, "Polynomial", "PolynomialQuotientRingElement", "FinitePolyExtElement")


def check_characteristic(element: Any, q: int, what: str) -> None:
    """Refuse a Sage object whose coefficients do not determine residues modulo q."""
    check_modulus(int(element.parent().characteristic()), q, what)


def monic(polynomial: Any, q: int, limit: int) -> tuple[int, ...]:
    """The centred coefficients, lowest first, of a monic polynomial of degree 1 to `limit`.

    It may be text, a Sage polynomial or symbolic expression, or a list of coefficients.
    """
    if isinstance(polynomial, float | bool | bytes):
        raise InputError(f"the polynomial must be text, Sage's or a list, not {polynomial!r:.60}")
    polynomial = lowest_first(polynomial, q, "the polynomial")
    if is_sage_polynomial(polynomial):
        check_characteristic(polynomial, q, "the polynomial")
        if hasattr(polynomial, "degree") and polynomial.degree() > limit:
            raise InputError(f"degree {polynomial.degree()} is past the limit of {limit}")
        polynomial = polynomial.list()
    if isinstance(polynomial, Sequence | np.ndarray) and not isinstance(polynomial, str):
        values = [integer(value, "a coefficient of the polynomial") % q for value in polynomial]
        values = _dense({e: value for e, value in enumerate(values) if value})
    else:
        values = parse(str(polynomial), q, limit)
    if len(values) < 2:
        raise InputError(f"the polynomial must have degree 1 or more modulo {q}")
    if len(values) - 1 > limit:
        raise InputError(f"degree {len(values) - 1} is past the limit of {limit}")
    if values[-1] != 1:
        leading = centre(values[-1], q)
        raise InputError(f"the polynomial must be monic, and its leading coefficient is {leading}")
    return (*centre(np.array(values[:-1]), q).tolist(), 1)


def as_text(coefficients: Sequence[int]) -> str:
    """The polynomial in the form that the parser reads, such as x^761-x-1."""
    text = ""
    for exponent, value in reversed(list(enumerate(coefficients))):
        if not value:
            continue
        text += "-" if value < 0 else "+"
        if exponent == 0:
            text += str(abs(value))
            continue
        if abs(value) != 1:
            text += f"{abs(value)}*"
        text += "x" if exponent == 1 else f"x^{exponent}"
    return text.removeprefix("+")
