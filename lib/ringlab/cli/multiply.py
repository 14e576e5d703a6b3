"""Multiply two polynomials from files, and print the product's coefficients.

They are printed one to a line, lowest degree first. They are centred for odd
q, and in 0..q-1 for even q. docs/coefficient-files.md lists the forms that a
file may have.
"""

from argparse import ArgumentParser, Namespace

import numpy as np

from ringlab.cli.options import add_kernel, kernel, workload
from ringlab.cli.terminal import CommandOutput, reporting_overlooked
from ringlab.errors import InputError
from ringlab.files import read_coefficients
from ringlab.files.positions import read_positions
from ringlab.files.text import display_name
from ringlab.report import excerpt
from ringlab.rings import Ring, Workload
from ringlab.strategies.named.cdg19 import PRODUCT_FORM

EXAMPLE = "ringlab multiply a.txt b.txt --ring sntrup761 --small"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "a",
        metavar="A",
        help="This file holds the first operand: a formula, or integers from degree 0 up, as a "
        "column, a row, a list or a C array. The name - means standard input.",
    )
    parser.add_argument(
        "b",
        metavar="B",
        help="This file holds the second operand, in the same way. For --kernel product-form, it "
        "holds three lines of signed positions.",
    )
    parser.add_argument(
        "--hex",
        action="store_true",
        help="Read the coefficients of both files as hexadecimal, with or without 0x.",
    )
    add_kernel(parser, shape=False)


def _operand(file: str, ring: Ring, promised: Workload, side: str, hexadecimal: bool) -> list[int]:
    """Read the operand "a" or "b", and refuse it if it is too long or breaks a promise."""
    with reporting_overlooked():
        values = read_coefficients(file, ring.q, hexadecimal)
    name = display_name(file)
    if len(values) > ring.n:
        hint = ""
        if len(values) == ring.n + 1 and values[0] in (0, ring.n):
            hint = f" If the first value, {values[0]}, is a header or a length, remove it."
        raise InputError(
            f"{name} has {len(values)} coefficients, and the ring has room for {ring.n}: "
            f"position {ring.n} is one too many (positions count from 0, as the degree).{hint}"
        )
    promise = promised.promises[side]
    residues = np.array([value % ring.q for value in values], np.int64)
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


def run(options: Namespace) -> CommandOutput:
    if options.a == options.b == "-":
        raise InputError("only one of the two files can be standard input")
    ring = Ring(options.ring)
    promised = workload(options)
    a = _operand(options.a, ring, promised, "a", options.hex)
    if options.kernel == PRODUCT_FORM.name:
        b = read_positions(options.b)
    else:
        b = _operand(options.b, ring, promised, "b", options.hex)
    product = kernel(options)(a, b)
    return CommandOutput(product, "\n".join(map(str, product)))
