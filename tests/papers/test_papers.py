"""The published data holds by the papers' own arithmetic, and never appears without its caveats."""

from dataclasses import asdict, replace

import pytest
from matplotlib.text import Text

import notebooks
from ringlab import InputError, Kernel, Ring
from ringlab.course.emulator import LEFT_OUT, if_installed, macro
from ringlab.figures.good import diagonal_walk, lift_window
from ringlab.figures.papers import against_acc21
from ringlab.kernels import stored
from ringlab.papers import acc21, as_printed, pairs, published, references, side_by_side
from ringlab.papers.caveats import UNLIKE
from ringlab.papers.claims.acc21 import rounding_errors
from ringlab.papers.records import FOLDER
from ringlab.strategies.named import NAMED
from ringlab.targets import tools
from ringlab.targets.cortex_m4 import costs
from support import notebook_checks as checks

OWN = ["Good's Trick", "Mixed Radix (1)", "Mixed Radix (2)"]


def cell(table, row, column):
    [value] = published("ACC21", table, row=row, column=column)
    return value.number


def numbers(table, **wanted):
    return [value.number for value in published("ACC21", table, **wanted)]


def savings(cost, digits=1):
    """In per cent, for each of the paper's own multipliers against Toom-Cook."""
    return [round(100 * (1 - cost(column) / cost("Toom-Cook")), digits) for column in OWN]


@pytest.fixture
def ours():
    return stored.find("good-1536", Ring("sntrup761"), "cortex-m4", True)


def test_every_value_says_where_it_comes_from():
    values = published()
    assert len({(v.paper, v.table, v.row, v.column) for v in values}) == len(values)
    for value in values:
        assert value.transcription == "model-transcribed"
        assert all([value.table, value.row, value.column, value.metric, value.value, value.work])
        assert not value.scheme or value.scheme in Ring.names()
        if value.kernel not in ("", "product-form"):
            assert any(n.name == value.kernel and n.serves(Ring(value.scheme)) for n in NAMED)
        if value.metric in ("cycles", "stack"):
            assert all([value.unit, value.operation, *asdict(value.conditions).values()])


def test_each_file_belongs_to_one_of_the_five_papers():
    assert list(references()) == ["ABCG20", "ACC21", "CCHLY23", "CDG19", "KPC22"]
    assert {path.stem for path in FOLDER.iterdir()} == {"records", "references", "tables"} | {
        value.paper for value in published()
    }
    assert "2021(1), pages 217–238" in str(references()["ACC21"])


def test_all_six_tables_of_acc21_are_whole():
    assert [len(numbers(table)) for table in range(1, 7)] == [12, 27, 16, 24, 13, 48]
    assert {value.column for value in published("ACC21", 5) if not value.own} == {"Toom-Cook"}


@pytest.mark.parametrize("p", [653, 761, 857])
def test_tables_1_and_2_meet_the_conditions_of_the_schemes(p):
    for table, scheme in (1, f"sntrup{p}"), (2, f"ntrulpr{p}"):
        n, q, w = (cell(table, scheme, column) for column in "pqw")
        slack = 1 if table == 1 else 2 * cell(2, scheme, "δ") + 3
        assert Ring(q, f"x^{n}-x-1") == Ring(scheme)
        assert 2 * n >= 3 * w
        assert 0 <= q - (16 * w + slack) < 16


def test_table_2_rounds_within_delta_except_where_its_note_says():
    for scheme, tau1 in ("ntrulpr653", None), ("ntrulpr761", 114), ("ntrulpr857", None):
        assert rounding_errors(scheme, tau1) == (0, cell(2, scheme, "δ"))
    [misprint] = [value for value in published("ACC21", 2) if value.note]
    assert (misprint.row, misprint.column, misprint.value) == ("ntrulpr761", "τ1", "144")
    assert "114" in misprint.note
    assert rounding_errors("ntrulpr761")[1] > cell(2, "ntrulpr761", "δ")


def test_tables_3_and_4_are_the_permutations_of_rader_and_good():
    assert numbers(3) == [pow(3, -i, 17) for i in range(1, 17)]
    places = zip(numbers(4, row="i0"), numbers(4, row="i1"), strict=True)
    assert [(9 * i0 + 4 * i1) % 12 for i0, i1 in places] == list(range(12))


