"""The contract of ringlab's C interface, and any contract in words."""

from ringlab.prover.core.contract import Buffer, Contract, Operand
from ringlab.prover.core.specifications import Products
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Promise, Workload
from ringlab.symbolic.circuit import Span


def representatives(q: int) -> Span:
    """The range in which ringlab stores residues: centred for odd q, and 0..q − 1 for even q."""
    return (-(q // 2), q // 2) if q % 2 else (0, q - 1)


def _operand(promise: Promise, q: int, polynomials: int) -> Operand:
    """The integers that a promise allows, but at most q of them, so that no residue repeats."""
    low, high = promise.ends(q)
    return Operand((low, min(high, low + q - 1)), promise.weight, polynomials)


def of_product(ring: Ring, workload: Workload, bits: int, length: int, stride: int) -> Contract:
    """The contract of `polymul`, or of `polymul_matrix` if the workload has that function.

    A coefficient is stored in `bits` bits. `Contract` explains `length` and `stride`.
    """
    stored, rows, columns = representatives(ring.q), workload.rows, workload.columns
    b = _operand(workload.b, ring.q, columns)
    if workload.small and workload.b.span:
        b = b._replace(values=workload.b.span)
    return Contract(
        symbol="polymul_matrix" if workload.has_matrix_function else "polymul",
        arguments=("c", "a", "b"),
        q=ring.q,
        n=ring.n,
        length=length,
        stride=stride,
        operands={"a": _operand(workload.a, ring.q, rows * columns), "b": b},
        buffers={
            "c": Buffer(bits),
            "a": Buffer(bits, holds="a", residues=stored),
            "b": Buffer(bits, holds="b", residues=None if workload.small else stored),
        },
        output="c",
        output_range=stored,
        specification=Products(ring.n, ring.modulus, rows, columns),
    )


def span_text(span: Span) -> str:
    return f"{span[0]}..{span[1]}"


def covered(contract: Contract) -> str:
    """The contract's inputs in words, such as "every a in -1664..1664, and every b in -1..1"."""
    phrases = []
    for name, operand in contract.operands.items():
        stored = next(one.residues for one in contract.buffers.values() if one.holds == name)
        low, high = operand.values
        phrase = f"every {name} in {span_text(operand.values)}"
        if stored and high - low + 1 >= contract.q:
            phrase = f"every {name} in {span_text(stored)}"
        elif stored and not stored[0] <= low <= high <= stored[1]:
            phrase += f" (stored modulo {contract.q}, in {span_text(stored)})"
        if operand.weight is not None:
            phrase += f" of weight at most {operand.weight}"
        phrases.append(phrase)
    return ", and ".join(phrases)
