"""One notebook as Typst's markup, with its solutions set aside for the back of the book."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from pathlib import Path

from markdown_it.tree import SyntaxTreeNode
from nbformat import NotebookNode

import prose
from book import numbering
from book.cells import widget_name
from book.outputs import is_picture
from pdf import index, outputs, typst
from pdf.markup import Markup, listing
from pdf.typst import PdfError
from ringlab.notebook.capture import Output

# On paper, an exercise needs neither the call that fetches it nor an empty place for the answer.
_ONLY_FOR_SAGE = re.compile(r"(\w+) = exercise\(.*\)\n\1|answer = None\s+\w+\.check\(answer\)")
_NOT_ANSWERED = "○"


class Chapter:
    """`title`, `body` and each of `solutions` are markup. The pictures are saved in `folder`."""

    def __init__(
        self, name: str, markup: Markup, answers: Mapping[str, list[Output]], folder: Path
    ) -> None:
        self.name, self.title, self.body = name, "", ""
        self.solutions: list[str] = []
        self._markup, self._answers, self._folder = markup, answers, folder
        self._question = ""

    def read(self, notebook: NotebookNode) -> None:
        sources, figures = numbering.with_equations(notebook), numbering.figures(notebook)
        pieces: list[str] = []
        for i, cell in enumerate(notebook.cells):
            is_code = cell.cell_type == "code"
            try:
                pieces += self._code(cell, figures[i]) if is_code else self._prose(sources[i])
            except PdfError as error:
                raise PdfError(f"{self.name}, cell {i + 1}: {error}") from None
        self.body = "\n\n".join(pieces)

    def _code(self, cell: NotebookNode, figures: list[str]) -> Iterator[str]:
        if not _ONLY_FOR_SAGE.fullmatch(cell.source.strip()):
            yield listing(cell.source, "python")
        numbers = iter(figures)
        for output in cell.outputs:
            if not output.get("text", "").startswith(_NOT_ANSWERED):
                number = f"Figure {next(numbers)}" if is_picture(output) else ""
                yield outputs.printed(output, self._markup, self._folder, number)
        if widget_name(cell):
            yield "#aside[The default setting. Controls move in the notebook and the HTML book.]"

    def _prose(self, source: str) -> Iterator[str]:
        blocks = iter(prose.blocks(source))
        for block in blocks:
            label = prose.label(block)
            if block.tag == "h1":
                self.title = self._markup.inside(block)
            elif prose.opens_solution(block):
                yield self._set_aside(blocks)
            elif label.startswith(("Theorem", "Lemma")):
                statement = prose.statement(block)
                yield f"#theorem[{index.mark(label)}{self._joined(statement)}]"
                for _ in statement[1:]:
                    next(blocks)
            elif label.startswith("Algorithm"):
                yield f"#framed[{index.mark(label)}{self._joined(block.children)}]"
            else:
                if label.startswith("Problem"):
                    self._question = typst.text(label)
                elif block.type == "heading":
                    self._question = re.sub(r"^(?=\d)", "Exercise ", self._markup.inside(block))
                yield self._markup.node(block)

    def _joined(self, blocks: Iterable[SyntaxTreeNode]) -> str:
        return "\n\n".join(map(self._markup.node, blocks))

    def _set_aside(self, blocks: Iterator[SyntaxTreeNode]) -> str:
        """Take a solution from `blocks`, and give the pointer that stands in its place."""
        inside = list(takewhile(lambda block: not prose.closes_solution(block), blocks))
        code = "\n".join(block.content for block in inside if block.type == "fence")
        body = self._joined(inside)
        for output in self._answers.get(code, []):
            body += "\n\n" + outputs.printed(output, self._markup, self._folder)
        key = typst.string(f"{self.name} {len(self.solutions)}")
        self.solutions.append(f"#solution({key})[{self._question}][{body}]")
        return f"#question({key})[{self._question}]"
