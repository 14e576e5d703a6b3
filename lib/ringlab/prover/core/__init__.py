"""The part of the prover that a proof trusts, together with `symbolic` and `instructions`.

`decision.decide` leads through it. `image` loads the program, and `process` and `execution` follow
one call on unknown operands, which gives a circuit. `algebra` then tests that the circuit's outputs
are congruent to the specification, and `decision` checks their ranges.

Everything else in `ringlab.prover` only proposes what this part then checks, or reports on it.
"""
