"""The part of the prover that a proof trusts, together with `symbolic` and `instructions`.

Everything else in `ringlab.prover` only proposes what this part then checks, or reports on it.
"""
