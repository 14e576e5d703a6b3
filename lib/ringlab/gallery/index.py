"""The page that shows every exhibit. It has no script, and loads nothing from elsewhere."""

from collections.abc import Sequence
from html import escape

from ringlab.gallery.exhibit import FORMATS, Exhibit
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
the papers. Ours are stored measurements: <b>modelled</b> from an emulator's trace,
<b>simulated</b> cycle by cycle, or <b>timed</b> on a host. None of ours comes from a board.</p>
<p>The LaTeX tables need <code>booktabs</code> and <code>graphicx</code>.
<a href="all.tex">all.tex</a> is a document that holds them all.</p>
"""


def _figure(one: Exhibit) -> str:
    links = " ".join(
        f'<a href="{one.name}.{suffix}">{"LaTeX" if suffix == "tex" else suffix.upper()}</a>'
        for suffix in FORMATS
    )
    return (
        f'<figure id="{one.name}"><figcaption><code>{one.name}</code>: {links}</figcaption>\n'
        f'<img src="{one.name}.svg" alt="{escape(one.title)}">\n'
        f"<details><summary>As text</summary>{one.table._repr_html_()}</details></figure>"
    )


def index(exhibits: Sequence[Exhibit]) -> str:
    sections = list(dict.fromkeys(one.section for one in exhibits))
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
        lines += [_figure(one) for one in exhibits if one.section == section]
    return "\n".join([*lines, "</body></html>\n"])
