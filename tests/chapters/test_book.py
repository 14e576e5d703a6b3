"""The book, in a real Chromium. With RINGLAB_SWEEP=1 every page is opened, and else a sample."""

import base64
import io
import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

import nbformat
import pytest
from matplotlib.figure import Figure
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from book.pages import ROOT, BookError, render
from book.parts import PARTS
from book.references import entries
from support.book import flaws
from support.notebook_checks import SWEEP

pytestmark = pytest.mark.slow

CHAPTERS = sorted((ROOT / "notebooks").glob("*.ipynb"))


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def reading(page, site):
    """Serve a book. Yields its address and a list that collects what goes wrong in the page."""
    faults = []
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"

        def refuse(route):
            faults.append(f"outside: {route.request.url}")
            route.abort()

        page.route(lambda url: not url.startswith(f"{address}/"), refuse)
        page.on("requestfailed", lambda request: faults.append(f"failed: {request.url}"))
        page.on("response", lambda got: got.ok or faults.append(f"{got.status}: {got.url}"))
        page.on("pageerror", lambda error: faults.append(f"script: {error}"))
        try:
            yield address, faults
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """Every chapter, as it is stored."""
    site = tmp_path_factory.mktemp("whole") / "book"
    render(ROOT / "notebooks", {}, site)
    return site


def test_the_book_reads_offline(page, whole):
    table = (ROOT / "README.md").read_text().partition("## The manual")[2]
    manual = [ROOT / link for link in re.findall(r"\((docs/[\w-]+\.md)\)", table)]
    assert sorted(manual) == sorted((ROOT / "docs").glob("*.md"))
    names = [f"{path.parent.name}/{path.stem}.html" for path in CHAPTERS + manual]
    names += "terms.html", "references.html"
    with reading(page, whole) as (address, faults):
        assert flaws(page, f"{address}/index.html") == []
        links = page.locator(".bd-docs-nav li.toctree-l1 > a").all()
        assert [link.get_attribute("href") for link in links] == names
        captions = page.locator(".bd-docs-nav .caption-text").all_text_contents()
        assert captions == [*PARTS.values(), "Manual", "Look-up"]
        for name in names if SWEEP else [*names[::4], *names[-2:]]:
            assert flaws(page, f"{address}/{name}") == [], name
            if name.startswith("notebooks/0"):
                assert page.locator("article mjx-container").count(), name
        assert faults == []


def test_the_first_page_and_the_index_lead_to_places_that_exist(whole):
    def text(name):
        return (whole / name).read_text()

    for name, least in ("index.html", 50), ("terms.html", 300):
        article = text(name).partition("<article")[2].partition("</article>")[0]
        links = re.findall(r'href="([^"#]+)#?([^"]*)"', article)
        assert len(links) > least
        assert [link for link in links if f'id="{link[1]}' not in text(link[0])] == []


def results(page, site, query):
    page.goto(f"{(site / 'search.html').as_uri()}?{urlencode({'q': query})}")
    page.locator("#search-count:not(:empty)").wait_for()
    return page.locator("#found a").evaluate_all("all => all.map(a => a.getAttribute('href'))")


def test_a_title_or_a_name_ranks_its_own_page_first(page, whole):
    firsts = {"good_thomas": "docs/library.html", "Good's trick": "notebooks/18-goods-trick.html"}
    for path in CHAPTERS if SWEEP else CHAPTERS[4::20]:
        heading = nbformat.read(path, as_version=4).cells[0].source.partition("\n")[0]
        firsts[heading.partition(". ")[2]] = f"notebooks/{path.stem}.html"
    assert {query: results(page, whole, query)[0].partition("?")[0] for query in firsts} == firsts
    assert results(page, whole, "xyzzy") == []


def test_snippets_are_typeset(page, whole):
    assert results(page, whole, "primitive root")
    assert page.locator("#found mjx-container").count()
    assert not re.search(r"\\[(a-z]|\$", page.locator("#found").inner_text())


def small_book(folder, *cells):
    """A book of one notebook with these cells, and two pages of manual."""
    for part in "notebooks", "docs":
        (folder / part).mkdir()
    (folder / "docs/page.md").write_text("# Page\n\n## A part\n\n[Home](../README.md#use)\n")
    (folder / "docs/notation.md").write_text("# Notation\n")
    language = {"language_info": {"name": "python"}}
    notebook = new_notebook(cells=[new_markdown_cell("# Sample"), *cells], metadata=language)
    nbformat.write(notebook, folder / "notebooks/sample.ipynb")
    render(folder / "notebooks", {}, folder / "book", folder / "docs")
    return folder / "book"


