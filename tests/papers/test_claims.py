"""The checks of the papers' claims can come out either way, and every correction passes."""

from dataclasses import replace

import pytest

from ringlab import InputError, Ring, Strategy
from ringlab.papers import claims, records
from ringlab.papers.claims import abcg20, cchly23, cdg19, finding, kpc22, toeplitz_counts
from ringlab.papers.claims.finding import figures, proved, tally, tried


@pytest.mark.slow
def test_each_paper_has_all_three_verdicts():
    assert [row["paper"] for row in claims.summary().rows] == list(records.references())
    assert all(all(row.values()) for row in claims.summary().rows)


def test_each_correction_passes_the_check_that_the_text_fails():
    misprints = [one for one in claims.findings() if one.mended is not None]
    assert len(misprints) > 30
    assert [one for one in misprints if one.holds or not one.mended] == []


@pytest.mark.parametrize(
    ("paper", "verdict", "words"),
    [
        ("ACC21", "differs", "With 2368115199"),
        ("ACC21", "differs", "15.8, 33.7; all agree but 39"),
        ("ACC21", "confirmed", "17.4, 32.0"),
        ("ABCG20", "confirmed", "39 of 39 cells"),
        ("CCHLY23", "differs", "12 × 532 is 6384"),
        ("CCHLY23", "differs", "273 divide it"),
        ("CDG19", "confirmed", "8612 < 9242"),
        ("KPC22", "differs", "-19.17; all agree but -15.5"),
        ("KPC22", "confirmed", "65n/4 − 20"),
    ],
)
def test_known_findings(paper, verdict, words):
    assert any(words in found for found in claims.table(paper, verdict)["we find"])


def test_only_a_difference_has_a_cause():
    for row in claims.table().rows:
        assert (row["cause"] is not None) == (row["verdict"] == "differs")


@pytest.mark.parametrize(
    ("checks", "place", "claim"),
    [
        (abcg20._costs, ("ABCG20", "6", "Kyber 256", "NTT"), "Each cell is a sum"),
        (cchly23._ratios, ("CCHLY23", "8", "NG21", "ntruhps2048677"), "Times faster than earlier"),
        (cdg19._costs, ("CDG19", "1", "200", "Frequ."), "The library's division"),
        (kpc22._costs, ("KPC22", "3", "ntruhps2048509", "Cycles, NTT"), "Most per cent saved"),
    ],
)
def test_a_changed_cell_turns_its_verdict(monkeypatch, checks, place, claim):
    def holds():
        return next(one.holds for one in checks() if one.claim.startswith(claim))

    assert holds()
    changed = [
        replace(v, value=str(v.number + 1000))
        if (v.paper, v.table, v.row, v.column) == place
        else v
        for v in records.published()
    ]
    monkeypatch.setattr(records, "_values", lambda: changed)
    assert not holds()


@pytest.mark.parametrize(
    ("printed", "ours", "holds"),
    [
        ("3.1", 3.17, True),
        ("3.2", 3.17, True),
        ("3.0", 3.17, False),
        ("3.10", 3.17, False),
        ("24", 25, False),
        ("-1.1", 1.1, False),
    ],
)
def test_a_figure_may_be_rounded_or_cut_off(printed, ours, holds):
    assert figures("", "", printed, [ours]).holds is holds


def test_no_results_are_no_pass():
    assert [tally(results, "")[0] for results in ([], [1, 0], [1, 1])] == [False, False, True]


def test_a_chain_with_too_few_bits_is_neither_proved_nor_right():
    chain = Strategy(Ring(2**14, "x^29-1"), strict=False).toeplitz(32).toom(4)
    assert (proved(chain)[0], tried(chain)[0]) == (False, False)
    assert tried(finding.strategy("tmvp", "ntruhps2048509"))[0]


def test_the_schedule_is_compared_with_the_printed_rows():
    assert toeplitz_counts.four_way().right
    assert not toeplitz_counts.four_way(((1,) * 7, *toeplitz_counts.MATRIX[1:])).right


@pytest.mark.parametrize("wanted", [{"paper": "ACC12"}, {"verdict": "wrong"}])
def test_asking_for_what_is_not_there_says_what_is(wanted):
    with pytest.raises(InputError, match="there are"):
        claims.findings(**wanted)
