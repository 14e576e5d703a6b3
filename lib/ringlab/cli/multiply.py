"""`ringlab multiply`."""

import sys
import warnings
from argparse import ArgumentParser, Namespace

import numpy as np

from ringlab.cli.options import add_kernel, kernel, workload
from ringlab.cli.terminal import Result
from ringlab.errors import InputError
from ringlab.files import read_coefficients
from ringlab.files.positions import read_positions
from ringlab.files.text import Overlooked, display_name
from ringlab.report import excerpt
from ringlab.rings import Ring, Workload
from ringlab.strategies.named.cdg19 import PRODUCT_FORM

SUMMARY = "multiply two files of coefficients, and print the product's, one a line"
EXAMPLE = "ringlab multiply a.txt b.txt --ring sntrup761 --small"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "a",
        metavar="A",
        help="a formula, or integers from degree 0 up: a column, a row, a list, a C array",
    )
    parser.add_argument(
        "b",
        metavar="B",
        help="the same, or for --kernel product-form three lines of signed positions; "
        "either file may be - for standard input",
    )
    parser.add_argument(
        "--hex",
        action="store_true",
        help="read the coefficients as hexadecimal, with or without 0x",
    )
    add_kernel(parser, shape=False)


def _read(file: str, ring: Ring, hexadecimal: bool) -> list[int]:
    """The file's coefficients. What was skipped is said on standard error."""
    with warnings.catch_warnings(record=True, action="always", category=Overlooked) as caught:
        values = read_coefficients(file, ring.q, hexadecimal)
    for warning in caught or []:
        print(f"ringlab: {warning.message}", file=sys.stderr)
    return values


def _operand(file: str, ring: Ring, promised: Workload, side: str, hexadecimal: bool) -> list[int]:
    values, name = _read(file, ring, hexadecimal), display_name(file)
    if len(values) > ring.n:
        hint = ""
        if len(values) == ring.n + 1 and values[0] in (0, ring.n):
            hint = f" If the first value, {values[0]}, is a header or a length, remove it."
        raise InputError(
            f"{name} has {len(values)} coefficients, and the ring has room for {ring.n}: "
            f"position {ring.n} is one too many (positions count from 0, as the degree).{hint}"
        )
    promise, residues = promised.promises[side], np.array([v % ring.q for v in values], np.int64)
    if promise.broken(ring.q, residues[None]).any():
        position, what = promise.breach(ring.q, residues)
        what = f"the options promise {what}"
        if promised.is_plain:
            what = f"--small promises a ternary operand: −1, 0 or 1 modulo {ring.q}"
        raise InputError(
            f"{name} has {excerpt(values[position], 30)[1:-1]} at position {position} (positions "
            f"count from 0, as the degree), but {what}"
        )
    return values


def run(options: Namespace) -> Result:
    if options.a == options.b == "-":
        raise InputError("only one of the two files can be standard input")
    ring, promised = Ring(options.ring), workload(options)
    a = _operand(options.a, ring, promised, "a", options.hex)
    if options.kernel == PRODUCT_FORM.name:
        b = read_positions(options.b)
    else:
        b = _operand(options.b, ring, promised, "b", options.hex)
    product = kernel(options)(a, b)
    return Result(product, "\n".join(map(str, product)))
