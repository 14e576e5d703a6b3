"""Coefficient files that are ambiguous or unusable are refused, with the line and the cause."""

import os

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ringlab import InputError
from ringlab.files import read_coefficients
from ringlab.files.coefficients import parse
from ringlab.files.text import Piece

REFUSED = [
    ("12\n1,234\n5\n", 2, "thousands mark"),
    ("1,234\n2,295\n", 1, "thousands mark"),
    ("1,234", 1, "thousands mark"),
    ("12\n1 234\n5\n", 2, "thousands mark"),
    ("12 1\u202f234 5", 1, "thousands mark"),
    ("1,234,567\n2,345,678\n", 1, "thousands mark"),
    ('a\n12\n"1,234"\n', 3, "thousands mark"),
    ("12\n1.234\n", 2, "thousands mark"),
    ("12\n1.000\n", 2, "thousands mark"),
    ("1.5\n2\n", 1, "fraction"),
    ("1/2\n2\n", 1, "fraction"),
    ("1;2,5;3", 1, "fraction"),
    ("[1,\n 7/2]", 2, "fraction"),
    ("1,5 2,5 3,5", 1, "mixes separators"),
    ("[1 -2, 3]", 1, "mixes separators"),
    ("1\n2.30E+03\n", 2, "rounded"),
    ("1.234567890123456768e+18", 1, "rounded"),
    ("1\n2\n\n4\n", 3, "empty line"),
    ("1 2 3\n\n4 5 6\n", 2, "empty line"),
    ('a\n1\n""\n4\n', 3, "empty line"),
    ("1,,3", 1, "gap"),
    (",2,3", 1, "gap"),
    ("[1,\n,3]", 2, "gap"),
    (",a\n0,5\n1,\n2,7\n", 3, "gap"),
    ("1,2,3,4\n5,6,7,\n8,9,1,2\n", 2, "gap"),
    ("NaN\n1\n2\n", 1, "stands for a value"),
    ("#N/A\n1\n2\n", 1, "stands for a value"),
    ("1\n#DIV/0!\n2\n", 2, "stands for a value"),
    ("1,####,2", 1, "stands for a value"),
    ("5,6\n7,8\n9,1\n", 1, "a row of a table"),
    ("a,b\n0,6\n1,8\n2,1\n", 2, "2 columns"),
    ("a,b,c\n5,6,7\n7,8,9\n", 2, "3 columns"),
    ("0,5,6\n1,7,8\n2,9,1\n", 1, "may be an index"),
    ("degree,value\n2,5\n1,6\n0,7\n", 2, "'2' where 0 is due"),
    ("degree,value\n1,5\n2,6\n3,7\n", 2, "'1' where 0 is due"),
    (",a\n0,5\n1,6\n3,7\n", 4, "'3' where 2 is due"),
    ("degree,value\n0,\n1,\n2,\n", 2, "0 columns of data"),
    ("degree\n0\n1\n2\n", 1, "only an index"),
    ("index,value\n1,5\n2,6\n", 2, "'1' where 0 is due"),
    (",c0,c1,c2\n5,6,7", 1, "not named 0, 1, 2"),
    ("value\n\n6\n7\n", 2, "gap"),
    ('0\n""\n6\n7\n', 2, "empty line"),
    ('mine\n""\n6\n7\n', 2, "gap"),
    ("value\nabout 5\n6\n7\n", 2, "not an integer"),
    (pd.DataFrame([[5, 6, 7], [8, 9, 1]]).to_csv(), 2, "3 columns"),
    (pd.DataFrame([[5, 6, 7], [8, 9, 1]]).to_csv(index=False), 1, "header or values"),
    ("0\n5.0\n7.0\n", 1, "header or a coefficient"),
    ("0 1 2\n5 6 7\n", 1, "header or values"),
    ("3\n5 6 7\n", 1, "may be a length"),
    ("0000000 15 16 19\n0000006 1 2 3\n", 1, "addresses"),
    ("1\n2\nand b\n3\n", 3, "not an integer"),
    ("1\n2\nTotal,3\n", 3, "'Total'"),
    ("a: 1 2 3\nb: 4 5 6\n", 1, "'a:'"),
    ("1O\n2\n", 1, "not an integer"),
    ("l2\n2\n", 1, "not an integer"),
    ("âˆ’5\n2\n", 1, "not an integer"),
    ("-\n2\n", 1, "not an integer"),
    ("5 (constant term)\n2\n", 1, "not an integer"),
    ("1\n7//2\n", 2, "not an integer"),
    ("1\n2²\n", 2, "not an integer"),
    ("1\n/* open\n2\n", 2, "never closed"),
    ("ff\n10\n20\n", 1, "write 0x"),
    ("10 1e3 20", 1, "write 0x"),
    ("# hex\n10\n20\n", 1, "give --hex"),
    ("int a[] = {9,\n010};", 2, "octal"),
    ("010, 020, 030", 1, "octal"),
    ("int16_t a[] = {1,\n0xFFFF};", 2, "holds it as -1"),
    ("polymul_t a[] = {0xFFFF};", 1, "holds it as -1"),
    ("$1 = {0x5, 0xffff}", 1, "holds it as -1"),
    ("short a[] = {40000};", 1, "holds it as -25536"),
    ("uint16_t a[] = {-1};", 1, "holds it as 65535"),
    ("int a[2] = {1, 2, 3};", 1, "array of 2 has 3"),
    ("int a[9] = {1, [5] = 2};", 1, "not an integer"),
    ("int a[] = {1,\n#if 0\n2,\n#endif\n3};", 2, "#if 0"),
    ("int a[] = {1, 2};\nint b[] = {3, 4};", 2, "one list"),
    ("[1, 2]\n[3, 4]", 2, "one list"),
    ("[1, 2] * 3", 1, "one list"),
    ("[1, 2, 3][::-1]", 1, "one list"),
    ("a = reversed([1, 2, 3])", 1, "their order"),
    ("[[1, 2],\n [3, 4]]", 2, "one list"),
    ("a = [1, 2,\n3,", 2, "never closed"),
    ("vector([1, 2]", 1, "cut short"),
    (repr(np.arange(2000)), 1, "left out"),
    (str(np.arange(2000)), 1, "left out"),
    (repr(pd.Series(range(100))), 6, "left out"),
    ("0,1,2\n7,8,9\n", 1, "header or values"),
    ('"0"\n5\n7\n', 1, "header or a coefficient"),
    ("0 5 6 7\n3 8 9 1\n6 2 2 2\n", 1, "may be an index"),
    # Two polynomials
    ("# a\n1\n2\n# b\n3\n4\n", 4, "start of another polynomial"),
    ("# a\n1 2 3\n# b\n4 5 6\n# c\n7 8 9\n", 3, "start of another polynomial"),
    ("1, 2,\n/* b */\n3, 4", 2, "start of another polynomial"),
    ("1 2 3\n\n4 5 6\n\n7 8 9\n", 2, "start of another polynomial"),
    ("1 2 3  # a\n4 5 6  # b\n", 1, "a polynomial of its own"),
    ("x + 1\nx + 2", 2, "does not continue"),
    ("a = x + 1\nb = x + 2", 2, "does not continue"),
    ("x^2 + 1\n-x + 2", 2, "does not continue"),
    ("3*x^2 + 1\n5", 2, "does not continue"),
    # A damaged first value
    ("S12\n5\n7\n", 1, "'S12' is not an integer"),
    ("title\nq-7\n5\n", 2, "not an integer"),
    ("S12 5\n7 8 9\n", 1, "'S12' is not an integer"),
    ("S12,5,7\n1,2,3\n", 1, "'S12' is not an integer"),
    # Another order, index or modulus
    (repr(pd.Series([5, 6, 7], index=[0, 1, 3])), 3, "'3' where 2 is due"),
    (repr(pd.Series([5, 6, 7])[::-1]), 1, "'2' where 0 is due"),
    (repr(pd.Series([5, 6, 7])[1:]), 1, "'1' where 0 is due"),
    (pd.Series([5, 6, 7])[1:].to_csv(), 2, "'1' where 0 is due"),
    (pd.Series([5, 6, 7], index=[0, 2, 3]).to_csv(), 3, "'2' where 1 is due"),
    (repr(pd.DataFrame([5, 6, 7], index=[0, 2, 3])), 3, "'2' where 1 is due"),
    (repr(pd.DataFrame([[5, 6, 7]], columns=[2, 1, 0])), 1, "not named 0, 1, 2"),
    ("c2,c1,c0\n5,6,7", 1, "not named 0, 1, 2"),
    ("x^2,x,1\n5,6,7", 1, "not named 0, 1, 2"),
    ("term,value\nx^2,5\nx,6\n", 2, "2 columns"),
    ("pd.Series([5, 6], index=[1, 0])", 1, "cannot be read here"),
    (str(np.poly1d([3, 2, 1])), 2, "not an integer"),
    ("np.poly1d([1, 2], True)", 1, "cannot be read here"),
    ("list(np.poly1d([3, 2, 1]))", 1, "their order"),
    ("Vecrev([1, 2, 3])", 1, "their order"),
    ("Set([1, 2, 3])", 1, "their order"),
    (repr(np.polynomial.Chebyshev([1, 2, 3])), 1, "their order"),
    (repr(np.polynomial.Polynomial([1, 2], domain=[0, 1])), 1, "cannot be read here"),
    ("? Vec(f)\n%2 = [3, 2, 1]", 1, "do not run from degree 0 up"),
    ("# highest degree first\n3\n2\n1", 1, "do not run from degree 0 up"),
    ("{0: 1, 2: 3}", 1, "dictionary"),
    ("[(0, 1), (2, 3)]", 1, "one list"),
    ("poly a = {3, {1, 2, 3}};", 1, "cannot be read here"),
    ("{.length = 3, .coeffs = {1, 2, 3}}", 1, "not an integer"),
    ("$1 = {1, 2, 3...}", 1, "left out"),
    ("$1 = {0 <repeats 999999999 times>}", 1, "16,384"),
    ("vector(GF(17), [1, 2])", 1, "modulo 17, not 4591"),
    ("Mod(1, 17)*x + Mod(2, 17)", 1, "modulo 17, not 4591"),
    ("3 17  1 2 3", 1, "FLINT"),
    ("5 4591  1 2 3", 1, "FLINT"),
    ("3 4591 1 2 3", 1, "FLINT"),
    ("2  1 -1", 1, "FLINT"),
    ("x^2 + y", 1, "two variables"),
    ("x/2 + 1", 1, "found '/'"),
    ("x^99999", 1, "past the limit"),
    ("9" * 5000, 1, "too long for one value"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("text", "line", "cause"), REFUSED, ids=lambda value: str(value)[:30])
def test_what_is_ambiguous_is_refused_with_file_line_and_cause(read, text, line, cause):
    with pytest.raises(InputError) as error:
        read(text)
    assert f"a.txt, line {line}: " in str(error.value)
    assert cause in str(error.value)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no coefficients"),
        (b"title\n# 1\n\n", "no coefficients"),
        (b"[]", "no coefficients"),
        ("1\n2\n".encode("utf-16-le"), "as UTF-8"),
        (bytes(range(256)), "not plain text"),
        (np.arange(100, dtype=np.int16).tobytes(), "np.savetxt"),
        (b"PK\x03\x04...", "save a workbook as CSV"),
        (b"1\n" * 3_000_000, "larger than"),
        (b"1\n" * 2_000_000, "too long"),
        (b"[" * 300_000, "line 1"),
        (b" " * 300_000 + b"title", "no coefficients"),
    ],
    ids=range(11),
)
def test_unusable_files_are_refused(read, content, cause):
    with pytest.raises(InputError) as error:
        read(content)
    assert cause in str(error.value)
    assert len(str(error.value)) < 400


@pytest.mark.parametrize(
    ("text", "cause"), [("12.0", "not hexadecimal"), ("0a1b2c3d" * 4, "separators missing")]
)
def test_what_is_not_one_hexadecimal_value(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, hexadecimal=True)


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(InputError, match=r"none\.txt: No such file"):
        read_coefficients(tmp_path / "none.txt")
    with pytest.raises(InputError, match="Is a directory"):
        read_coefficients(tmp_path)
    with pytest.raises(InputError, match="no coefficients"):
        read_coefficients(os.devnull)


@pytest.mark.slow
@settings(deadline=None, derandomize=True, database=None, max_examples=500)
@given(
    st.lists(
        st.sampled_from(
            [*"012,;\t \n\n\"'[]{}()#=:-.ax", "0x", "^", "Pol(", "dtype: int64", "sep=;"]
        )
    )
)
def test_any_text_is_read_or_refused_and_never_crashes(pieces):
    try:
        values = parse(Piece("a", 1, "".join(pieces)), 17)
    except InputError:
        return
    assert all(type(value) is int for value in values)
