"""The three parts of a product form are read in their order."""

import pytest

from ringlab import InputError
from ringlab.files.positions import read_positions


def test_parts_may_have_their_own_names_and_no_others(tmp_path):
    file = tmp_path / "b"
    file.write_text("# mine\nf1: +0 −17\nf2 = -0\n\nf3: 5, 6\n", encoding="utf-16")
    assert read_positions(file) == [[(0, 1), (17, -1)], [(0, -1)], [(5, 1), (6, 1)]]
    file.write_text("f3: 1\nf1: 2\nf2: 3\n")
    with pytest.raises(InputError, match="line 1: 'f3:' is no position of f1"):
        read_positions(file)
