"""Record what the book needs of a chapter: its widgets' states, answer keys and solutions.

The book runs `record` in the notebook's kernel after the last cell, and reads its output as JSON.
"""

import json
import os
from functools import partial
from typing import Any
from unittest.mock import patch

from IPython.display import publish_display_data

from ringlab.course.answer_key import answer_key
from ringlab.course.answers import brief
from ringlab.course.checker import RIGHT, Exercise, WrongAnswer
from ringlab.course.forms import plain
from ringlab.errors import MissingTool
from ringlab.notebook import states
from ringlab.notebook.capture import outputs_of
from ringlab.notebook.shell import notebook_shell


def _answer(exercise: Exercise, answer: Any) -> str:
    """The answer in words. A function is shown by its result on the first case."""
    result = exercise.results(answer)[0]
    if isinstance(result, MissingTool):
        raise result
    if not exercise.cases:
        return f"The answer: {brief(result, 400)}"
    arguments = ", ".join(brief(plain(argument)) for argument in exercise.cases[0])
    return f"For the input ({arguments}), it returns {brief(result)}."


def _solve(code: str) -> None:
    """Run a folded solution, with each check showing the answer that it is given."""

    def check(exercise: Exercise, answer: Any) -> None:
        print(_answer(exercise, answer))
        verdict = exercise.verdict(answer)
        if not verdict.startswith(RIGHT):
            raise WrongAnswer(verdict)
        print(verdict)

    shell = notebook_shell()
    with patch.object(Exercise, "check", check):
        exec(shell.transform_cell(code), shell.user_ns)


def record(widgets: list[str], exercises: list[str], solutions: list[str]) -> None:
    """Record the widgets and the exercises of these names, and run each solution's code."""
    # A saved figure is the one that the chapter shows, and not a widget's last state.
    os.environ.pop("RINGLAB_FIGURES", None)
    names = notebook_shell().user_ns
    recording = {
        "widgets": {name: states.record(names[name].widget) for name in widgets},
        "keys": {name: answer_key(names[name]) for name in exercises},
        "solutions": {code: outputs_of(partial(_solve, code)) for code in solutions},
    }
    publish_display_data({"text/plain": json.dumps(recording, default=int)})
