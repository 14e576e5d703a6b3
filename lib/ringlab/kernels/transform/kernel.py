"""A kernel whose operand arrives transformed: the functions of a lazy transform, joined in C."""

from ringlab.errors import NotApplicable
from ringlab.kernels import catalogue
from ringlab.kernels.header import HATS
from ringlab.kernels.source import Source, layout
from ringlab.kernels.transform.definition import BIT_REVERSED, Definition
from ringlab.kernels.transform.sources import TransformSources
from ringlab.kernels.transform.tuning import Interface
from ringlab.rings.ring import Ring
from ringlab.strategies.schedule import Schedule
from ringlab.strategies.strategy import Strategy
from ringlab.targets.cache import native

NAME = "transform"
"""The name of the kernel whose chain is the ring's own transform."""


def own_chain(ring: Ring) -> str:
    """The layers of `Transform(ring)`."""
    return Definition.of(ring, None, None, BIT_REVERSED, 1, False).strategy.chain


def source(strategy: Strategy, target: str) -> Source:
    if strategy.scheduled != Schedule():
        raise NotApplicable("a kernel whose operand arrives transformed takes no schedule")
    d, workload = Definition.of_strategy(strategy), strategy.workload
    own = TransformSources(d, Interface(True, False, workload.columns), target)
    values = layout([(f"int{d.value_bits}", d.ring.n)])
    found = Source(
        own.files | native("portable/transformed.c"),
        dict.fromkeys(HATS, values),
        stages=[],
        stack=(2 * workload.columns + 3) * values.itemsize,
        tuned=own.has_tuned_layers,
        why_portable=None if own.has_tuned_layers else "the compiler has no code for these layers",
    )
    polynomials = workload.rows + (workload.rows + 1) * workload.columns
    return catalogue.fitted(found.declared(strategy), d.ring, target, polynomials)
