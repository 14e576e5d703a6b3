"""The reader's Neon lines run on the lanes that were given."""

import pytest

from ringlab import InputError
from ringlab.course import neon


@pytest.mark.slow
def test_lanes_keep_their_order_and_take_the_width_of_the_result():
    found = neon.run("smull2 c.4s, a.8h, b.h[1]; neg a.8h, a.8h", a=range(8), b=[0, -9000] * 4)
    assert found == {"c": [-36000, -45000, -54000, -63000], "a": [-i for i in range(8)]}


def test_a_batch_shares_the_registers_that_are_given_once():
    assert neon.run("add a.4s, a.4s, b.4s", a=[[1] * 4, [2] * 4], b=[10] * 4)["a"] == [
        [11] * 4,
        [12] * 4,
    ]


def test_a_chain_of_products_waits_for_each():
    assert neon.cycles("mul a.8h, a.8h, b.8h") == pytest.approx(5, abs=0.05)
    assert neon.step("add c.8h, a.8h, a.8h", a=21).rows[0]["[7]"] == 42


@pytest.mark.parametrize(
    ("code", "a", "cause"),
    [
        ("neg a.8h, a.8h", [1, 2, 3], "16, 8 or 4 lanes"),
        ("neg a.8h, a.8h", 70000, "does not fit"),
        ("mov x0, #1", 0, "must write a vector"),
    ],
)
def test_bad_input_is_refused(code, a, cause):
    with pytest.raises(InputError, match=cause):
        neon.run(code, a=a)