def test_the_parts_of_table_5_add_up_to_just_over_its_totals():
    parts = [numbers(5, column=column) for column in OWN]
    assert [2 * ntt + base + back - whole for ntt, base, back, whole in parts] == [131, 129, 141]
    assert savings(lambda column: cell(5, "Polymul", column)) == [28.9, 32.0, 17.4]


def test_table_6_gives_the_known_savings():
    def total(metric, combine=sum):
        return lambda c: combine(numbers(6, scheme="ntrulpr761", metric=metric, column=c))

    def row(name):
        return lambda column: cell(6, name, column)

    assert savings(total("cycles")) == [15.6, 16.3, 11.7]
    assert savings(total("stack")) == [15.8, 33.7, 31.9]
    assert savings(total("stack", max)) == [11.7, 19.7, 17.4]
    assert savings(row("sntrup761 Speed, G"), 2) == [1.05, 1.14, 0.86]
    assert [savings(row(f"sntrup761 Speed, {op}"))[2] for op in "ED"] == [7.9, 14.1]
    assert [savings(row(f"ntrulpr761 Speed, {op}"))[2] for op in "GED"] == [7.6, 11.9, 13.9]
    toom, *others = numbers(6, row="ntrulpr761 Speed, G")
    assert [toom - other for other in others] == [88487, 92354, 62708]


def test_a_table_keeps_its_shape_its_credit_and_its_warning():
    table = as_printed("ACC21", 5)
    assert list(table.rows[0]) == ["", "Toom-Cook", *OWN]
    assert table["Toom-Cook"] == [None, None, None, 223871]
    for words in "model-transcribed", "flags not stated", "without the reduction", "from pqm4":
        assert words in repr(table)
    assert repr(table).count("size-1530") == 1
    assert UNLIKE not in repr(table)
    assert "whole KEM operation" in repr(as_printed("ACC21", 6, metric="stack"))


def test_a_table_shows_each_value_as_it_is_printed():
    def texts(paper, table):
        return {text for line in as_printed(paper, table).grid()[0] for text in line}

    assert {"0.005", "12.140", "14,121"} <= texts("CDG19", 1)
    assert {"+101.9", "−13.0"} <= texts("KPC22", 4)
    assert {"12289", "2⁻²¹³"} <= texts("ABCG20", 1)
    callers = [row.partition(":")[0] for row in as_printed("CCHLY23", 18)[""]]
    assert callers == sorted(callers, key=callers.index)


@pytest.mark.parametrize(
    ("paper", "table", "words"),
    [
        ("CCHLY23", 5, "(columns “CDH+20”, “CHK+21”): processor Skylake"),
        ("CCHLY23", 5, "(column “NG21”): processor Cortex-A72"),
        ("CDG19", 3, "(row “Düll et al [8], ECC-255”): processor ATmega2560"),
        ("ABCG20", 3, "BKS19 (column “Previous work” in rows “Kyber 512 G” to “Kyber 1024 D”)"),
        ("KPC22", 3, "Warning (column “Stack, NTT” in rows “ntruhps2048677”, “ntruhrss701”, "),
    ],
)
def test_a_remark_on_a_part_of_a_table_names_its_cells(paper, table, words):
    assert words in as_printed(paper, table).note


def test_figures_from_two_clocks_show_both_with_a_warning():
    [value] = published("ACC21", 5, row="Polymul", kernel="good-1536")
    slow, fast = (
        replace(value, conditions=replace(value.conditions, clock=f"{mhz} MHz"))
        for mhz in (24, 168)
    )
    mixed = side_by_side([slow, fast])
    assert ["24 MHz" in text for text in mixed["conditions"]] == [True, False]
    for shown in repr(mixed), mixed._repr_html_():
        assert all(words in shown for words in (UNLIKE, "24 MHz", "168 MHz"))
    alike = repr(side_by_side([slow, slow]))
    assert UNLIKE not in alike
    assert "24 MHz" in alike


