"""Proofs that machine code meets its contract for all inputs. docs/proofs.md has the method."""

from ringlab.prover.proof import Proof
from ringlab.prover.proving import prove

__all__ = ["Proof", "prove"]
