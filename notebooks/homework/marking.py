"""Mark by each student's own numbers, with solvers that never enter the student's kernel."""

import re
import runpy
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade, is_locked

from ringlab.course import Exercise, WrongAnswer
from ringlab.course.homework import Personal, recorded

COURSE = Path(__file__).resolve().parent

type Resources = dict[str, Any]


def solved(assignment: str, student: str) -> dict[str, Exercise]:
    """The student's questions with their solutions, by the names of their test cells."""
    path = COURSE / "source" / assignment / "questions.py"
    if not path.exists():
        return {}
    questions = runpy.run_path(str(path))
    solvers = runpy.run_path(str(COURSE / "solutions" / f"{assignment}.py"))
    return {
        name.replace("_", "-"): solvers[name](question(student))
        for name, question in questions.items()
        if isinstance(question, Personal)
    }


def _error(message: str) -> NotebookNode:
    return new_output("error", ename=WrongAnswer.__name__, evalue=message, traceback=[message])


def _verdict(exercise: Exercise, outputs: list[NotebookNode]) -> NotebookNode:
    """The output that marks a test cell. nbgrader gives the points unless that is an error."""
    if errors := [output for output in outputs if output.output_type == "error"]:
        return errors[0]
    answers = [answer for answer in map(recorded, outputs) if answer is not None]
    if not answers:
        return _error("No answer was recorded.")
    try:
        # A cell that records many guesses is marked by its last.
        exercise.grade(answers[-1])
    except WrongAnswer as wrong:
        return _error(str(wrong))
    return new_output("stream", text=exercise.verdict(answers[-1]))


class OwnSeed(NbGraderPreprocessor):
    """Run the work with the ID under which it was handed in, whatever the notebook says."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: Resources, index: int
    ) -> tuple[NotebookNode, Resources]:
        student = resources["nbgrader"]["student"]
        if cell.cell_type != "code":
            return cell, resources
        typed = re.search(r"""^STUDENT *= *["']?([^"'#\n]*)""", cell.source, re.M)
        if is_locked(cell):
            # In every locked cell, so that no cell in between can change it.
            cell.source = f"STUDENT = {student!r}\n{cell.source}"
        elif typed and typed[1].strip() != student:
            self.log.warning("%s handed in work for STUDENT = %s", student, typed[1].strip())
        return cell, resources


class MarkRecords(NbGraderPreprocessor):
    """After the notebook has run, put a verdict in place of each answer that it recorded."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        exercises = solved(resources["nbgrader"]["assignment"], resources["nbgrader"]["student"])
        for cell in filter(is_grade, nb.cells):
            name = cell.metadata.nbgrader.grade_id
            if name in exercises:
                cell.outputs = [_verdict(exercises[name], cell.outputs)]
            elif any(recorded(output) is not None for output in cell.get("outputs", [])):
                # Left alone, the cell would give its points to any answer of the right form.
                raise LookupError(f"the cell {name} records an answer, but names no question")
        return nb, resources
