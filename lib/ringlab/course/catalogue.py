"""Find an exercise by its name, and draw its numbers from a seed."""

import inspect
import pkgutil
from collections.abc import Callable
from importlib import import_module
from random import Random
from typing import SupportsIndex

from ringlab.arithmetic.modular import integer
from ringlab.course import exercises
from ringlab.course.checker import Exercise
from ringlab.errors import InputError
from ringlab.report import excerpt

_DRAWS = 100


def _chapters() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(exercises.__path__)]


def _makers(chapter: str) -> dict[str, Callable[[Random], Exercise]]:
    """The public functions of a chapter's module, by the names of their exercises."""
    module = import_module(f"{exercises.__name__}.{chapter}")
    return {
        f"{chapter}.{name}": function
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and not name.startswith("_")
    }


def exercise_names() -> list[str]:
    """The names of all exercises, in the form "chapter.name" that `exercise` takes."""
    return [name for chapter in _chapters() for name in _makers(chapter)]


def exercise(name: str, seed: SupportsIndex | str) -> Exercise:
    """The exercise "chapter.name", with numbers that follow from an integer or a text."""
    chapter = str(name).partition(".")[0]
    makers = _makers(chapter) if chapter in _chapters() else {}
    if name not in makers:
        known = ", ".join(makers or exercise_names())
        raise InputError(f"no exercise is named {excerpt(name)}. There are: {known}")
    if not isinstance(seed, str):
        seed = integer(seed, "the seed")
    random = Random(f"{name} {seed}")
    # With unlucky numbers a mistake gives the right answer, or looks like another mistake.
    for _ in range(_DRAWS):
        drawn = makers[name](random)
        if drawn.tells_mistakes_apart():
            return drawn
    raise InputError(f"{name} cannot tell its mistakes from each other or from its solution")
