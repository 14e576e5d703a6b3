"""Every published cost has a figure of ours or a reason, and never loses its warnings."""

import json
from dataclasses import replace

import pytest

from ringlab import InputError, Kernel, Ring
from ringlab.cli import main
from ringlab.course.division import remainders
from ringlab.kernels import stored
from ringlab.papers import cchly23, cdg19, compare, published, survey
from ringlab.papers.comparison import METRICS, Comparison, table

TABLES = {"ABCG20": 7, "ACC21": 6, "CCHLY23": 19, "CDG19": 3, "KPC22": 4}


@pytest.fixture(scope="module")
def rows():
    return compare()


@pytest.fixture
def find(rows):
    by_place = {
        (r.theirs.paper, int(r.theirs.table), r.theirs.row, r.theirs.column): r for r in rows
    }
    return lambda *place: by_place[place]


def test_every_table_is_there_and_each_cost_has_its_conditions():
    for paper, count in TABLES.items():
        assert {int(value.table) for value in published(paper)} == set(range(1, count + 1))
    others = {"parameter", "index", "formula", "feature", "change"}
    assert {value.metric for value in published()} == {*METRICS, *others}
    for value in published():
        assert all(vars(value.conditions).values()) or value.metric in {*others, "calls"}


def test_each_cost_has_one_row_and_each_own_one_has_ours(rows):
    assert [row.theirs for row in rows] == [v for v in published() if v.metric in METRICS]
    for row in rows:
        if row.ours is None:
            assert not row.theirs.own
            assert row.theirs.work in row.why
        else:
            assert row.basis in ("modelled", "simulated")
            assert row.cost.stored
            assert not row.why


def test_a_cost_of_a_papers_own_that_is_left_unpaired_is_an_error(monkeypatch):
    monkeypatch.setitem(survey._PAIRINGS, "CDG19", [])
    with pytest.raises(InputError, match="paired with CDG19 Table 1"):
        compare("CDG19")


def test_ours_is_the_stored_figure_for_the_same_thing(find):
    def ours(kernel, ring, target):
        return stored.find(kernel, Ring(ring), target, True)

    tmvp = ours("tmvp", "ntruhrss701", "cortex-m4")
    assert find("KPC22", 3, "ntruhrss701", "Cycles, TMVPmul").ours == tmvp.cycles
    assert find("KPC22", 3, "ntruhrss701", "Stack, TMVPmul").ours == tmvp.stack + tmvp.static
    assert find("KPC22", 3, "ntruhrss701", "Stack, NTT").ratio is None
    assert find("KPC22", 4, "ntruhrss701 CPA Dec, cycles", "This work").published == 633_000
    rader = ours("good-rader-outer", "sntrup761", "cortex-a72")
    assert find("CCHLY23", 8, "Good-Rader-outer", "sntrup761").ours == rader.cycles
    unfolded = find("CCHLY23", 13, "Good-Rader-outer: polymul", "Total")
    assert unfolded.ours == rader.cycles - rader.stages["rq_reduce"]
    thomas = ours("good-thomas", "sntrup761", "cortex-a72").stages
    one = find("CCHLY23", 14, "NTT (×2)", "sntrup761").ours
    assert abs(2 * one - thomas["ntt_a"] - thomas["ntt_b"]) <= 1
    small = ours("karatsuba", "3, x^653-x-1", "avr")
    assert find("CDG19", 2, "R/3 × R/3 multiplication", "Size").ours == small.code + small.tables


def test_a_stages_calls_and_cycles_make_its_total(find):
    for count in published("CCHLY23", metric="calls"):
        calls, each, total = (
            find("CCHLY23", int(count.table), count.row, c) for c in ("Count", "Cycles", "Total")
        )
        assert abs(calls.ours * each.ours - total.ours) <= calls.ours / 2
        assert each.ratio is None or calls.ours == calls.published


def test_the_meter_counts_calls():
    cost = Kernel.named("ntruhps2048677", "toeplitz-tc", "cortex-a72").measure()
    # Toom-5 leaves nine products.
    assert (cost.entries["polymul"], cost.entries["polymul_toeplitz_16x16"]) == (1, 9)
    assert cost.entries == cchly23.ours("toeplitz-tc", "ntruhps2048677").entries


@pytest.mark.slow
def test_the_stored_times_of_the_division_are_those_of_the_simulator():
    cycles = remainders("attiny45", "-O2", function="__udivmodhi4").cycles
    stored_counts = {time: one.calls for time, one in cdg19.division().items()}
    assert stored_counts == {time: cycles.count(time) for time in set(cycles)}


@pytest.mark.parametrize(
    ("place", "words"),
    [
        (("ACC21", 5, "Polymul", "Toom-Cook"), "without the reduction"),
        (("CCHLY23", 1, "Performance", "pqm4"), "without the reduction"),
        (("ACC21", 5, "NTT", "Good's Trick"), "no clock"),
        (("KPC22", 3, "ntruhps2048677", "Stack, NTT"), "leaves out most of its RAM"),
        (("CCHLY23", 9, "ntruhps2048677 Toom-Cook", "Encapsulation"), "not their generator"),
        (("CCHLY23", 13, "Good-Rader-outer: Good-Rader-17", "Cycles"), "only the totals"),
        (("CCHLY23", 18, "crypto_kem_enc: ZEncrypt", "sntrup761"), "in other places"),
    ],
)
def test_a_warning_goes_wherever_its_row_goes(find, place, words):
    row = find(*place)
    shown = table([row])
    assert "[1]" in shown["see"][0]
    for text in repr(shown), shown._repr_html_(), " ".join(row.as_dict()["warnings"]):
        assert words in text


def test_a_verdict_allows_for_the_models_error_and_the_timer():
    [value] = published("ACC21", 5, row="Basemul", kernel="good-1536")
    exact = Comparison(value, value.number)
    verdicts = [
        exact,
        replace(exact, timer=46),
        replace(exact, timer=46, tie=0.015),
        replace(exact, ours=value.number // 2, tie=0.015),
        replace(exact, comparable=False),
    ]
    expected = ["equal", "under 1% more", "a tie", "50% fewer", "not comparable"]
    assert [row.verdict for row in verdicts] == expected


def test_the_command_needs_no_tools(capsys, monkeypatch, rows):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("subprocess.Popen", None)
    assert main(["compare", "--json"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert [(d["paper"], d["table"], d["published"], d["ours"], d["basis"]) for d in data] == [
        (r.theirs.paper, int(r.theirs.table), r.published, r.ours, r.basis) for r in rows
    ]
    assert all((d["why"] is None) != (d["ours"] is None) for d in data)
    assert main(["compare", "--paper", "acc21"]) == 0
    text = capsys.readouterr().out
    assert "ACC21 Table 6" in text
    assert "KPC22" not in text


@pytest.mark.parametrize("key", ["ACC12", ""])
def test_an_unknown_paper_is_refused(capsys, key):
    assert main(["compare", "--paper", key]) == 2
    assert "ABCG20, ACC21" in capsys.readouterr().err


def test_a_share_keeps_the_digits_of_print(find):
    rows = [find("CDG19", 1, cycles, "%") for cycles in ("193", "198")]
    assert [line[3:5] for line in table(rows).grid()[0][1:]] == [["0.005"] * 2, ["12.140"] * 2]
    assert (
        replace(find("ABCG20", 5, "Kyber G", "Dimension 512"), ours=79).verdict == "3 points more"
    )
