"""The figures hold the data, keep a user's labels as text, and harm no file."""

import csv
import io
import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from PIL import Image

from ringlab import InputError
from ringlab.cli import main
from ringlab.files.text import Overlooked
from ringlab.gallery import all_costs, exhibits, latex, overview, rings, write_figures
from ringlab.gallery.exhibit import FORMATS, Exhibit
from ringlab.kernels import stored
from ringlab.papers import compare, published
from ringlab.papers.costs import Cost

LABEL = r"=1+$\no{x}$ <b>&amp; 5%_ö ζ⁷⁶¹ 中"


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    path = tmp_path_factory.mktemp("csv") / "mine.csv"
    path.write_text(f"label\tring\ttarget\tcycles\tstack\n{LABEL}\tsntrup761\tM4\t98.765\t4321\n")
    return path


@pytest.fixture(scope="module")
def everything(mine):
    return exhibits(mine)


def lines(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.slow
def test_every_published_cell_is_in_its_table_with_its_digits_and_its_warning(everything):
    for value in published():
        one = everything[f"{value.paper.lower()}-table-{value.table}"]
        [row] = [row for row in one.rows if row["row"] == value.row]
        assert str(row[value.column]) == value.value
        assert value.warning in row["warning"]
        assert value.warning in " ".join(one.notes)


@pytest.mark.slow
def test_every_figure_of_ours_stands_once_beside_its_published_one(everything):
    shown = [
        ((one.section, one.name.split("-")[2], row["row"], row["column"]), row, one)
        for one in everything.values()
        for row in one.rows
        if "beside-ours" in one.name
    ]
    wanted = {
        (c.theirs.paper, c.theirs.table, c.theirs.row, c.theirs.column): c
        for c in compare()
        if c.ours is not None
    }
    assert sorted(key for key, _, _ in shown) == sorted(wanted)
    for key, row, one in shown:
        pair = wanted[key]
        assert float(row["ringlab"]) == pytest.approx(pair.ours, rel=1e-3, abs=1e-3)
        assert (float(row["published"]), row["basis"]) == (pair.published, pair.basis)
        assert all(text in " ".join(one.notes) and text in row["warning"] for text in pair.warnings)


def test_the_overview_has_the_fastest_stored_product_and_the_users(everything):
    [row] = [row for row in everything["overview"].rows if row["ring"] == "sntrup761"]
    for column, target in (
        ("Cortex-M4, ringlab, modelled", "cortex-m4"),
        ("AVR, ringlab, simulated", "avr"),
    ):
        found = [m for m in stored.read() if (m.ring, m.target) == ("sntrup761", target)]
        assert row[column] == min(m.cycles for m in found if m.kernel != "product-form")
    assert row["Cortex-M4, reported"] == 98765
    assert not overview.fastest(all_costs(), "sntrup761", "cortex-m4", small=False).small


@pytest.mark.parametrize(
    ("ring", "cycles", "source"),
    [("ntruhrss701", 31478, "INDOCRYPT 2023"), ("sntrup761", 30912, "ACISP 2024")],
)
def test_the_overview_has_the_later_counts_for_the_cortex_a72(everything, ring, cycles, source):
    for name in "overview", "overview-any-operands":
        [row] = [row for row in everything[name].rows if row["ring"] == ring]
        assert row["Cortex-A72, published"] == cycles
        assert source in row["conditions"]
        assert ("claim a later record" in row["warning"]) == (ring == "sntrup761")


def test_bars_have_the_lengths_of_their_data_and_a_look_for_each_basis(everything):
    one = everything["yours-sntrup761-cortex-m4"]
    bars = {bar.get_gid(): bar for bar in one.picture().figure.axes[-1].collections}
    assert len({bar.get_hatch() for bar in bars.values()}) == 3
    for basis in "published", "modelled", "reported":
        lengths = [path.vertices[:, 0].max() for path in bars[basis].get_paths()]
        assert lengths == [row["cycles"] for row in one.rows if row["basis"] == basis]


@pytest.mark.slow
def test_every_exhibit_can_be_laid_out_and_is_ascii_in_latex(everything):
    for one in everything.values():
        assert one.picture().name == one.name
        assert len(lines(one.csv())) == len(one.rows)
        text = latex.latex(one.table, one.name)
        assert text.isascii()
        assert set(re.findall(r"U\+[0-9A-F]{4}", text)) <= {"U+4E2D"}


@pytest.mark.slow
def test_the_command_writes_five_formats_in_which_a_label_stays_text(mine, tmp_path, capsys):
    words = ["figures", str(tmp_path), "--csv", str(mine), "--only", "yours", "--json"]
    assert main(words) == 0
    data = json.loads(capsys.readouterr().out)
    assert sorted(data["files"]) == sorted(path.name for path in tmp_path.iterdir())
    [figure] = data["figures"]
    svg, pdf, png, sheet, tex = (tmp_path / figure[suffix] for suffix in FORMATS)
    assert LABEL in " ".join(" ".join(ElementTree.parse(svg).getroot().itertext()).split())
    assert pdf.read_bytes().startswith(b"%PDF")
    assert b"/Type3" not in pdf.read_bytes()
    assert Image.open(png).width == 1520
    assert f"'{LABEL}" in [row["label"] for row in lines(sheet.read_text())]
    assert r"=1+\$\textbackslash{}no\{x\}\$ \textless{}b" in tex.read_text()
    page = (tmp_path / "index.html").read_text()
    assert "&lt;b&gt;&amp;amp; 5%" in page
    for link in re.findall(r'(?:href|src)="([^"#]+)"', page):
        assert (tmp_path / link).is_file()
    assert str(mine.parent) not in page


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Schönhage × ζ", r"Sch\"{o}nhage $\times$ $\zeta$"),
        ("x⁷⁶¹ NTT⁻¹ a₀", r"x\textsuperscript{761} NTT\textsuperscript{$-$1} a\textsubscript{0}"),
        ("[a] --b #", r"{[}a{]} -{}-b \#"),
        ("Ж", "{[}U+0416{]}"),
    ],
)
def test_latex_spells_unicode(text, wanted):
    assert latex.escaped(text) == wanted


