"""What the prover must show of each function of a transform."""

from collections.abc import Sequence

import numpy as np

from ringlab.kernels.transform.sources import TransformSources
from ringlab.prover.core.contract import Buffer, Contract, Operand
from ringlab.prover.core.specifications import BaseProducts, Linear, Specification


def _specification(name: str, sources: TransformSources) -> Specification:
    d = sources.definition
    if name == "forward":
        return Linear(d.matrix())
    if name == "inverse":
        return Linear(d.inverse_matrix())
    if name == "reduce":
        return Linear(np.eye(d.ring.n, dtype=np.int64))
    positions = np.arange(d.ring.n).reshape(-1, d.degree)
    scale = pow(d.scale, -1, d.ring.q)
    return BaseProducts(positions, d.powers(d.exponents), scale, adding=name == "accumulate")


def contract(name: str, sources: TransformSources, in_place: bool) -> Contract:
    """The contract of one function. With `in_place`, its result is written over the operand a."""
    d, (takes, gives) = sources.definition, sources.ranges[name]
    narrow, wide = d.coefficient_bits, d.value_bits
    terms = sources.interface.terms if name == "dot" else 1
    names = {"accumulate": "cab", "multiply": "ab", "dot": "ab"}.get(name, "a")
    buffers = {"c": Buffer(narrow if name == "inverse" else wide)}
    buffers |= {x: Buffer(narrow if name == "forward" else wide, holds=x) for x in names}
    arguments = ["c", *names.removeprefix("c")]
    if in_place:
        arguments[0] = "a"
        del buffers["c"]
    return Contract(
        symbol=f"polymul_ntt_{name}",
        arguments=tuple(arguments),
        q=d.ring.q,
        n=d.ring.n,
        length=d.ring.n,
        stride=d.ring.n,
        operands={x: Operand(takes, polynomials=terms) for x in names},
        buffers=buffers,
        output=arguments[0],
        output_range=gives,
        specification=_specification(name, sources),
    )


def contracts(sources: TransformSources, names: Sequence[str]) -> list[Contract]:
    """The contracts of these functions, and those of the two transforms in place if they can be."""
    found = [contract(name, sources, in_place=False) for name in names]
    if sources.definition.coefficient_bits == sources.definition.value_bits:
        transforms = (name for name in names if name in ("forward", "inverse"))
        found += (contract(name, sources, in_place=True) for name in transforms)
    return found
