"""What the five papers publish, and how our own figures compare with it."""

from ringlab.papers.records import Conditions, Published, Reference, published, references
from ringlab.papers.tables import as_printed, side_by_side

__all__ = [
    "Conditions",
    "Published",
    "Reference",
    "as_printed",
    "published",
    "references",
    "side_by_side",
]
