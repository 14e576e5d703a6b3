"""What a reader must know of a row before comparing it with its neighbours."""

from collections.abc import Iterable, Sequence
from functools import cache

from ringlab.compiler.lowering.walk import is_layer
from ringlab.kernels import catalogue
from ringlab.papers.caveats import distinct
from ringlab.papers.costs import YOURS, Cost
from ringlab.rings.ring import Ring
from ringlab.strategies.strategy import Strategy

STAGES = "forward", "multiply", "inverse"


def reported_as(costs: Iterable[Cost]) -> str:
    """What a legend calls the user's rows."""
    return "; ".join(distinct(cost.shown_basis for cost in costs if cost.basis == YOURS)) or YOURS


@cache
def _layers_of(kernel: str, ring: str, small: bool) -> int | None:
    """Count a named kernel's layers. Give None if it lifts, embeds or is no transform."""
    named = next((one for one in catalogue.serving(Ring(ring)) if one.name == kernel), None)
    strategy = named and named.chain(Strategy(ring, small or named.small))
    if not strategy or [leaf.b_size for leaf in strategy.leaves] != [strategy.ring.n]:
        return None
    if strategy.leaves[0].modulus != strategy.ring.q:
        return None
    return sum(map(is_layer, strategy.steps)) or None


def layers(cost: Cost) -> int | None:
    """How many layers the transform has that this cost is a stage of, if that is known."""
    return _layers_of(cost.kernel, cost.subject, cost.small) if cost.kernel else cost.layers


def of_operands(cost: Cost) -> str:
    """A sentence on the operands that it takes. It is empty if any operands will do."""
    if cost.workload is None:
        return "Which operands it takes is not recorded."
    described = cost.workload.description.removeprefix(", ")
    if not described:
        return ""
    return f"It is {described}." if cost.workload.is_matrix else f"It is a product {described}."


def _of_stage(cost: Cost) -> str:
    if count := layers(cost):
        return f"Its transform has {count} {'layer' if count == 1 else 'layers'}."
    if cost.kernel:
        return "It is a stage of a product that takes no plain transform in this ring."
    return "How many layers its transform has is not recorded."


def remark(cost: Cost, others: Sequence[Cost]) -> str:
    """A sentence on how this cost may differ from the others for the same operation, if it may."""
    kin = [one for one in others if (one.subject, one.operation) == (cost.subject, cost.operation)]
    if cost.operation in STAGES:
        counts = set(map(layers, kin))
        return _of_stage(cost) if len(kin) > 1 and (len(counts) > 1 or None in counts) else ""
    if cost.operation == "matvec":
        return of_operands(cost)
    # The labels of our own rows say it, and a key in product form has a warning.
    if cost.operation != "polymul" or cost.ours or not cost.general:
        return ""
    is_open = cost.workload is None and (cost.basis == YOURS or any(one.small for one in kin))
    differs = cost.workload is not None and any(one.workload != cost.workload for one in kin)
    return of_operands(cost) if len(kin) > 1 and (is_open or differs) else ""
