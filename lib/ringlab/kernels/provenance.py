"""What an export says of itself: its licence, the command that made it, its contract, its proof."""

import shlex
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from numbers import Real
from pathlib import PurePath
from typing import NamedTuple

from ringlab.errors import Fault, InputError
from ringlab.kernels.comments import comment, filled
from ringlab.prover import Proof
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload

_LICENCE = "SPDX-License-Identifier: MIT"
_IN_C = ".c", ".h", ".S", ".inc"

NOT_PROVED = "none was tried."


class Provenance(NamedTuple):
    """What the comment at the top of an exported header says."""

    options: Sequence[str]
    """The options of `ringlab export` that make the same files, but for the folder and prefix.

    There are none where the command line cannot make this code.
    """
    contract: str
    proof: str

    def text(self, prefix: str | None) -> str:
        """The comment at the top of the header."""
        command = shlex.join(
            ["ringlab", "export", "DIR", *self.options, *valued({"prefix": prefix})]
        )
        how = f"with this command:\n  {command}" if self.options else "from Python."
        made = f"Made by ringlab {version('ringlab')} {how}"
        claims = filled(f"Contract: {self.contract}", f"Proof: {self.proof}")
        return comment(f"{made}\n\n{claims}")


def licensed(name: str, text: str) -> str:
    """The text of this file, after a comment that names its licence."""
    return (f"/* {_LICENCE} */\n" if PurePath(name).suffix in _IN_C else f"# {_LICENCE}\n") + text


def valued(options: Mapping[str, object]) -> list[str]:
    """The options that have a value. The equals sign keeps −4 from passing for an option."""
    return [f"--{name}={value}" for name, value in options.items() if value is not None]


def of_workload(workload: Workload) -> list[str]:
    """The options of the command line that state this workload."""
    if workload.is_plain:
        return ["--small"] if workload.small else []
    pairs = (word.partition("=")[::2] for word in workload.text.split())
    names = {"a": "a-range", "b": "b-range", "a_weight": "a-weight", "b_weight": "b-weight"}
    return valued({names.get(name, name): value for name, value in pairs})


def product_contract(ring: Ring, workload: Workload) -> str:
    operands = workload.description or ", for any operands"
    return (
        f"c = a * b in the ring {ring.text}{operands}. The declarations below give the "
        "ranges and the alignment of the buffers."
    )


def checked_proof_time(seconds: float) -> float:
    if not isinstance(seconds, Real) or not seconds >= 0:
        raise InputError("the proof's time limit is a number of seconds, or 0 for no proof")
    return seconds


def _refuse_if_refuted(proof: Proof) -> None:
    if proof.status == "refuted":
        raise Fault(f"Nothing was exported. {' '.join(proof.paragraphs()[0])}")


def status_of_functions(proofs: Mapping[str, Proof], compiler: str) -> str:
    """What a transform's header says of its proofs. It raises `Fault` if one is refuted."""
    for proof in proofs.values():
        _refuse_if_refuted(proof)
    proved = "; ".join(name for name, proof in proofs.items() if proof)
    unproved = [f"open for {name}, since {one.reason}." for name, one in proofs.items() if not one]
    if not proved:
        return unproved[0]
    claim = (
        f"proved for {proved}. For all operands within the stated range, each of these gives the "
        "right result within its stated range, and no path or address depends on them. This holds "
        f"as {compiler} builds it with the Makefile's flags. None was tried for invert."
    )
    return " It is ".join([claim, *unproved])


def proof_status(proof: Proof, compiler: str) -> str:
    """What a kernel's header says of its proof. It raises `Fault` if the kernel is refuted."""
    _refuse_if_refuted(proof)
    if proof.status == "open":
        return f"open, since {proof.reason}."
    return (
        "proved. For all operands of the contract the product is right, and no path or address "
        f"depends on them. This holds for the whole product, as {compiler} builds it with the "
        "Makefile's flags."
    )
