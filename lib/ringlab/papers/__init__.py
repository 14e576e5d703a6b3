"""What the five papers publish, and how our own figures compare with it."""

from ringlab.papers.comparison import Comparison
from ringlab.papers.records import Conditions, Published, Reference, published, references
from ringlab.papers.survey import compare
from ringlab.papers.tables import as_printed, side_by_side

__all__ = [
    "Comparison",
    "Conditions",
    "Published",
    "Reference",
    "as_printed",
    "compare",
    "published",
    "references",
    "side_by_side",
]
