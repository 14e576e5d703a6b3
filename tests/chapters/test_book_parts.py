"""The choice of states, the numbers, the index and the rings, with no browser."""

import ipywidgets
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from book import numbering, terms
from book.outputs import typeset_rings
from ringlab.errors import InputError
from ringlab.notebook import states


def control(count, default):
    return states.Control(label="", slider=True, values=[""] * count, default=default)


def test_a_subset_has_the_default_and_the_ends_and_then_ever_finer_steps():
    assert states.settings([control(9, 3)])[:6] == [(3,), (0,), (8,), (4,), (2,), (6,)]
    both = states.settings([control(9, 3), control(2, 0)])
    assert len(set(both)) == 18
    assert set(both[:10]) == {(3, 1), *((i, 0) for i in range(9))}


def test_a_slow_widget_is_cut_short_but_each_control_moves(monkeypatch):
    monkeypatch.setattr(states, "outputs_of", lambda function: [function()])
    widget = ipywidgets.interactive(lambda n=4, flag=True: (n, flag), n=(0, 8, 2))
    recorded = states.record(widget, seconds=-1)
    shown = [state["outputs"][0] for state in recorded["states"]]
    assert shown == [(4, True), (4, False), (0, True)]
    assert recorded["possible"] == len(states.record(widget)["states"]) == 10


def test_a_text_box_is_refused():
    with pytest.raises(InputError, match="name has no list of values"):
        states.record(ipywidgets.interactive(lambda name="a": None))


def chapter(*sources):
    return new_notebook(cells=list(map(new_markdown_cell, sources)))


def test_equations_are_numbered_outside_code_and_solutions():
    passed_over = "`$$a$$` <details>$$b$$</details> $c$"
    numbered = numbering.with_equations(chapter("# 9. T\n$$x$$", passed_over, "> $$\n> y\n> $$"))
    assert numbered == ["# 9. T\n$$x \\tag{9.1}$$", passed_over, "> $$\n> y \\tag{9.2}\n> $$"]


def test_the_index_has_terms_and_theorems_but_no_emphasis_or_titles():
    text = "# 9. T\n\n$a*b*c$ is *very* much a *gadget*, with a *twiddle\nfactor*."
    theorem = "**Theorem 9.1 (the bound).** So."
    ending = "## Summary\n\n*Gadgets*.\n\n## Further reading\n\n*A Title*"
    entries = terms.index({"09-crt-and-ntt": chapter(text, theorem, ending)})
    found = {entry.term.lower(): entry for entry in entries}
    assert list(found) == ["bound (t)", "gadgets", "twiddle", "twiddle factor", "zeta"]
    assert found["zeta"].see == "twiddle factor"
    assert found["bound (t)"].places[0].anchor == "theorem-9.1"
    places = found["gadgets"].places + found["twiddle factor"].places
    assert "a @*gadget*, with a @*twiddle" in terms.anchored(text, places, lambda _: "@")


def test_a_greek_letter_sorts_by_its_name():
    assert sorted(["plan", "Φₙ", "order"], key=terms.sort_key) == ["order", "Φₙ", "plan"]


def test_rings_are_typeset_and_columns_stay_in_line():
    typeset = typeset_rings("lift   Z_17[x]    3\nembed  Z_4591[x]  4\nSIZ_8 and \\mathbb{Z}_3")
    assert typeset == "lift   ℤ₁₇[x]     3\nembed  ℤ₄₅₉₁[x]   4\nSIZ_8 and \\mathbb{Z}_3"
