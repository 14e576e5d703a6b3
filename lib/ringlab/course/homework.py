"""A question of marked homework. It holds no solution, so it cannot tell right from wrong.

The student's notebook only records answers. The teacher's course folder marks those records.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from IPython.display import publish_display_data

from ringlab.course.answers import brief
from ringlab.course.forms import arguments_for, plain, shaped
from ringlab.errors import InputError

RECORD = "application/vnd.ringlab.answer+json"
"""The type of the cell output that holds an answer."""


def _each(change: Callable[[Any], Any], value: Any) -> Any:
    """Nested lists, with every entry changed."""
    return [_each(change, entry) for entry in value] if isinstance(value, list) else change(value)


def _zero_for_number(value: Any) -> int | None:
    return 0 if isinstance(value, int | Fraction) else None


def _number(text: str) -> int | Fraction:
    return Fraction(text) if "/" in text else int(text)


def recorded(output: Mapping[str, Any]) -> Any:
    """The answer that `Question.record` left in a cell's output, or None."""
    record = output.get("data", {}).get(RECORD)
    return _each(_number, record["answer"]) if record else None


@dataclass(frozen=True, repr=False)
class Question:
    """A question whose answer is a number or a list, or a function that is run on `cases`."""

    prompt: str
    """Markdown, with the student's own numbers in it."""
    given: Mapping[str, Any]
    """The prompt's numbers. A notebook reads them as attributes: `ex.q`."""
    form: str = "an integer"
    """What an answer must be, in words."""
    blank: Any = 0
    """An answer of that form, with 0 for every number. For a function, one for each case."""
    cases: Sequence[Sequence[Any]] = ()
    """The arguments of each call."""

    def __getattr__(self, name: str) -> Any:
        given = self.__dict__.get("given", {})
        if name not in given:
            raise AttributeError(f"this question gives {', '.join(given)}, not {name}")
        return plain(given[name])

    def record(self, answer: Any) -> None:
        """Leave the answer in the cell's output for marking. Only its form is checked."""
        if callable(answer) and self.cases:
            answer = [answer(*arguments_for(answer, case)) for case in self.cases]
        answer = shaped(plain(answer), self.blank, None)
        if _each(_zero_for_number, answer) != self.blank:
            raise InputError(f"the answer must be {self.form}, and yours gives {brief(answer)}")
        what = f"the results for {len(self.cases)} inputs" if self.cases else brief(answer)
        note = f"Recorded {what}. The form is right; the rest is marked after you hand in."
        # As text, since JSON has no fractions and a browser rounds large integers.
        publish_display_data({"text/plain": note, RECORD: {"answer": _each(str, answer)}})

    def __repr__(self) -> str:
        return self.prompt

    def _repr_markdown_(self) -> str:
        return self.prompt


@dataclass(frozen=True)
class Personal:
    """A decorator that seeds a question by a student's ID.

        @Personal
        def square(random: Random) -> Question:
            a = random.randrange(100)
            return Question(f"Square {a}.", given={"a": a})

        square("s1234567").record(answer)

    The function's name is part of the seed, so renaming it changes every student's numbers.
    """

    draw: Callable[[Random], Question]

    def __call__(self, student: object) -> Question:
        if student is None:
            raise InputError("your numbers follow from your ID; set STUDENT, and run that cell")
        return self.draw(Random(f"{self.draw.__name__} {student}"))
