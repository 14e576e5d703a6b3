"""What lower floors need from higher ones is handed down here, so that they import nothing."""

from typing import Any

from ringlab import planner
from ringlab.kernels import Kernel
from ringlab.prover.proof import Proof


def _draw(plan: planner.Plan) -> Any:
    from ringlab.figures.plans import cycles_against_memory  # Matplotlib is slow to import.

    return cycles_against_memory(plan)


def _draw_proof(proof: Proof) -> Any:
    from ringlab.figures.proofs import headroom_along_trace

    return headroom_along_trace(proof)


def connect() -> None:
    Kernel._planner = staticmethod(planner.winner)
    planner.Plan._draw = _draw
    Proof._draw = _draw_proof
