"""The planner's progress on a terminal, in a log and in a function."""

import io
import re
import sys

import pytest

from ringlab import plan
from ringlab.planner.progress import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def two_steps(wanted):
    with progress(wanted) as shown:
        shown.expect(2)
        shown.say("first")
        shown.say("second")


@pytest.mark.slow
def test_a_terminal_gets_a_bar_that_ends_at_the_proof_and_goes_away(monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    plan("17, x^4+1")
    *drawn, last = filter(None, sys.stderr.getvalue().split("\r"))
    steps = [tuple(map(int, re.search(r"(\d+)/(\d+)", line).groups())) for line in drawn[1:]]
    assert [done for done, _ in steps] == list(range(len(steps)))
    assert steps[-1] == (len(steps) - 1, len(steps))
    assert "proving" in drawn[-1]
    assert last.isspace()


@pytest.mark.parametrize(
    ("stream", "wanted", "written"),
    [
        (Terminal, False, ""),
        (io.StringIO, None, ""),
        (io.StringIO, True, "planning: first\nplanning: second\n"),
    ],
)
def test_no_bar_is_drawn_unwanted_or_into_a_log(stream, wanted, written, monkeypatch):
    monkeypatch.setattr(sys, "stderr", stream())
    two_steps(wanted)
    assert sys.stderr.getvalue() == written


def test_a_function_hears_each_step():
    heard = []
    two_steps(heard.append)
    assert heard == ["first", "second"]
