"""Figures and tables that go into somebody's paper as they are."""

import re
import shutil
import subprocess
from itertools import combinations
from math import dist

import pytest

from ringlab import InputError
from ringlab.cli import main
from ringlab.figures.costs import Panel, Row, ScatterPoint, bars, grid, scatter
from ringlab.gallery import all_costs, exhibits, write_figures
from ringlab.kernels import stored
from ringlab.papers.kems import COUNTED

ROWS = """\
label,source,cite,basis,ring,target,operation,workload,layers,cycles,stack
This work,,,on a board,sntrup761,m4,,ternary,,99000,8000
Rival,Doe and Roe,doe:25,on a board,sntrup761,m4,,,,140000,9000
This work,,,on a board,ntruhps2048677,m4,,any,,120000,7000
This work,,,on a board,kyber768,m4,ntt,,7,4400,
This work,,,on a board,kyber768,m4,,b=-2..2 shape=3x3,,70000,
This work,,,on a board,kyber768,m4,keygen,,,700000,
"""


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    path = tmp_path_factory.mktemp("csv") / "draft-7.csv"
    path.write_text(ROWS)
    return path


@pytest.fixture(scope="module")
def everything(mine):
    return exhibits(mine, ratio="This work")


def row_of(exhibit, **wanted):
    [row] = [row for row in exhibit.rows if wanted.items() <= row.items()]
    return row


def test_nothing_speaks_of_us_of_the_user_or_of_their_file(everything):
    for one in everything.values():
        # CCHLY23 itself heads a column with "Ours".
        if not one.name.startswith("cchly23-table-17"):
            text = f"{one.table!r}\n{one.csv()}"
            assert not re.findall(r"(?i).{0,40}\b(?:ours?|we|yours?|draft-7)\b", text), one.name


def test_no_published_row_passes_for_this_work():
    assert [cost.label for cost in all_costs() if "this work" in cost.label.lower()] == []


def test_labels_sources_and_bases_stand_as_given(everything):
    one = everything["yours-sntrup761-cortex-m4"]
    assert row_of(one, label="Rival").items() >= {
        ("source", "Doe and Roe"),
        ("basis", "on a board"),
    }
    figure = one.picture().figure
    assert {"This work", "Doe and Roe: Rival"} <= {
        x.get_text().split(" [")[0] for x in figure.texts
    }
    legend = [text.get_text() for text in figure.axes[0].get_legend().get_texts()]
    assert legend == ["published", "ringlab, modelled", "on a board"]


def test_only_a_product_of_any_operands_stands_under_any_operands(everything):
    one, column = everything["overview-any-operands"], "Cortex-M4, on a board"
    assert row_of(one, ring="sntrup761")[column] is None
    assert row_of(one, ring="ntruhps2048677")[column] == 120000
    assert row_of(everything["overview"], ring="sntrup761")[column] == 99000


def test_unlike_rows_are_marked(everything):
    one = everything["yours-sntrup761-cortex-m4"]
    assert "with a ternary b" in row_of(one, label="This work")["note"]
    assert "operands it takes is not recorded" in row_of(one, label="Rival")["note"]
    one = everything["yours-kyber768-cortex-m4"]
    notes = {row["label"]: row["note"] for row in one.rows if row["operation"] == "forward"}
    assert notes["This work"] == notes["ML-KEM NTT"] == "Its transform has 7 layers."
    assert notes["blocks"] == "Its transform has 4 layers."
    assert "3×3 matrix" in row_of(one, operation="matvec")["note"]
    assert COUNTED in one.notes
    assert all(row["note"] in one.caption for row in one.rows)


def test_the_stages_of_a_product_add_up_to_it():
    for name in "blocks", "ntt-transposed", "ntt":
        own = (c for c in all_costs() if c.ours and (c.kernel, c.subject) == (name, "kyber768"))
        cycles = {cost.operation: cost.cycles for cost in own if cost.target == "cortex-m4"}
        whole = stored.needed(name, "kyber768", "cortex-m4", False).cycles
        assert 0 <= whole - 2 * cycles["forward"] - cycles["multiply"] - cycles["inverse"] < 100


def test_one_table_has_all_the_users_rings_with_ratios(everything, mine):
    one = everything["yours-table-cortex-m4"]
    assert {row["ring"] for row in one.rows} == {"sntrup761", "ntruhps2048677", "kyber768"}
    assert str(row_of(one, label="Rival")["ratio"]) == "1.41"
    ours = row_of(one, source="ringlab", operation="forward")
    assert ours["note"] in ("", "Its transform has 7 layers.")
    assert float(ours["ratio"]) == pytest.approx(ours["cycles"] / 4400, abs=0.005)
    with pytest.raises(InputError, match="'this'; there are 'This work', 'Rival'"):
        exhibits(mine, ratio="this")


