"""Proofs that machine code meets its contract for all inputs. docs/proofs.md has the method.

`proving.prove` is the entry point, and gives a `Proof`. Only `core` can call a function proved. The
other modules state contracts (`contracts`), guess why a kernel is right (`hints`), look for failing
inputs (`counterexamples`, `leaks`), and explain the answer (`obstacles`, `stages`, `picture`).
"""

from ringlab.prover.proof import Proof
from ringlab.prover.proving import prove

__all__ = ["Proof", "prove"]
