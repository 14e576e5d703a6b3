"""Real inputs of a contract: drawing them, storing them, and what the result must then be.

An array has one row for each coefficient, and one column for each input.
"""

from collections.abc import Callable, Mapping
from math import prod

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.prover.core.contract import Contract
from ringlab.prover.core.residues import coprime_parts

type Inputs = Mapping[str, Ints]
type Run = Callable[[Inputs], Ints]
"""The real binary: it takes operands as they are stored, and gives the outputs."""


def allowed(contract: Contract, name: str, x: Ints, keep: Ints | None = None) -> Ints:
    """Make x a valid operand, by clipping it to its range and zeroing it down to its weight.

    The coefficients with the lowest entries in `keep` are zeroed first.
    """
    operand = contract.operands[name]
    x = x.clip(*operand.values)
    if operand.weight is None:
        return x
    rows = x.reshape(-1, contract.n, x.shape[1])
    priority = (rows != 0) * (1 if keep is None else 1 + keep.reshape(-1, contract.n, 1))
    ranks = np.argsort(np.argsort(-priority, axis=1, kind="stable"), axis=1)
    return np.asarray((rows * (ranks < operand.weight)).reshape(x.shape))


def drawn(
    contract: Contract, random: np.random.Generator, count: int, ends: bool = False
) -> Inputs:
    """Uniform inputs, or with `ends` those whose coefficients are all extreme."""
    inputs = {}
    for name, operand in contract.operands.items():
        shape = operand.polynomials * contract.n, count
        low, high = operand.values
        x = random.choice([low, high], shape) if ends else random.integers(low, high + 1, shape)
        inputs[name] = allowed(contract, name, x, random.permutation(shape[0]))
    return inputs


def stored(contract: Contract, inputs: Inputs) -> Inputs:
    """The inputs as their buffers hold them, which may be as residues."""
    found = dict(inputs)
    for buffer in contract.buffers.values():
        if buffer.holds and buffer.residues:
            low = buffer.residues[0]
            found[buffer.holds] = (inputs[buffer.holds] - low) % contract.q + low
    return found


def expected(contract: Contract, inputs: Inputs) -> Ints:
    """The specification's outputs, in 0..q − 1."""
    parts = coprime_parts(contract.q)
    total = np.zeros(1, np.int64)
    for residues in parts:
        m = residues.modulus
        own = {name: (x % m).astype(residues.dtype) for name, x in inputs.items()}
        others = prod(part.modulus for part in parts) // m
        values = (contract.specification.at(own, residues) % m).astype(np.int64)
        total = total + values * (others * pow(others, -1, m)) % contract.q
    return total % contract.q


def wrong(contract: Contract, inputs: Inputs, outputs: Ints) -> Ints:
    """A mask of the outputs that are not congruent to the specification, or are out of range."""
    broken = (outputs - expected(contract, inputs)) % contract.q != 0
    if contract.output_range:
        broken |= (outputs < contract.output_range[0]) | (outputs > contract.output_range[1])
    return np.asarray(broken)
