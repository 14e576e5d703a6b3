"""`ringlab multiply`."""

from argparse import ArgumentParser, Namespace

from ringlab.cli.options import add_kernel, kernel
from ringlab.cli.terminal import Result
from ringlab.errors import InputError
from ringlab.files import read_coefficients
from ringlab.files.positions import read_positions
from ringlab.files.text import display_name
from ringlab.report import excerpt
from ringlab.rings import Ring
from ringlab.strategies.named.cdg19 import PRODUCT_FORM

SUMMARY = "multiply two files of coefficients, and print the product's, one a line"
EXAMPLE = "ringlab multiply a.txt b.txt --ring sntrup761 --small"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "a", metavar="A", help="integers, lowest degree first: a column, a row, a list, a C array"
    )
    parser.add_argument(
        "b",
        metavar="B",
        help="the same, or for --kernel product-form three lines of signed positions; "
        "either file may be - for standard input",
    )
    add_kernel(parser)


def _operand(file: str, ring: Ring, ternary: bool = False) -> list[int]:
    values, name = read_coefficients(file), display_name(file)
    if len(values) > ring.n:
        hint = ""
        if len(values) == ring.n + 1 and values[0] in (0, ring.n):
            hint = f" If the first value, {values[0]}, is a header or a length, remove it."
        raise InputError(
            f"{name} has {len(values)} coefficients, and the ring has room for {ring.n}: "
            f"position {ring.n} is one too many (positions count from 0, as the degree).{hint}"
        )
    for position, value in enumerate(values if ternary else []):
        if (value + 1) % ring.q > 2:
            raise InputError(
                f"{name} has {excerpt(value, 30)[1:-1]} at position {position} (positions count "
                f"from 0, as the degree), but --small promises a ternary operand: "
                f"−1, 0 or 1 modulo {ring.q}"
            )
    return values


def run(options: Namespace) -> Result:
    if options.a == options.b == "-":
        raise InputError("only one of the two files can be standard input")
    ring = Ring(options.ring)
    a, sparse = _operand(options.a, ring), options.kernel == PRODUCT_FORM.name
    b = read_positions(options.b) if sparse else _operand(options.b, ring, options.small)
    product = kernel(options)(a, b)
    return Result(product, "\n".join(map(str, product)))
