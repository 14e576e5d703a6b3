"""The stages of a Neon kernel, on inputs that no operands can produce."""

import numpy as np

from ringlab.kernels import readback


def calls_of(assemble):
    """The call behind each stage, from a mock that has wrapped `glue.assemble`."""
    parts = "forward_a", "forward_b", "multiply", "inverse"
    return [use for part in parts for use in assemble.call_args.kwargs[part]]


def at_the_bounds(kernel, uses, patterns, stages=None):
    """Read back each stage on inputs whose entries all have the absolute value of their bound.

    A pattern p changes the sign after every 2^p entries, and a negative one draws random signs.
    """
    rng, bounds, rows = np.random.default_rng(1), {}, []
    blank = kernel._buffers(*np.zeros((2, kernel.ring.n), int))

    def filled(name, pattern):
        at = np.arange(len(bounds[name]))
        signs = rng.choice([-1, 1], len(at)) if pattern < 0 else 1 - 2 * (at >> pattern & 1)
        if name == "whole":
            # No product has a degree above 2n − 2.
            signs[2 * kernel.ring.n - 1 :] = 0
        return np.array([(signs * bounds[name],)], blank[name].dtype)

    for use, stage in zip(uses, stages or kernel._source.stages, strict=True):
        read = [name for name in use.buffers[1:] or use.buffers if name in bounds]
        if read:
            inputs = [blank | {name: filled(name, p) for name in read} for p in patterns]
            rows += readback.read_back(kernel._library, [stage], inputs, kernel.ring.n).rows
        bounds[use.buffers[0]] = use.routine.bound
    return rows
