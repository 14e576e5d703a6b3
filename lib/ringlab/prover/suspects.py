"""Where a proof went wrong: the quotients that the result still depends on.

A correct reduction multiplies its quotient by the modulus, so the result does not depend on it. A
word that may overflow leaves a quotient whose weight in the result is no such multiple.
"""

from random import Random

from ringlab.prover.core.algebra import Hints
from ringlab.prover.core.execution import SymbolicExecution
from ringlab.prover.core.polynomials import Exact
from ringlab.prover.hints import moduli
from ringlab.symbolic.circuit import Kind, Node
from ringlab.symbolic.values import Form

_SCALE = 2**32
"""Modulo a power of two, weights are kept times this, so that an exact division can halve them."""


def suspects(execution: SymbolicExecution, hints: Hints) -> list[Node]:
    """The nodes on which the result depends although it should not, with the oldest first.

    They are quotients, bitwise operations and words that were never set, whose weight is nonzero
    modulo q and modulo each auxiliary modulus.
    """
    nodes, contract = execution.process.circuit.nodes, execution.contract
    inputs = {x.node for one in execution.operands.values() for x in one if isinstance(x, Form)}
    found = [node for node in nodes if not node.terms and node.kind is not Kind.PRODUCT]
    found = [node for node in found if node not in inputs and node.index not in hints.exact]
    sure = [contract.q, *(hints.lift.moduli if hints.lift else ())]
    guessed = [] if hints.lift else [m for m in moduli(nodes, max(1, contract.n // 4)) if m % 2]
    for modulus in dict.fromkeys(sure + guessed):
        weights = _weights(execution, modulus, hints.exact)
        counting = [node for node in found if weights[node.index]]
        # A guess that would leave no suspect is only a constant that multiplies the overflow.
        if counting or modulus in sure:
            found = counting
    return found


def _weights(execution: SymbolicExecution, modulus: int, exact: Exact) -> list[int]:
    """The derivative of a random combination of the outputs by each node, at a random point."""
    nodes, random = execution.process.circuit.nodes, Random(0)
    scale = 1 if modulus % 2 else _SCALE
    m, values = modulus * scale**2, list[int]()
    for node in nodes:
        if node.terms:
            values.append(sum(c * values[inner.index] for inner, c in node.terms) % m)
        elif node.kind is Kind.PRODUCT:
            values.append(values[node.operands[0].index] * values[node.operands[1].index] % m)
        else:
            values.append(random.randrange(m))
    weights = [0] * len(nodes)
    # Modulo a power of two, an output's random factor must be odd, or it could hide a weight.
    spacing = 1 if modulus % 2 else 2
    for x in execution.outputs:
        if isinstance(x, Form):
            weights[x.node.index] += x.factor * scale * random.randrange(1, m, spacing)
    for node in reversed(nodes):
        if not (weight := weights[node.index] % m):
            continue
        for inner, c in node.terms:
            weights[inner.index] += weight * c
        if node.kind is Kind.PRODUCT:
            x, y = node.operands
            weights[x.index] += weight * values[y.index]
            weights[y.index] += weight * values[x.index]
        elif node.ratio and node.index in exact:
            inner, factor, _, shift = node.ratio
            part = weight >> shift if scale > 1 else weight * pow(2, -shift, m)
            weights[inner.index] += part * factor
    return [weight % (modulus * scale) for weight in weights]
