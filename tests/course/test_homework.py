"""The assignment goes through the real nbgrader, and each submission gets its marks."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook

from ringlab import InputError
from ringlab.course import exercise
from ringlab.resources import NOTEBOOKS
from support import notebook_checks as checks

COURSE = NOTEBOOKS / "homework"
SOURCES = sorted(COURSE.glob("source/*/*.ipynb"))
FILE = Path("ntt", "ntt.ipynb")
POINTS = {
    "trinomial-fold": 2,
    "trinomial-fold-hidden": 2,
    "tree-node": 3,
    "barrett-range": 3,
    "last-constant": 3,
    "three-variables": 3,
    "two-primes": 2,
    "two-primes-hidden": 2,
}


def read(path):
    return nbformat.read(path, as_version=4)


def sources(notebook):
    return {cell.id: cell.source for cell in notebook.cells}


SOLUTIONS = {
    name: text
    for name, text in sources(read(COURSE / "source" / FILE)).items()
    if name.endswith("-answer")
}


def nbgrader(course, *arguments):
    """Run a command away from the user's own settings, and return its log."""
    homes = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    variables = {
        **os.environ,
        **{name: str(course.parent / name) for name in homes},
        "CONDA_PREFIX": sys.prefix,
        "PATH": f"{Path(sys.prefix, 'bin')}{os.pathsep}{os.environ['PATH']}",
    }
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd=course, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


def hand_in(course, student, changes):
    """The released notebook, with other sources for some cells. None deletes a cell."""
    notebook = read(course / "release" / FILE)
    assert changes.keys() <= sources(notebook).keys()
    for cell in notebook.cells:
        cell.source = changes.get(cell.id, cell.source)
    notebook.cells = [cell for cell in notebook.cells if cell.source is not None]
    path = course / "submitted" / student / FILE
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)


def typed(variable, name, student):
    return f"{variable} = {exercise(f'homework.{name}', student).solution}"


PARTLY_WRONG = SOLUTIONS | {
    # Another's ID, another's number, and that ID once more just before the test.
    "student": 'STUDENT = "right"',
    "tree-node-answer": typed("node", "tree_node", "right") + '\nSTUDENT = "right"',
    # Their own number counts all the same, and a deleted test comes back.
    "three-variables-answer": typed("exponent", "three_variables", "partly"),
    "barrett-range": None,
    # A wrong answer, with its test taken out.
    "last-constant-answer": "constant = Mod(2^32, ex.q).lift_centered()",
    "last-constant": "pass",
    # Right on the visible inputs only.
    "trinomial-fold-answer": SOLUTIONS["trinomial-fold-answer"].replace("n // 2", "min(n // 2, 2)"),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework") / "course"
    shutil.copytree(COURSE / "source", folder / "source")
    shutil.copy(COURSE / "nbgrader_config.py", folder)
    nbgrader(folder, "generate_assignment", "ntt")
    return folder


def marks(course, student):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "ringlab") as book:
        grades = book.find_submission_notebook("ntt", "ntt", student).grades
        return {grade.name: grade.auto_score for grade in grades}


def test_each_submission_gets_its_marks(course):
    hand_in(course, "right", SOLUTIONS | {"student": 'STUDENT = "right"'})
    hand_in(course, "partly", PARTLY_WRONG)
    hand_in(course, "untouched", {})
    log = nbgrader(course, "autograde", "ntt")

    assert marks(course, "right") == POINTS
    lost = "tree-node", "last-constant", "trinomial-fold-hidden"
    assert marks(course, "partly") == POINTS | dict.fromkeys(lost, 0)
    assert marks(course, "untouched") == dict.fromkeys(POINTS, 0)

    assert "partly handed in work for STUDENT = right" in log
    assert "untouched handed in work for STUDENT = None" in log
    assert "right handed in" not in log
    outputs = checks.outputs(read(course / "autograded" / "partly" / FILE))
    assert any("also leaves a factor 2" in output.get("evalue", "") for output in outputs)


def secrets_in(notebook):
    """The lines of the source's solutions and hidden tests that a notebook gives away."""
    secret, hidden = set(), False
    for line in "\n".join(sources(read(COURSE / "source" / FILE)).values()).splitlines():
        hidden = "### BEGIN" in line or (hidden and "### END" not in line)
        # A hidden test draws its exercise with the same line as a visible one.
        if hidden and line and "exercise(" not in line:
            secret.add(line)
    return secret & set("\n".join(sources(notebook).values()).splitlines())


def test_the_released_copy_holds_no_solution_and_no_hidden_test(course):
    released = read(course / "release" / FILE)
    assert secrets_in(released) == set()
    assert len(secrets_in(read(COURSE / "source" / FILE))) > 15
    assert checks.outputs(released) == []
    assert all("raise NotImplementedError()" in sources(released)[name] for name in SOLUTIONS)
    assert released.metadata.kernelspec.name == "sagemath"


def test_an_unfilled_id_shows_no_question():
    cells, names = sources(read(COURSE / "source" / FILE)), {}
    with pytest.raises(AssertionError, match="Put your student ID"):
        exec(f"{cells['student']}\n{cells['set-up']}", names)
    with pytest.raises(InputError, match="the seed"):
        exec(cells["tree-node-question"], names)


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_the_cells_pass_the_linter(path, tmp_path):
    notebook = read(path)
    assert list(checks.lint(notebook, tmp_path)) == []
    notebook.cells.append(new_code_cell("ex.grade(undefined)"))
    assert "F821" in next(checks.lint(notebook, tmp_path))
