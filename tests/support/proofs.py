"""Proving C or assembly that a test has written, with no judge around the prover."""

import numpy as np

from ringlab import Ring, Workload
from ringlab.kernels.catalogue import TARGETS
from ringlab.kernels.header import coefficient_type
from ringlab.prover import prove
from ringlab.prover.contracts import of_product
from ringlab.targets.host import IS_X86
from ringlab.targets.library import Call

PROVED_TARGETS = "cortex-m4", "cortex-a72", "host"
WIDEST_VECTORS = ("-mavx2",) if IS_X86 else ()


def proof_of(files, ring, target, flags=(), workload=None, **options):
    """The proof of `polymul` in these files."""
    ring, plain = Ring(ring), TARGETS[target]
    library = type("Flagged", (plain,), {"flags": (*plain.flags, *flags)})(files)
    dtype = coefficient_type(ring)

    def run(inputs):
        a, b = (inputs[name].T.astype(dtype) for name in "ab")
        rows = {"c": 0 * a, "a": a, "b": b}
        buffers = {f"{name}{i}": row for name, x in rows.items() for i, row in enumerate(x)}
        calls = [Call("polymul", [f"{name}{i}" for name in "cab"]) for i in range(len(a))]
        after = library.run(calls, buffers)
        return np.array([after[f"c{i}"] for i in range(len(a))], np.int64).T

    contract = of_product(ring, workload or Workload(), 8 * dtype.itemsize, ring.n, ring.n)
    return prove(library.elf, contract, run, **options)