@pytest.mark.slow
def test_pdflatex_sets_every_table(everything, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("without root, the set-up cannot install pdflatex")
    signs = "".join(map(chr, [*range(32, 127), *range(161, 0x180), *range(0x391, 0x3CA)]))
    odd = Exhibit(
        "odd", "", LABEL, [{"a": signs}, {"a": "Ж" * 20}, {"a": "W" * 90}], ["".join(latex._SIGNS)]
    )
    for one in odd, *everything.values():
        (tmp_path / f"{one.name}.tex").write_text(latex.latex(one.table, one.name))
    (tmp_path / "all.tex").write_text(latex.document(["odd", *everything]))
    command = ["pdflatex", "-halt-on-error", "-draftmode", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert not done.returncode, done.stdout[-1000:]
    assert "Float too large" not in done.stdout
    assert "Overfull" not in done.stdout


def test_files_are_replaced_only_when_asked_and_never_in_part(everything, tmp_path, monkeypatch):
    monkeypatch.setattr("ringlab.gallery.collection.exhibits", lambda *_: everything)
    for name in "index.html", "notes.txt":
        (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="already has files"):
        write_figures(tmp_path)
    with pytest.raises(InputError, match="is not a folder"):
        write_figures(tmp_path / "notes.txt", force=True)
    with pytest.raises(InputError, match="name is empty"):
        write_figures("", force=True)

    def drawn(chosen, style):
        yield {"overview.svg": b""}
        raise KeyboardInterrupt

    monkeypatch.setattr("ringlab.gallery.collection._drawn", drawn)
    with pytest.raises(KeyboardInterrupt):
        write_figures(tmp_path, force=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine", "mine"]
    monkeypatch.setattr("ringlab.gallery.collection._drawn", lambda chosen, style: [])
    write_figures(tmp_path, force=True)
    assert (tmp_path / "notes.txt").read_text() == "mine" != (tmp_path / "index.html").read_text()


def test_bad_input_writes_nothing(tmp_path, capsys):
    (tmp_path / "bad.csv").write_text("ring,target,cycles\nsntrup761,m4,many\n")
    assert main(["figures", str(tmp_path / "out"), "--csv", str(tmp_path / "bad.csv")]) == 2
    assert "bad.csv, line 2: 'many' is not a number" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_warning_marks_its_rows_for_readers_and_no_key_in_csv(everything):
    for name, column in ("kpc22-table-3", ""), ("products-sntrup761-cortex-m4", "label"):
        one = everything[name]
        [mark] = [note[1] for note in one.notes if re.match(r"\[.\] Warning", note)]
        marked = [bool(re.search(rf" \[[a-z,]*{mark}", text)) for text in one.table[column]]
        assert marked == [bool(row["warning"]) for row in one.rows]
        assert 0 < sum(marked) < len(marked)
    for one in everything.values():
        assert "" not in lines(one.csv())[0]
        assert not re.search(r" \[[a-z](,[a-z])*\]", one.csv()), one.name


def test_a_sum_of_published_stages_says_that_it_is_one(everything):
    rows = everything["products-kyber768-cortex-m4"].rows
    [row] = [row for row in rows if row["label"] == "Kyber 256"]
    assert row["cycles"] == 2 * 6847 + 6975 + 2317
    assert "ringlab's sum" in row["warning"]
    assert any(re.fullmatch(r"kyber768 \[[a-z]\]", x) for x in everything["overview"].table["ring"])


@pytest.mark.slow
def test_a_users_rows_keep_their_own_clocks_and_one_processor_has_one_figure(tmp_path):
    path = tmp_path / "two.csv"
    path.write_text(
        "label,ring,target,cycles,clock\n"
        "slow,kyber768,RISC-V,15000,24 MHz\nfast,kyber768,risc v,17000,168 MHz\n"
    )
    with pytest.warns(Overlooked):
        [one] = exhibits(path, only="yours").values()
    assert one.name == "yours-kyber768-risc-v"
    for label, clock in ("slow", 24), ("fast", 168):
        assert f"Reported (“{label}”): clock {clock} MHz." in one.notes


def test_of_many_close_kernels_the_fastest_and_the_smallest_are_shown():
    def cost(label, cycles, ram=9, flash=9, basis="modelled"):
        return Cost("sntrup761", "cortex-m4", "polymul", label, basis, cycles, ram, flash)

    costs = [cost(f"close {i}", 100 + i) for i in range(8)]
    costs += [cost("lean", 150, ram=2), cost("short", 160, flash=2), cost("slow", 300, 1, 1)]
    [exhibit] = rings.memory([*costs, cost("theirs", 400, basis="published")])
    shown = [*(f"close {i}" for i in range(4)), "lean", "short", "theirs"]
    assert [row["label"] for row in exhibit.rows] == shown