@pytest.mark.parametrize(
    ("wanted", "hint"),
    [({"paper": "ACC12"}, "ACC21"), ({"table": 70}, "1, 2, 3"), ({"colour": "red"}, "column")],
)
def test_asking_for_what_is_not_there_says_what_is(wanted, hint):
    with pytest.raises(InputError, match=hint):
        published(**wanted)


@pytest.mark.parametrize(
    ("cycles", "verdict"),
    [(13537, "a tie"), (13340, "a tie"), (13330, "2% fewer"), (13740, "a tie"), (13745, "2% more")],
)
def test_a_gap_inside_the_error_is_a_tie_once_the_timer_is_allowed_for(cycles, verdict):
    [base] = published("ACC21", 5, row="Basemul", kernel="good-1536")
    assert pairs.CyclePair(base, cycles).verdict == verdict
    assert f"{pairs.MODEL_ERROR:.1%} (assembly)" in costs.MODEL_ERROR


def test_our_stages_meet_the_rows_that_mean_the_same(ours):
    stages = {"forward_a": 100, "forward_b": 50, "multiply": 7, "inverse": 9, "calls": 1}
    found = {p.theirs.row: p.ours for p in acc21.stages(replace(ours, stages=stages))}
    assert found == {"NTT": 75, "Basemul": 7, "invNTT": 9}
    for other in {"ring": "sntrup653"}, {"target": "host"}, {"kernel": "general"}:
        with pytest.raises(InputError, match="compares with good-1536"):
            against_acc21(replace(ours, **other))


def words_in(picture):
    return " ".join(" ".join(text.get_text().split()) for text in picture.figure.findobj(Text))


def test_the_plot_draws_the_measurement_that_it_is_given(ours):
    words = words_in(against_acc21(replace(ours, cycles=159000, tables=4321)))
    for expected in "159,000", "4,321", "159,176", "a tie", "5% more", UNLIKE, ours.flags:
        assert expected in words
    assert "stored" not in words
    assert "modelled, stored" in words_in(against_acc21(replace(ours, stored="No emulator.")))


def test_the_figure_of_the_readme_shows_the_stored_measurement(ours):
    svg = (notebooks.ROOT / "docs" / "figures" / "good-1536.svg").read_text("utf-8")
    for figure in ours.cycles, ours.stack, ours.code, ours.tables:
        assert f"<!-- {figure:,} -->" in svg, "run scripts/readme_figure.py"


def test_the_pictures_of_the_chapter_count_what_goes_wrong():
    assert "12 of the 12 cells, one to a cell" in diagonal_walk("walk", 4, 3).alt
    assert "6 of the 12 cells, and collide in 6" in diagonal_walk("walk", 6, 2).alt
    assert "2 for these" in lift_window({"these": [5, -5, 6, -6]}, 11).alt


@pytest.mark.slow
def test_the_portable_design_is_the_same_chain_in_c():
    tuned = Kernel.named("sntrup761", "good-1536", "cortex-m4", small=True)
    plain = Kernel(tuned.strategy.schedule(design="portable"), "cortex-m4")
    assert plain.files == Kernel(plain.strategy, "host").files != tuned.files
    assert plain([2295] * 761, [1] * 761) == tuned([2295] * 761, [1] * 761)


def test_only_a_missing_tool_is_excused():
    with pytest.raises(InputError, match="no macro cooley"), if_installed():
        macro(Kernel.named("sntrup761", "good-1536", "cortex-m4", small=True), "cooley")


@pytest.mark.slow
@pytest.mark.parametrize("tool", [tools.ARM_CC, tools.QEMU_ARM], ids=lambda tool: tool.command)
@pytest.mark.parametrize(("name", "left_out"), [("05-tour", 0), ("32-a-kernel-in-assembly", 5)])
def test_without_a_cross_tool_a_chapter_shows_stored_figures(name, left_out, tool):
    source = notebooks.read(notebooks.NOTEBOOKS / f"{name}.ipynb")
    outputs = checks.outputs(notebooks.execute(source, **{tool.variable: "missing"}))
    texts = [output.get("text") or output.data["text/plain"] for output in outputs]
    assert sum(LEFT_OUT in text and tool.install in text for text in texts) == left_out
    assert any("modelled, stored" in text and tool.install in text for text in texts)
