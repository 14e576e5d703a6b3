"""The HTML of the library's tables, and of the bibliography, as Typst's markup."""

import re

from bs4 import BeautifulSoup
from bs4.element import PageElement, Tag

from pdf import formulas, typst
from pdf.typst import PdfError

_FORMS = {
    "b": "#strong[{}]",
    "br": "#linebreak()",
    "div": "{}\n\n",
    "em": "#emph[{}]",
    "p": "{}\n\n",
    "small": "#conditions[{}]",
    "span": "{}",
    "sub": "#sub[{}]",
    "sup": "#super[{}]",
}


def _with_code(text: str) -> str:
    """Plain text, in which the library's messages put code between backticks."""
    pieces = enumerate(re.split("`([^`]+)`", text))
    return "".join(f"#raw({typst.string(p)});" if i % 2 else typst.text(p) for i, p in pieces)


def markup(html: str, dollars: bool = False) -> str:
    """With `dollars`, what stands between two of them is a formula."""

    def inside(tag: Tag) -> str:
        return "".join(map(convert, tag.children))

    def convert(element: PageElement) -> str:
        if not isinstance(element, Tag):
            pieces = enumerate(str(element).split("$") if dollars else [str(element)])
            return "".join(formulas.marked(p) if i % 2 else _with_code(p) for i, p in pieces)
        if element.name == "table":
            rows = [row.select("th, td") for row in element.select("tr")]
            styles = [str(cell.get("style", "")) for cell in rows[0]]
            return typst.table([[inside(cell) for cell in row] for row in rows], styles) + "\n\n"
        if element.name == "a":
            return f"#link({typst.string(str(element['href']))})[{inside(element)}]"
        if element.name == "p" and (after := element.find_next_sibling()) and after.name == "table":
            return f"#table-title[{inside(element)}]\n\n"
        if element.name not in _FORMS:
            raise PdfError(f"no rule prints HTML's <{element.name}>: {str(element)[:60]!r}")
        return _FORMS[element.name].format(inside(element))

    return inside(BeautifulSoup(html, "html.parser"))
