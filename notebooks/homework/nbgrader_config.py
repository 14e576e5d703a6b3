"""nbgrader's settings for this course. Run nbgrader in this folder; see docs/homework.md."""

import sys
from pathlib import Path

from nbgrader.converters import Autograde
from nbgrader.preprocessors import Execute, OverwriteCells

sys.path.insert(0, str(Path(__file__).resolve().parent))
from marking import MarkRecords, OwnSeed
from submissions import CheckNames, RestoreCells

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "ringlab"
c.Autograde.exporter_class = CheckNames
c.Autograde.sanitize_preprocessors = [
    RestoreCells if step is OverwriteCells else step
    for step in Autograde.sanitize_preprocessors.default()
]
c.Autograde.autograde_preprocessors = [
    OwnSeed,
    Execute,
    MarkRecords,
    *(step for step in Autograde.autograde_preprocessors.default() if step is not Execute),
]
c.OverwriteCells.add_missing_cells = True
# nbgrader has no stub for the language of Sage's kernel.
c.ClearSolutions.code_stub = {"sage": "# YOUR CODE HERE\nraise NotImplementedError()"}
# Seconds. Sage is slow to start on a busy machine.
c.Execute.startup_timeout = 300
c.Execute.timeout = 120
