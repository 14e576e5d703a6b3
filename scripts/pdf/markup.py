"""Markdown as Typst's markup."""

import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath

from markdown_it.tree import SyntaxTreeNode

import prose
from book.references import entries
from pdf import formulas, index, typst
from pdf.typst import PdfError


@dataclass(frozen=True)
class Markup:
    pages: Collection[str]
    """The names of the notebooks and of the manual's pages that the PDF holds."""
    folder: str = "notebooks"
    """Where relative links start."""

    def of(self, text: str) -> str:
        return "\n\n".join(map(self.node, prose.blocks(text)))

    def inside(self, node: SyntaxTreeNode, separator: str = "") -> str:
        return separator.join(map(self.node, node.children))

    def node(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text":
                return index.marks_and_text(node.content)
            case "softbreak":
                return " "
            case "hardbreak":
                return "#linebreak()"
            case "inline" | "paragraph":
                return self.inside(node)
            case "em":
                return f"#emph[{self.inside(node)}]"
            case "strong":
                return self._strong(node)
            case "link":
                return self._link(str(node.attrs["href"]), self.inside(node))
            case "code_inline":
                return f"#raw({typst.string(node.content)})"
            case "fence" | "code_block":
                return listing(node.content, node.info)
            case "math_inline":
                return formulas.marked(node.content)
            case "math_block" | "math_inline_double":
                return displayed(node.content)
            case "heading":
                # Level 1 is for the parts.
                return f"#heading(level: {int(node.tag[1]) + 1})[{self.inside(node)}]"
            case "blockquote":
                return f"#framed[{self.inside(node, '\n\n')}]"
            case "bullet_list":
                return f"#list({self._items(node)})"
            case "ordered_list":
                return f"#enum(start: {node.attrs.get('start', 1)}, {self._items(node)})"
            case "table":
                rows = [row.children for group in node.children for row in group.children]
                styles = [str(cell.attrs.get("style", "")) for cell in rows[0]]
                return typst.table([[self.inside(cell) for cell in row] for row in rows], styles)
        raise PdfError(f"no rule prints Markdown's {node.type}: {node.content[:60]!r}")

    def _items(self, node: SyntaxTreeNode) -> str:
        return ", ".join(f"[{self.inside(item, '\n\n')}]" for item in node.children)

    def _strong(self, node: SyntaxTreeNode) -> str:
        """A work's key in bold leads to its entry in the bibliography."""
        bold = f"#strong[{self.inside(node)}]"
        key = "".join(part.content for part in node.children if part.type == "text").rstrip(".,:")
        return f"#link(label({typst.string(key)}))[{bold}]" if key in entries() else bold

    def _link(self, target: str, words: str) -> str:
        """A file that the PDF does not hold is named in a footnote."""
        if "://" in target:
            return f"#link({typst.string(target)})[{words}]"
        file = target.partition("#")[0]
        if not file:
            return words
        name = PurePosixPath(file).stem
        if name == "notation" and name in self.pages:
            # Its link has no number of a chapter, by which a reader of paper could find it.
            page = 'context page-of(label("notation"))'
            return f'#link(label("notation"))[{words}] (page~#{{{page}}})'
        if name in self.pages:
            return f"#link(label({typst.string(name)}))[{words}]"
        path = posixpath.normpath(f"{self.folder}/{file}")
        return f"{words}#footnote[In ringlab: #raw({typst.string(path)})]"


def displayed(tex: str) -> str:
    r"""A formula on a line of its own, with the number of its \tag."""
    formula, *number = re.split(r"\\tag\{(.*?)\}", tex)
    return f"#displayed({typst.string(''.join(number[:1]))})[{formulas.marked(formula, True)}]"


def listing(code: str, language: str) -> str:
    return f"#listing({typst.string(code.rstrip())}, {typst.string(language or 'txt')})"
