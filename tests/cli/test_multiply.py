"""`ringlab multiply` reads users' files, and says on standard error what it skipped."""

import pandas as pd
import pytest

from ringlab.cli import main


@pytest.fixture
def times_x(capsys, tmp_path, monkeypatch):
    """The exit status, the product and the messages, for a file with this text."""
    monkeypatch.chdir(tmp_path)

    def times_x(text, *options):
        (tmp_path / "a").write_text(text)
        (tmp_path / "b").write_text("x")
        status = main(["multiply", "a", "b", "--ring", "0x11, x^4+1", *options])
        out, err = capsys.readouterr()
        return status, list(map(int, out.split())), err

    return times_x


@pytest.mark.parametrize("text", ["3x^2 + 2x + 1", "Pol([3, 2, 1])", "$1 = {1, 2, 3}"])
def test_a_clear_file_gives_its_product_and_no_message(times_x, text):
    assert times_x(text) == (0, [0, 1, 2, 3], "")


def test_what_was_skipped_is_said_every_time(times_x):
    said = "ringlab: a, line 1: skipped the text 'My key'\n"
    assert times_x("My key\n1 2 3") == times_x("My key\n1 2 3") == (0, [0, 1, 2, 3], said)


def test_a_first_zero_that_may_be_pandas_header_is_never_read_silently(times_x):
    status, product, message = times_x(pd.Series([5, 7]).to_csv(index=False))
    assert (status, product) == (0, [0, 0, 5, 7])
    assert "a, line 1: read 0 as the constant coefficient" in message
    for clear in "[0,\n5,\n7]", "0 5 7", pd.Series([0, 5, 7]).to_csv():
        assert times_x(clear) == (0, [0, 0, 5, 7], "")


def test_flints_modulus_must_be_the_rings(times_x):
    assert times_x("3 17  1 2 3")[:2] == (0, [0, 1, 2, 3])
    assert times_x("3 19  1 2 3")[:2] == (2, [])


def test_bare_hexadecimal_needs_its_option(times_x):
    assert times_x("12 13 a", "--hex") == (0, [0, 1, 2, -7], "")
    status, _, message = times_x("12 13 a")
    assert status == 2
    assert "give --hex" in message


def test_a_formula_of_too_high_a_degree_is_refused(times_x):
    assert "a has 5 coefficients, and the ring has room for 4" in times_x("x^4")[2]