@pytest.mark.parametrize(
    ("column", "text", "cause"),
    [
        ("cite", r"a}\input{b", "no key of BibTeX"),
        ("workload", "sparse", "write any, ternary"),
        ("layers", "seven", "a number such as 7"),
    ],
)
def test_a_bad_cell_is_refused_with_its_line(column, text, cause, tmp_path):
    (tmp_path / "bad.csv").write_text(f"ring,target,cycles,{column}\nkyber768,m4,9,{text}\n")
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        exhibits(tmp_path / "bad.csv")


@pytest.mark.slow
def test_a_paper_takes_bare_pictures_captions_and_citations(mine, tmp_path):
    options = ["--csv", str(mine), "--only", "yours-sntrup", "yours-table", "--bare", "--cite"]
    assert main(["figures", str(tmp_path), *options]) == 0
    name = "yours-sntrup761-cortex-m4"
    picture, caption = ((tmp_path / f"{name}.{x}").read_text() for x in ("svg", "caption.txt"))
    for text in "sntrup761 on Cortex-M4", "model-transcribed":
        assert text in caption
        assert text not in "".join(re.findall("<text.*?</text>", picture, re.S))
    assert r"Doe and Roe~\cite{doe:25}" in (tmp_path / f"{name}.tex").read_text()
    if not shutil.which("pdflatex"):
        pytest.skip("without root, the set-up cannot install pdflatex")
    with (tmp_path / "ringlab.bib").open("a") as file:
        file.write("@misc{doe:25, author = {Doe}, title = {A rival}}\n")
    document = (tmp_path / "all.tex").read_text()
    figure = rf"\input{{{name}.figure.tex}}\bibliographystyle"
    (tmp_path / "all.tex").write_text(document.replace(r"\bibliographystyle", figure))
    latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all"]
    for command in latex, ["bibtex", "all"], latex, latex:
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        assert not done.returncode, done.stdout[-1000:]
    assert "undefined" not in done.stdout
    assert r"\bibitem{ACC21}" in (tmp_path / "all.bbl").read_text()


@pytest.mark.slow
def test_a_subset_keeps_the_rest_of_the_index(mine, tmp_path):
    def listed():
        in_index = re.findall('<figure id="(.*?)"', (tmp_path / "index.html").read_text())
        assert in_index == re.findall(r"input\{(.*?)\.tex", (tmp_path / "all.tex").read_text())
        return in_index

    write_figures(tmp_path, mine, only=["yours-table", "overview-flint"])
    write_figures(tmp_path, only="kpc22-table-1", force=True)
    assert listed() == ["yours-table-cortex-m4", "overview-flint", "kpc22-table-1"]
    (tmp_path / "overview-flint.tex").unlink()
    write_figures(tmp_path, only="kpc22-table-1", force=True)
    assert listed() == ["yours-table-cortex-m4", "kpc22-table-1"]


def test_one_slow_row_does_not_crush_an_axis():
    def scale(*values):
        rows = [Row("a", [("modelled", value)], []) for value in values]
        return bars("x", "x", [Panel("", "cycles", [], rows)], []).figure.axes[-1].get_xscale()

    assert (scale(100, 110, 120, 300), scale(100, 110, 120, 1500)) == ("linear", "log")


def test_close_markers_do_not_hide_each_other():
    marks = [("modelled", 1000), ("published", 1001), ("reported", 999)]
    rows = [Row("a", marks, ["1"]), Row("b", [("modelled", 9000)], ["9"])]
    axes = grid("x", "x", [Panel("", "cycles", [], rows)], []).figure.axes[-1]
    spots = [axes.transData.transform(x.get_xydata()[0]) / axes.figure.dpi for x in axes.lines]
    assert min(dist(*pair) for pair in combinations(spots, 2)) > 0.07
    twins = [ScatterPoint(label, "modelled", 1000, [50]) for label in "abc"]
    lines = [x for x in scatter("x", "x", twins, ["RAM"], []).figure.axes[-1].lines if x.get_gid()]
    assert len({line.get_markersize() for line in lines}) == 3
    assert [line.get_markerfacecolor() for line in lines[1:]] == ["none", "none"]


def test_a_users_rows_keep_their_rings_names_and_meet_matrices_of_their_shape(tmp_path):
    (tmp_path / "mine.csv").write_text(
        "ring,target,label,cycles,workload\n"
        "Falcon512,cortex-m4,Mine,30000,any\n"
        "ML-DSA-87,cortex-m4,Mine,150000,shape=6x5 transformed=a\n"
    )
    found = exhibits(tmp_path / "mine.csv", only="yours")
    assert {"yours-falcon512-cortex-m4", "yours-ml-dsa-87-cortex-m4"} < found.keys()
    rows = [row for one in found.values() for row in one.rows]
    assert {row["ring"] for row in rows} == {"falcon512", "ml-dsa-87"}
    labels = {
        row["label"] for row in rows if (row["operation"], row["source"]) == ("matvec", "ringlab")
    }
    assert labels == {"ML-DSA 6×5, with A transformed"}
