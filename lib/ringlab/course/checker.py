"""An exercise, and the verdict on an answer to it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ringlab.course.answers import brief, difference
from ringlab.course.forms import arguments_for, plain, shaped

RIGHT = "✓ Correct"
WRONG = "✗ Not yet"
UNANSWERED = "○ Not answered"


class WrongAnswer(AssertionError):
    """What `grade` raises. The message is the verdict."""


@dataclass(frozen=True, repr=False)
class Exercise:
    """A question with its solution and its typical mistakes, which gives a verdict on an answer.

        ex = Exercise("Invert 3 modulo 7.", 5, {"That is the negative.": -3}, modulus=7)
        ex.check(12)   # ✓ Correct.
        ex.check(4)    # ✗ Not yet: the result should not be 4 modulo 7.
                       # That is the negative.

    The answer is a value, or a function that is tried on `cases`. A value may have any form that
    equals the solution: a residue, a symbolic expression, a vector, or a matrix of one row or
    column, of Sage's or NumPy's. A polynomial counts as its coefficients, lowest degree first.
    None, or a function that returns nothing, counts as not answered.
    """

    prompt: str
    """Markdown, with the student's own numbers in it."""
    solution: Any
    """A right answer: a value, or a function."""
    mistakes: Mapping[str, Any]
    """Typical wrong values or functions, each under its explanation."""
    given: Mapping[str, Any] = field(default_factory=dict)
    """The prompt's numbers. A notebook reads them as attributes: `ex.q`."""
    cases: Sequence[Sequence[Any]] = ()
    """The arguments of each call. Put the simplest first, since the first failure is shown."""
    modulus: int | None = None
    """If set, any congruent number will do, and a fraction stands for its residue."""
    judge: Callable[..., str | None] | None = None
    """Where many answers are right: `judge(result, *arguments)` says what is wrong, or None."""
    candidates: Callable[[], Iterable[Any]] | None = None
    """Lists answers to be judged in advance, since a page of the book cannot run `judge`.

    With a modulus, they must include every right answer. Without one, the book gives no verdict on
    an answer that is not listed.
    """

    def __post_init__(self) -> None:
        if callable(self.solution) != bool(self.cases):
            raise ValueError("an exercise has cases if, and only if, its solution is a function")

    def __getattr__(self, name: str) -> Any:
        given = self.__dict__.get("given", {})
        if name not in given:
            raise AttributeError(f"this exercise gives {', '.join(given) or 'nothing'}, not {name}")
        return plain(given[name])

    def check(self, answer: Any) -> None:
        """Print the verdict. An exception in the answer is reported there, and not raised."""
        print(self.verdict(answer))

    def grade(self, answer: Any) -> None:
        """Raise `WrongAnswer` unless the answer is right, as a test of marked homework must."""
        verdict = self.verdict(answer)
        if not verdict.startswith(RIGHT):
            raise WrongAnswer(verdict)

    def verdict(self, answer: Any) -> str:
        """Whether the answer is right, and if it is not, why."""
        if answer is None or answer is ...:
            return f"{UNANSWERED}: put your answer in place of {answer}."
        if self.cases and not callable(answer):
            return f"{WRONG}: pass the function itself, with no brackets after its name."
        results = self.results(answer)
        if all(r is None or r is ... or isinstance(r, NotImplementedError) for r in results):
            return f"{UNANSWERED}: your function returns nothing so far."
        fault = self._first_fault(results)
        if fault is None:
            return f"{RIGHT} on all {len(self.cases)} inputs." if self.cases else f"{RIGHT}."
        for explanation, mistake in self.mistakes.items():
            if not difference(results, self.results(mistake), self.modulus, tell=False):
                return f"{WRONG}: {fault}.\n{explanation}"
        return f"{WRONG}: {fault}."

    def tells_mistakes_apart(self) -> bool:
        """Whether, with these numbers, each typical mistake gets its own explanation."""
        return all(self.verdict(wrong).endswith(why) for why, wrong in self.mistakes.items())

    def results(self, answer: Any) -> list[Any]:
        """The answer's result in each case, or the exception that took its place."""
        results = []
        for case in self.cases or [()]:
            try:
                result = answer(*arguments_for(answer, case)) if self.cases else answer
                results.append(plain(result))
            except Exception as error:
                results.append(error)
        return results

    def _first_fault(self, results: list[Any]) -> str | None:
        expected = self.results(self.solution)
        for case, got, wanted in zip(self.cases or [()], results, expected, strict=True):
            if isinstance(wanted, Exception):
                raise wanted
            if fault := self._fault(case, got, wanted):
                arguments = ", ".join(brief(plain(argument)) for argument in case)
                return f"for the input ({arguments}), {fault}" if self.cases else fault
        return None

    def _fault(self, case: Sequence[Any], got: Any, wanted: Any) -> str | None:
        if isinstance(got, Exception):
            return f"your code raised {type(got).__name__}: {got}"
        got = shaped(got, wanted, self.modulus)
        # To name the wanted value of a function helps; to name the answer itself would spoil it.
        fault = difference(got, wanted, self.modulus, tell=bool(self.cases))
        if fault and self.judge and isinstance(got, type(wanted)):
            try:
                return self.judge(got, *case)
            except (ArithmeticError, LookupError, TypeError, ValueError):
                return fault
        return fault

    def __repr__(self) -> str:
        return self.prompt

    def _repr_markdown_(self) -> str:
        return self.prompt
