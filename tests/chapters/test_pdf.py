"""The PDF, read back page by page. With RINGLAB_SWEEP=1, the whole course is printed too."""

import os
import re

import nbformat
import pypdfium2
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import notebooks
from book import cells
from book.references import entries
from pdf import formulas
from pdf.document import render
from pdf.typst import PdfError

pytestmark = pytest.mark.slow

NTT = notebooks.NOTEBOOKS / "09-crt-and-ntt.ipynb"
MARGIN = 24 / 25.4 * 72
OVERHANG = 5  # Typst hangs punctuation into the margin by a few points.


def texts(document):
    """Each page's words, with those that were hyphenated joined again."""
    pages = (page.get_textpage().get_text_range() for page in document)
    return [" ".join(re.sub("[\x02\xad\ufffe]", "", page).split()) for page in pages]


def in_the_margin(document):
    """The numbers of the pages on which anything leaves the column, or runs off the bottom."""

    def leaves(page):
        right_edge = page.get_width() - MARGIN + OVERHANG
        boxes = (thing.get_bounds() for thing in page.get_objects(max_depth=1))
        return any(
            left < MARGIN - OVERHANG or right > right_edge or bottom < MARGIN / 2
            for left, bottom, right, _ in boxes
        )

    return [number for number, page in enumerate(document, 1) if leaves(page)]


def written(folder, *contents):
    path = folder / "99-trial.ipynb"
    nbformat.write(new_notebook(cells=[new_markdown_cell("# 99. Trial"), *contents]), path)
    return path


def showing(kind, content):
    return new_code_cell("shown", outputs=[new_output("display_data", {kind: content})])


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """A real chapter, and one in which everything is too wide."""
    folder = tmp_path_factory.mktemp("pdf")
    row = "<tr>" + "<td>1,234,567</td>" * 15 + "<td>some words that may wrap</td></tr>"
    wide = written(
        folder,
        new_markdown_cell("$$" + " + ".join(["x^{100}"] * 30) + "$$"),
        new_code_cell("word = '" + "f" * 300 + "' # the code's end"),
        showing("text/plain", "7" * 400 + " the output's end"),
        showing("text/html", f"<table>{row * 3}</table>"),
        new_markdown_cell("Signs such as #let, @this, a//b, a < b and 1~2 stay."),
    )
    code, _ = next(found for cell in notebooks.read(NTT).cells for found in cells.solutions(cell))
    answers = {NTT.stem: {code: [{"output_type": "stream", "text": "The recorded answer"}]}}
    render([NTT, wide], answers, folder / "book.pdf")
    return pypdfium2.PdfDocument(folder / "book.pdf")


@pytest.fixture(scope="module")
def pages(book):
    return texts(book)


def page_with(pages, words):
    return next(number for number, page in enumerate(pages, 1) if words in page)


def test_everything_fits_the_column_and_nothing_is_lost(book, pages):
    assert in_the_margin(book) == []
    trial = pages[page_with(pages, "Signs such as") - 1]
    assert "#let, @this, a//b, a < b and 1~2 stay" in trial.replace("/ /", "//")
    assert "f" * 300 in re.sub("[↪ ]", "", trial)
    assert trial.count("1,234,567") == 45


def test_the_check_of_the_margins_can_fail(tmp_path):
    render([written(tmp_path, new_markdown_cell(f"`{'w' * 200}`"))], {}, tmp_path / "book.pdf")
    assert in_the_margin(pypdfium2.PdfDocument(tmp_path / "book.pdf")) == [4]


def test_the_contents_go_by_parts_and_name_the_right_pages(pages):
    listed = re.search(r"II\. The NTT of the standards (\d+) 9\. The Chinese", pages[2])
    assert pages[int(listed[1]) - 1].startswith("II. The NTT of the standards")
    assert "Summary" not in pages[2]
    assert "At real size" in pages[int(re.search(r"At real size (\d+)", pages[2])[1]) - 1]


def test_formulas_are_typeset_and_figures_are_there_with_numbers(book, pages):
    assert not [page for page in pages if re.search(r"\$|\\[a-z]{3}|⟦", page)]
    assert "𝜁" in "".join(pages)
    assert "(9.1)" in "".join(pages)
    stored = NTT.read_text("utf-8").count('"image/png": "')
    image = pypdfium2.raw.FPDF_PAGEOBJ_IMAGE
    assert sum(len(list(page.get_objects([image]))) for page in book) == stored > 0
    assert f"Figure 9.{stored}." in "".join(pages)


def test_solutions_stand_at_the_back_and_each_question_names_the_page(pages):
    text, first = " ".join(pages), page_with(pages, "asked on page")
    assert first > page_with(pages, "Signs such as")
    assert page_with(pages, "The recorded answer") >= first
    assert text.count(": solution on page") == NTT.read_text("utf-8").count("<details>")
    pointer = re.search(r"Problem 9\.2: solution on page (\d+)", text)
    asked = re.search(r"Problem 9\.2 asked on page (\d+)", pages[int(pointer[1]) - 1])
    assert f"Problem 9.2: solution on page {pointer[1]}" in pages[int(asked[1]) - 1]
    assert "Not answered" not in text


def test_the_index_names_the_pages_of_terms_and_theorems(pages):
    for term, words in ("twiddle factor", "twiddle factor"), ("recursive NTT", "Algorithm 9.1 ("):
        assert words in pages[int(re.search(rf"{term}, (\d+)", pages[-1])[1]) - 1]


def test_every_work_is_in_the_bibliography(pages):
    text = " ".join(pages[page_with(pages, "Checked against") - 1 :])
    assert [key for key in entries() if f"{key} " not in text] == []
    assert text.count("Checked against") == len(entries())


def test_an_array_keeps_its_rules():
    tex = r"\begin{array}{cc|c} 1 & 2 & 3 \\ \hline 4 & 5 & 6 \end{array}"
    assert "(vline: (2,), hline: (1,))" in formulas.translated(formulas.marked(tex, display=True))


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (new_markdown_cell(r"$\nosuchcommand{x}$"), "nosuchcommand"),
        (showing("text/html", "<video></video>"), "99-trial, cell 2: no rule prints"),
        (new_markdown_cell("No font has 漢."), "漢"),
    ],
    ids=["formula", "html", "character"],
)
def test_what_cannot_be_printed_stops_the_build(tmp_path, cell, message):
    with pytest.raises(PdfError, match=message):
        render([written(tmp_path, cell)], {}, tmp_path / "book.pdf")
    assert not (tmp_path / "book.pdf").exists()


@pytest.mark.skipif(not os.environ.get("RINGLAB_SWEEP"), reason="takes a minute")
def test_the_whole_course_fits_its_pages(tmp_path):
    render(notebooks.committed(), {}, tmp_path / "book.pdf")
    document = pypdfium2.PdfDocument(tmp_path / "book.pdf")
    assert in_the_margin(document) == []
    folded = sum(path.read_text("utf-8").count("<details>") for path in notebooks.committed())
    assert " ".join(texts(document)).count("asked on page") == folded
