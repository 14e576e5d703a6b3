"""The page that shows every exhibit. It has no script, and loads nothing from elsewhere."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from bs4 import BeautifulSoup

from ringlab.gallery.exhibit import Exhibit, Style
from ringlab.papers.records import references

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff;
       max-width: 54rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
a { color: #0b62a0 }
h2 { border-bottom: 1px solid #ccc; margin-top: 3rem }
figure { margin: 2rem 0 }
figcaption a, nav a { margin-right: .8em; white-space: nowrap }
img { display: block; max-width: 100%; margin-top: .4rem; border: 1px solid #e4e4e4 }
details div { overflow-x: auto }
table { border-collapse: collapse; font-size: .85rem; overflow-wrap: normal }
th, td { padding: .1rem .5rem; border-bottom: 1px solid #e4e4e4 }
"""
_ABOUT = """
<p>Each figure says where its numbers come from. <b>Published</b> ones were model-transcribed from
the papers. Those of ringlab are stored measurements: <b>modelled</b> from an emulator's trace,
<b>simulated</b> cycle by cycle, or <b>timed</b> on a host. None of them comes from a board.</p>
<p>The LaTeX tables need <code>booktabs</code> and <code>graphicx</code>.
<a href="all.tex">all.tex</a> is a document that holds them all.</p>
"""


class IndexEntry(NamedTuple):
    """The HTML of one exhibit, and the section of the page that it stands in."""

    name: str
    section: str
    html: str


def entry(one: Exhibit, style: Style) -> IndexEntry:
    names = {"tex": "LaTeX", "caption.txt": "caption", "figure.tex": "LaTeX figure"}
    links = " ".join(
        f'<a href="{one.name}.{suffix}">{names.get(suffix, suffix.upper())}</a>'
        for suffix in style.suffixes
    )
    caption = f"<p>{escape(one.caption)}</p>\n" if style.bare else ""
    return IndexEntry(
        one.name,
        one.section,
        f'<figure id="{one.name}"><figcaption><code>{one.name}</code>: {links}</figcaption>\n'
        f'<img src="{one.name}.svg" alt="{escape(one.title)}">\n{caption}'
        f"<details><summary>As text</summary>{one.table._repr_html_()}</details></figure>",
    )


def entries_of(page: bytes) -> list[IndexEntry]:
    """Read the entries back from a page that `index` wrote."""
    figures = BeautifulSoup(page, "html.parser").find_all("figure", id=True)
    headed = ((one, one.find_previous("h2")) for one in figures)
    return [
        IndexEntry(str(one["id"]), heading.get_text(), str(one))
        for one, heading in headed
        if heading
    ]


def index(entries: Sequence[IndexEntry]) -> str:
    sections = list(dict.fromkeys(one.section for one in entries))
    links = (f'<a href="#section-{i}">{escape(name)}</a>' for i, name in enumerate(sections))
    lines = [
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>ringlab: figures and tables</title><style>{_STYLE}</style></head><body>",
        f"<h1>Figures and tables</h1>{_ABOUT}<nav>{' '.join(links)}</nav>",
    ]
    for i, section in enumerate(sections):
        lines.append(f'<h2 id="section-{i}">{escape(section)}</h2>')
        if paper := references().get(section):
            source = f"{paper.authors}. {paper.title}. {paper.venue}, {paper.year}."
            lines.append(f"<p>{escape(source)}</p>")
        lines += [one.html for one in entries if one.section == section]
    return "\n".join([*lines, "</body></html>\n"])
