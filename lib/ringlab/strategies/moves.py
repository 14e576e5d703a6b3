"""The calls that built a strategy, which it keeps so that it can be written down."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, Concatenate, NamedTuple


class Move(NamedTuple):
    """A trick, the strategy that it was applied to, and its arguments."""

    trick: str
    before: Any
    arguments: tuple[Any, ...]
    options: Mapping[str, Any]


TRICKS: set[str] = set()
"""The names of the methods that are recorded."""


def recorded[S, **P](trick: Callable[Concatenate[S, P], S]) -> Callable[Concatenate[S, P], S]:
    """The tricks that this one calls are not recorded as well."""
    TRICKS.add(trick.__name__)

    @wraps(trick)
    def method(self: Any, /, *arguments: P.args, **options: P.kwargs) -> S:
        after: Any = trick(self, *arguments, **options)
        after.moves = (*self.moves, Move(trick.__name__, self, arguments, options))
        result: S = after
        return result

    return method
