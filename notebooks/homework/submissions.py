"""Tell the teacher what is amiss with the files that came back, and nothing else."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import NbGraderException
from nbgrader.preprocessors import OverwriteCells


def _visible_files(path: Path) -> set[Path]:
    """The file itself, or those below the folder. Editors and archivers leave hidden ones."""
    if path.name.startswith("."):
        return set()
    if not path.is_dir():
        return {path}
    return {file for below in path.iterdir() for file in _visible_files(below)}


def misnamed(source: Path, submitted: Path, assignment: str, student: str) -> Iterator[str]:
    """A complaint for each student whose work nbgrader would pass over.

    `assignment` and `student` may be patterns, such as "*". A notebook under another name is
    reported even beside one with the right name, since only the teacher can tell which was meant.
    """
    notebooks = {path.relative_to(source) for path in source.glob("*/*.ipynb")}
    wanted = {path.relative_to(source) for path in source.glob(f"{assignment}/*.ipynb")}
    others = {path.parts[0] for path in notebooks - wanted}
    for folder in sorted(submitted.glob(student)):
        files = {
            file
            for file in _visible_files(folder)
            if not any(file.is_relative_to(folder / other) for other in others)
        }
        right = {folder / name for name in wanted}
        strays = {file for file in files - right if ".ipynb" in file.name.lower()}
        if not files & right:
            strays = strays or files
        if strays:
            found = ", ".join(f"“{file.relative_to(submitted)}”" for file in sorted(strays))
            owner = folder.name if folder.is_dir() else "ID"
            names = " and ".join(f"“{Path(owner, name)}”" for name in sorted(wanted))
            yield f"{submitted.name}/ has {found}, but only {names} would be marked."


class CheckNames(NotebookExporter):
    """Stop before anything is marked, if some work is under a wrong name.

    nbgrader makes its exporter once, before the first submission. Its hooks would not do, since
    it never calls them for a folder in which it finds no notebook.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        course = self.parent.coursedir
        source = Path(course.root, course.source_directory)
        submitted = Path(course.root, course.submitted_directory)
        complaints = list(misnamed(source, submitted, course.assignment_id, course.student_id))
        if complaints:
            advice = "Nothing was marked. Rename or remove those files, and run this again."
            for message in *complaints, advice:
                self.log.error(message)
            raise NbGraderException(advice)


class RestoreCells(OverwriteCells):
    """Report a test as changed only if it differs from the released one.

    nbgrader compares it with the source, from which a cell with hidden tests always differs.
    """

    def preprocess_cell(self, cell: NotebookNode, *arguments: Any) -> Any:
        self._released = cell.metadata.get("nbgrader", {}).get("checksum")
        return super().preprocess_cell(cell, *arguments)

    def report_change(self, name: str, attr: str, old: Any, new: Any) -> None:
        if (attr, new) != ("checksum", self._released):
            super().report_change(name, attr, old, new)
