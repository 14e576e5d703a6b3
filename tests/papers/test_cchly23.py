"""CCHLY23's tables hold by its own arithmetic, and our stored figures meet them."""

import pytest

from ringlab.papers import cchly23, published
from ringlab.papers.cchly23_routines import routines

KERNELS = [(mark.ours.kernel, mark.ours.ring) for mark in cchly23.marks()[:7]]


def cell(table, row, column):
    [value] = published("CCHLY23", table, row=row, column=column)
    return value.number


def test_all_nineteen_tables_are_there():
    assert {int(value.table) for value in published("CCHLY23")} == set(range(1, 20))


def test_each_total_is_its_count_times_its_cycles_except_where_a_note_says():
    for count in published("CCHLY23", metric="calls"):
        [total] = published("CCHLY23", count.table, row=count.row, column="Total")
        assert (count.number * cell(count.table, count.row, "Cycles") == total.number) != bool(
            total.note
        )


def test_the_abstracts_ratios_follow_from_the_tables():
    ntru, prime = "ntruhps2048677", "sntrup761"
    assert round(cell(8, "NG21", ntru) / cell(8, "Toeplitz-TC", ntru), 2) == 2.18
    assert round(cell(8, "Haa21", prime) / cell(8, "Good-Rader-outer", prime), 1) == 6.7
    for table, old, new, ratios in (
        (9, f"{ntru} NG21", f"{ntru} Toeplitz-TC", [7.67, 2.48, 1.77]),
        (10, "ntrulpr761 Haa21", "ntrulpr761 Good-Rader-outer", [3.01, 2.87, 3.25]),
    ):
        columns = "Key generation", "Encapsulation", "Decapsulation"
        assert [round(cell(table, old, c) / cell(table, new, c), 2) for c in columns] == ratios


def test_each_kernel_takes_no_more_than_its_authors_code_in_the_model():
    table_8 = {(v.kernel, v.scheme): v.number for v in published("CCHLY23", 8) if v.own}
    assert table_8 == {(m.ours.kernel, m.ours.ring): m.published for m in cchly23.marks()[:7]}
    assert all(mark.ours.cycles <= mark.modelled for mark in cchly23.marks())


@pytest.mark.parametrize(("kernel", "ring"), KERNELS)
def test_our_stages_fill_the_papers_rows(kernel, ring):
    *_, rest, whole = cchly23.stage_table(kernel, ring).rows
    assert 0 <= rest["ours, modelled"] < 0.05 * whole["ours, modelled"]
    assert 0 <= rest["published"] < 0.1 * whole["published"]


@pytest.mark.parametrize("table", [9, 10])
def test_each_kem_row_is_met(table):
    assert all(match.default.ratio <= match.ratio <= 1.25 for match in cchly23.kem_matches(table))


@pytest.mark.parametrize("table", [17, 18, 19])
def test_each_routine_is_found_in_our_profile(table):
    assert all(0 < one.ours <= one.cost.cycles for one in routines(table))
