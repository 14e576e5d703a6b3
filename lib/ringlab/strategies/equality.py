"""Whether two strategies are the same, however they were spelt."""

from collections.abc import Iterator

from ringlab.operators.maps import Operator
from ringlab.operators.passes import Pass
from ringlab.strategies.strategy import Strategy
from ringlab.transforms.step import Step


def _operators(strategy: Strategy) -> Iterator[tuple[Operator, int]]:
    for step in strategy.steps:
        if isinstance(step, Step):
            yield from ((one, step.modulus) for one in (*step.a, *step.b, *step.inverse))


def _same_map(first: Operator, second: Operator, modulus: int) -> bool:
    """Whether two operators are equal. Long divisions are, as the rings have been compared."""
    if not (isinstance(first, Pass) and isinstance(second, Pass)):
        return type(first) is type(second)
    x, y = first.matrix(modulus), second.matrix(modulus)
    return x.shape == y.shape and not ((x - y).data % modulus).any()


def same(first: Strategy, second: Strategy) -> bool:
    """Whether their rings, operands and schedules agree, and their matrices in every pass."""
    if first.ring != second.ring or repr(first) != repr(second):
        return False
    ours, theirs = list(_operators(first)), list(_operators(second))
    return len(ours) == len(theirs) and all(
        _same_map(x, y, modulus) for (x, modulus), (y, _) in zip(ours, theirs, strict=True)
    )
