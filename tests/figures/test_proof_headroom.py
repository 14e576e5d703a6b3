"""A proof's picture shows its spare bits and names its stages, and a notebook shows it."""

from dataclasses import replace
from itertools import combinations
from math import log2

import pytest

from ringlab import InputError, Kernel
from ringlab.prover.proof import Proof
from ringlab.prover.stages import StageRange

PROVED = Proof(
    "proved",
    "mul",
    "every a",
    output_range=(-4096, 4095),
    instructions=1000,
    stages=[
        StageRange("mul_lay_out", range(1, 10), 16, (0, 2047)),
        StageRange("mul_split_matrix", range(10, 30), 16, (-32768, 32767)),
        StageRange("mul_clear", range(30, 40), None, None),
        StageRange("mul_multiply", range(40, 1000), 16, (-4096, 4095)),
    ],
    fullness=[(0, 0.25), (500, 0.5), (900, 2**-7)],
)


def test_it_draws_the_spare_bits_of_what_is_read_and_of_what_is_stored():
    picture = PROVED.plot()
    (axes,) = picture.figure.axes
    (read,) = (line for line in axes.lines if line.get_label() == "fullest word read")
    assert read.get_xydata().tolist() == [[0, 2], [500, 1], [900, 7]]
    stored = [lines.get_segments()[0].tolist() for lines in axes.collections]
    assert stored == [[[1, 4], [10, 4]], [[40, 3], [1000, 3]]]
    assert [(patch.get_x(), patch.get_width()) for patch in axes.patches] == [(10, 20)]
    assert axes.get_ylim()[0] > 7
    assert "50% full, near instruction 500" in picture.alt


def test_the_names_of_short_stages_do_not_overlap():
    picture = PROVED.plot()
    picture.png()
    names = picture.figure.axes[0].texts
    assert [name.get_text() for name in names] == ["lay_out", "split_matrix", "clear", "multiply"]
    boxes = [name.get_bbox_patch().get_window_extent() for name in names]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_a_function_in_which_every_word_wraps_has_a_picture():
    assert replace(PROVED, fullness=[], stages=PROVED.stages[1:2]).plot().png()


def test_an_open_proof_has_no_picture():
    with pytest.raises(InputError, match="this is open"):
        replace(PROVED, status="open").plot()


@pytest.mark.parametrize(("status", "pictures"), [("proved", 1), ("open", 0), ("refuted", 0)])
def test_a_notebook_shows_the_report_and_any_picture(status, pictures, monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda one, **_: shown.append(one))
    replace(PROVED, status=status)._ipython_display_()
    report, *others = shown
    assert "mul_multiply" in report["text/html"]
    assert status in report["text/plain"]
    assert [one.name for one in others] == ["proof-of-1000"] * pictures


@pytest.mark.slow
def test_a_real_kernel_ends_with_the_spare_bits_of_a_centred_residue():
    proof = Kernel.named("kyber768", target="cortex-m4").prove()
    picture = proof.plot()
    last = picture.figure.axes[0].collections[-1].get_segments()[0]
    assert last[0][1] == pytest.approx(15 - log2(1665))
    assert len(picture.png()) < 60_000
