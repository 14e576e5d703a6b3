"""Saving a failing input as JSON, and reading it to try it again."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import integer
from ringlab.errors import InputError
from ringlab.files.text import read_text
from ringlab.judge.inputs.cases import Case, as_values
from ringlab.prover import inputs
from ringlab.prover.contracts import covered
from ringlab.prover.core.contract import Contract
from ringlab.report import excerpt

REPLAYED = "the replayed input"

type Replay = str | os.PathLike[str] | Mapping[str, Any]


def save(operands: Mapping[str, list[int]], file: str | os.PathLike[str]) -> None:
    try:
        Path(file).write_text(json.dumps(operands) + "\n")
    except (OSError, ValueError) as error:
        raise InputError(f"cannot write the input to {excerpt(str(file))}: {error}") from None


def _loaded(given: Any) -> Mapping[str, Any]:
    if isinstance(given, str | os.PathLike):
        try:
            given = json.loads(read_text(Path(given)))
        except (ValueError, RecursionError) as error:
            raise InputError(f"the input to replay is not JSON: {error}") from None
    if not isinstance(given, Mapping):
        raise InputError(f"the input to replay must name its operands, and is {excerpt(given)}")
    return given


def replayed(given: Replay, contract: Contract) -> Case:
    """The case in a file or a dictionary. It is refused unless the contract allows it."""
    found = _loaded(given)
    operands = {}
    for name, operand in contract.operands.items():
        count = operand.polynomials * contract.n
        entries = found.get(name)
        if not isinstance(entries, list | tuple | np.ndarray) or len(entries) != count:
            raise InputError(f"the input to replay needs a list {name} of {count} integers")
        numbers = (integer(x, f"an entry of {name}") for x in entries)
        # A huge entry is clipped to fit NumPy's integers, and is still refused below.
        operands[name] = np.array([min(max(x, -(2**40)), 2**40) for x in numbers])
    case = Case(REPLAYED, operands)
    values = {n: inputs.allowed(contract, n, x) for n, x in as_values(contract, case).items()}
    for name, x in inputs.stored(contract, values).items():
        outside = np.flatnonzero(x[:, 0] != operands[name])
        if outside.size:
            i = outside[0]
            raise InputError(
                f"the input to replay has {name}[{i}] = {found[name][i]}, "
                f"and the options ask for {covered(contract)}"
            )
    return case
