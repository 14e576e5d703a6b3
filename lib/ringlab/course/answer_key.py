"""What a page with no Sage needs to check a typed answer as `Exercise.check` would."""

from typing import Any, TypedDict

from ringlab.course.checker import Exercise
from ringlab.course.forms import plain

Typed = str | list["Typed"]
"""An integer in decimal, since JavaScript's numbers lose digits, or a list of such answers."""

_MOST_CANDIDATES = 500
"""Of more candidates than this, a key holds only the right ones, so that the page stays small."""


class AnswerKey(TypedDict):
    """The answers to one exercise that the book knows. Its exercises.js reads this as JSON."""

    solution: Typed
    modulus: int | None
    mistakes: list[tuple[Typed, str]]
    """Typical wrong answers, each with its explanation."""
    judged: list[tuple[Typed, str | None]]
    """Other answers, each with its fault, or with None if it is right."""
    complete: bool
    """Whether every right answer is here."""


def _typed(value: Any) -> Typed:
    if isinstance(value, list):
        return list(map(_typed, value))
    if type(value) is not int:
        raise TypeError(f"{value!r} is no integer")
    return str(value)


def _judged(exercise: Exercise) -> list[tuple[Typed, str | None]]:
    if not (exercise.judge and exercise.candidates):
        return []
    judged = [(answer, exercise.judge(answer)) for answer in exercise.candidates()]
    if len(judged) > _MOST_CANDIDATES:
        judged = [(answer, fault) for answer, fault in judged if not fault]
    return [(_typed(answer), fault) for answer, fault in judged]


def answer_key(exercise: Exercise) -> AnswerKey | None:
    """The key to an exercise, or None if its answer is no integer and no nested list of them."""
    try:
        solution = _typed(plain(exercise.solution))
    except TypeError:
        return None
    return AnswerKey(
        solution=solution,
        modulus=exercise.modulus,
        mistakes=[(_typed(plain(wrong)), why) for why, wrong in exercise.mistakes.items()],
        judged=_judged(exercise),
        complete=not exercise.judge or bool(exercise.candidates and exercise.modulus),
    )
