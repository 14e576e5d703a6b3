"""nbgrader's settings for this course. Run nbgrader in this folder; see docs/homework.md."""

import re

from nbgrader.converters import Autograde
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_locked

c = get_config()  # noqa: F821


class OwnSeed(NbGraderPreprocessor):
    """Mark by the ID under which the work was handed in, whatever the notebook says."""

    def preprocess_cell(self, cell, resources, index):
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


c.CourseDirectory.course_id = "ringlab"
c.Autograde.autograde_preprocessors = [OwnSeed, *Autograde.autograde_preprocessors.default()]
c.OverwriteCells.add_missing_cells = True
# nbgrader has no stub for the language of Sage's kernel.
c.ClearSolutions.code_stub = {"sage": "# YOUR CODE HERE\nraise NotImplementedError()"}
# Seconds. Sage is slow to start on a busy machine.
c.Execute.startup_timeout = 300
c.Execute.timeout = 120
