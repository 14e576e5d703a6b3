"""What a verdict holds, and how it prints."""

import re
from dataclasses import replace

import pytest

from ringlab import InputError
from ringlab.course.profile import profile
from ringlab.judge import check
from support.judged import AVR, M4, RING, SCHOOLBOOK, in_c
from support.paths import ROOT


@pytest.mark.slow
def test_the_manual_lists_the_whole_verdict():
    page = (ROOT / "docs" / "checking.md").read_text()
    rows = re.findall(r"^\| (`.*?) \|", page.split("## The verdict")[1].split("\n#")[0], re.M)
    listed = set(re.findall(r"\w+", " ".join(rows)))
    verdict = check(in_c(RESULT="c[k] = 1"), RING, AVR)
    assert listed == {name for name in dir(verdict) if name[0] != "_"}
    headline = {"cycles", "basis", "stack", "static", "code", "tables"}
    assert set(verdict.as_dict()) == listed - {"table", "as_dict", "save_input"} | headline
    assert [name for name in dir(verdict.faults[0]) if name[0] != "_"] == [
        "details",
        "kind",
        "message",
    ]


@pytest.mark.slow
def test_only_a_sound_kernel_has_a_profile():
    verdict = check(SCHOOLBOOK, RING, M4)
    assert profile(verdict).cycles == verdict.measurement.cycles
    with pytest.raises(InputError, match="mend its faults"):
        profile(replace(verdict, _metered=None))


@pytest.mark.slow
def test_a_sparse_input_shows_the_entries_that_are_not_zero():
    verdict = check(in_c(RESULT="c[k] = centred(r) + a[15]"), "3329, x^16+1", AVR)
    assert "a = -1664 at 15, and 0 elsewhere" in str(verdict)
