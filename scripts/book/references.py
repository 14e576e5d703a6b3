"""The book's page of references, made from data/published/references.csv."""

import re

from ringlab.papers import Reference, references

_HEAD = """\
# References

ringlab follows five papers. The methods and the published figures are their authors'; please cite
the paper when you use either. The code here was written afresh, and the tables are
model-transcribed. Each chapter's Sources name the sections that it draws on, and any other work.

To cite ringlab itself, use [`CITATION.cff`](CITATION.cff).
"""


def _entry(paper: Reference) -> str:
    address = f" <{paper.url}>" if paper.url else ""
    return (
        f"## {paper.key}\n\n"
        f"{paper.authors}. *{paper.title}*. {paper.venue}, {paper.year}.{address}\n\n"
        f"<small>Source of the venue: {paper.venue_source}.</small>\n"
    )


def page() -> str:
    return "\n".join([_HEAD, *map(_entry, references().values())])


def linked(text: str) -> str:
    """A page whose list items that open with a paper's key in bold lead to its reference."""
    return re.sub(
        rf"(?<=- \*\*)({'|'.join(references())})(?=[.,:]?\*\*)",
        lambda key: f"[{key[0]}](../references.md#{key[0].lower()})",
        text,
    )