def shown(kind, content, **metadata):
    return new_output("display_data", {kind: content}, metadata={kind: metadata})


SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="3000" height="50"><circle r="9"/></svg>'
SOLUTION = """<details><summary>Solution for $n=2$</summary>

It is $a^{q-2}$.

```python
R.<x> = GF(7)[]
```

</details>"""


def test_every_kind_of_content_is_rendered(page, tmp_path):
    png = io.BytesIO()
    Figure(figsize=(30, 1)).savefig(png)
    outputs = [
        shown("image/png", base64.b64encode(png.getvalue()).decode(), alt="A wide strip"),
        shown("image/svg+xml", SVG, alt="A dot"),
        shown("text/latex", "$" + "+".join(f"x^{{{i}}}" for i in range(80)) + "$"),
        shown("text/html", f"<table><tr>{'<td>1234567890</td>' * 40}</tr></table>"),
    ]
    site = small_book(
        tmp_path,
        new_markdown_cell("[A link](../docs/page.md#a-part)"),
        new_code_cell("show()", outputs=outputs),
        new_markdown_cell(SOLUTION),
    )
    with reading(page, site) as (address, faults):
        for width in 400, 1280:
            page.set_viewport_size({"width": width, "height": 900})
            assert flaws(page, f"{address}/notebooks/sample.html") == []
        alts = [picture.get_attribute("alt") for picture in page.locator("article img").all()]
        assert alts == ["A wide strip", "A dot"]
        expect(page.locator(".cell_output mjx-container")).to_be_visible()
        expect(page.locator("summary mjx-container")).to_be_visible()
        folded = page.locator("details p mjx-container"), page.locator("details .highlight pre")
        assert not any(part.is_visible() for part in folded)
        page.get_by_text("Solution for").click()
        for part in folded:
            expect(part).to_be_visible()
        page.get_by_text("A link").click()
        expect(page).to_have_url(f"{address}/docs/page.html#a-part")
        assert faults == []


def test_the_faults_of_a_bad_page_are_noticed(page, tmp_path):
    site = small_book(
        tmp_path,
        new_markdown_cell(r"$\nosuchcommand$ and $x^1^2$"),
        new_markdown_cell('<img src="lost.png" alt="a"><img src="http://127.0.0.1:9/" alt="b">'),
        new_markdown_cell('<div><table style="min-width: 3000px"><td>a</td></table></div>'),
        new_markdown_cell('<div style="overflow: auto"><p style="width: 3000px">a</p></div>'),
        new_code_cell("show()", outputs=[shown("image/svg+xml", SVG)]),
    )
    with reading(page, site) as (address, faults):
        found = flaws(page, f"{address}/notebooks/sample.html") + faults
    kinds = {fault.split(":")[0] for fault in found}
    assert kinds >= {"bad TeX", "broken picture", "no alt text", "too wide", "404", "outside"}
    assert "scrolls unannounced" in kinds
    assert r"bad TeX: \nosuchcommand" in found


def test_further_reading_leads_to_the_full_reference(page, tmp_path):
    site = small_book(tmp_path, new_markdown_cell("## Further reading\n\n- **Rader68.** Short."))
    with reading(page, site) as (address, faults):
        assert flaws(page, f"{address}/references.html") == []
        assert page.locator("article .citation").count() == len(entries())
        expect(page.locator("[id^=bgm93] mjx-container")).to_have_count(3)
        expect(page.locator("[id^=abcg20]")).to_contain_text("optimizations for {R,M}LWE schemes")
        expect(page.locator("[id^=abcg20]")).to_contain_text("2020(3)")
        page.goto(f"{address}/notebooks/sample.html")
        page.locator("article").get_by_role("link", name="Rader68").click()
        expect(page).to_have_url(re.compile(r"/references\.html#rader68"))
        for words in "Charles M. Rader", "Samples Is Prime", "56(6):1107", "Checked against the":
            expect(page.locator(":target")).to_contain_text(words)
        assert faults == []


def test_a_dead_link_stops_the_book(tmp_path):
    with pytest.raises(BookError, match=r"sample\.ipynb.*no-such-chapter"):
        small_book(tmp_path, new_markdown_cell("[Next](no-such-chapter.ipynb)"))
