"""Strategies as text: every trick comes back, and a bad file says what is wrong with it."""

from pathlib import Path

import numpy as np
import pytest
from sage.all import QQ, ZZ, oo

from ringlab import InputError, Strategy
from ringlab.kernels.portable import portable
from ringlab.rings.workload import Workload
from ringlab.strategies import saved
from ringlab.transforms import schemes
from ringlab.transforms.cut import cut

X = ZZ["x"].gen()
GOOD = 'ringlab strategy 1\nring: 17, x^3-x-1\nsmall: no\nembed("x^8-1")\ncooley_tukey(2)\nend\n'
STRATEGIES = {
    "no trick": lambda: Strategy("2, x+1"),
    "Sage's values": lambda: Strategy("17, x^3-2").embed(X**8 - 1).cooley_tukey(ZZ(2), np.int8(2)),
    "points": lambda: Strategy("17, x^6-2").toeplitz().toom(3, [0, 1, -1, QQ(1) / 2, oo]),
    "a scheme": lambda: Strategy("17, x^6-2").embed().scheme(schemes.toom(3)),
    "a convolution": lambda: Strategy("4591, x^5-1").rader(5, lambda s: s.cooley_tukey(2)),
    "branches": lambda: (
        Strategy("97, x^32-1")
        .cooley_tukey(2, layers=2)
        .separate(lambda k: k % 2)
        .branch(Strategy.cooley_tukey, lambda s: s.separate(int).branch(None, Strategy.twist))
    ),
    "a ternary b": lambda: Strategy("17, x^6-2", small=True).lift(769).embed().by_signs(),
    "a workload": lambda: Strategy("4591, x^8+1", Workload(2, 1, b_weight=3)).lift(17),
}


@pytest.mark.parametrize("name", STRATEGIES)
def test_a_saved_strategy_comes_back_as_the_same_code(name, tmp_path):
    strategy = STRATEGIES[name]()
    strategy.save(tmp_path / "file")
    loaded = Strategy.load(tmp_path / "file")
    assert portable(loaded).files == portable(strategy).files
    assert (loaded.workload, saved.text(loaded)) == (strategy.workload, saved.text(strategy))


def test_format_1_is_read_with_comments_and_any_line_ends(tmp_path):
    (tmp_path / "file").write_bytes(f"\ufeff# Mine\n\n{GOOD}".replace("\n", "\r\n").encode())
    assert saved.text(Strategy.load(tmp_path / "file")) == GOOD


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (GOOD, "", "no strategy file"),
        ("strategy 1", "strategy 2", "format 2, and this ringlab reads format 1"),
        ("end\n", "", "cut short"),
        ("17, x^3", "17, 2x^3", "line 2: .*monic"),
        ("small: no", "small: 0", "line 3: small is yes or no"),
        ("tukey(2)", "tukey(2, 4)", "line 5: .*cannot take 4 layers"),
        ("tukey(2)", "tukey(2, depth=1)", "line 5: .*wrong arguments"),
        ("tukey(2)", "tukey(2", "line 5: .*no chain of tricks"),
        ("tukey(2)", "tukey(1 + 1)", "line 5: expected an integer"),
        ("tukey(2)", "tukey(len('ab'))", "line 5: expected an integer"),
        ("cooley_tukey(2)", "save('copy')", "line 5: no trick is named 'save'"),
        ("cooley_tukey(2)", "branch(3)", "line 5: .*wrong arguments"),
        ("cooley_tukey(2)", "embed(" + "[" * 999, "line 5: .*no chain of tricks"),
    ],
)
def test_a_bad_file_says_where_and_why(old, new, cause, tmp_path):
    (tmp_path / "file").write_text(GOOD.replace(old, new))
    with pytest.raises(InputError, match=cause):
        Strategy.load(tmp_path / "file")


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    file, start = tmp_path / "file", Strategy("17, x^8+1")
    file.write_text(GOOD)
    with pytest.raises(InputError, match="trick of your own"):
        start.then(lambda product: cut(product, 2)).save(file)
    with pytest.raises(InputError, match="strict=False"):
        Strategy("17, x^8+1", strict=False).save(file)

    def disk_full(path, *_, **__):
        path.touch()
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", disk_full)
    with pytest.raises(InputError, match="No space left"):
        start.save(file)
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], GOOD)
