"""The calls that built a strategy, which it keeps so that it can be written down."""

from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from typing import Any, Concatenate, NamedTuple

from ringlab.rings.polynomials import is_sage


class TrickCall(NamedTuple):
    """A trick and its arguments."""

    trick: str
    arguments: tuple[Any, ...]
    options: Mapping[str, Any]


class RecordedFunction:
    """A function among a trick's arguments, with the answers that it gave.

    The answers are what is written down, since a later call could give others.
    """

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function, self.answers = function, list[tuple[Any, Any]]()

    def __call__(self, argument: Any) -> Any:
        answer = self._function(argument)
        self.answers.append((argument, answer))
        return answer


TRICKS: set[str] = set()
"""The names of the methods that are recorded."""


def _snapshot(value: Any) -> Any:
    """The argument as it is now, whatever its owner does with it later."""
    listed = isinstance(value, list | tuple | range | Iterator) or getattr(value, "ndim", 0) > 0
    if listed or is_sage(value, "FreeModuleElement"):
        return list(value)
    # Sage's polynomials can be called too.
    return RecordedFunction(value) if callable(value) and not is_sage(value, "Element") else value


def recorded[S, **P](trick: Callable[Concatenate[S, P], S]) -> Callable[Concatenate[S, P], S]:
    """Make a method of `Strategy` note its call. The tricks that it calls are not noted too."""
    TRICKS.add(trick.__name__)

    @wraps(trick)
    def method(self: Any, /, *arguments: P.args, **options: P.kwargs) -> S:
        named = {name: _snapshot(value) for name, value in options.items()}
        call = TrickCall(trick.__name__, tuple(map(_snapshot, arguments)), named)
        after: Any = trick(self, *call.arguments, **call.options)
        after._calls = (*self._calls, call)
        result: S = after
        return result

    return method
