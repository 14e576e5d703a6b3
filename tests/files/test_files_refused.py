"""Coefficient files that are ambiguous or unusable are refused, with the line and the cause."""

import os
import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ringlab import InputError
from ringlab.files import read_coefficients
from ringlab.files.cells import Unreadable
from ringlab.files.coefficients import parse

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
    ("5,6\n7,8\n9,1\n", 1, "2 columns"),
    ("a,b\n0,6\n1,8\n2,1\n", 2, "2 columns"),
    ("a,b,c\n5,6,7\n7,8,9\n", 2, "3 columns"),
    ("0,5,6\n1,7,8\n2,9,1\n", 1, "2 columns"),
    ("degree,value\n2,5\n1,6\n0,7\n", 2, "'2' where 0 is due"),
    ("degree,value\n1,5\n2,6\n3,7\n", 2, "'1' where 0 is due"),
    (",a\n0,5\n1,6\n3,7\n", 4, "'3' where 2 is due"),
    ("degree,value\n0,\n1,\n2,\n", 2, "only an index"),
    ("value\n\n6\n7\n", 2, "gap"),
    ('0\n""\n6\n7\n', 2, "empty line"),
    ('mine\n""\n6\n7\n', 2, "gap"),
    ("value\nabout 5\n6\n7\n", 2, "not an integer"),
    (pd.DataFrame([[5, 6, 7], [8, 9, 1]]).to_csv(), 2, "3 columns"),
    (pd.DataFrame([[5, 6, 7], [8, 9, 1]]).to_csv(index=False), 2, "3 columns"),
    ("0\n5.0\n7.0\n", 1, "header or a coefficient"),
    ("0 1 2\n5 6 7\n", 1, "header or coefficients"),
    ("3\n5 6 7\n", 1, "a length or a heading"),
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
    ("1\n/* open\n2\n", 2, "not an integer"),
    ("ff\n10\n20\n", 1, "write 0x"),
    ("10 1e3 20", 1, "write 0x"),
    ("# hex\n10\n20\n", 2, "write 0x"),
    ("int a[] = {9,\n010};", 2, "octal"),
    ("010, 020, 030", 1, "octal"),
    ("int16_t a[] = {1,\n0xFFFF};", 2, "holds it as -1"),
    ("polymul_t a[] = {0xFFFF};", 1, "holds it as -1"),
    ("short a[] = {40000};", 1, "holds it as -25536"),
    ("uint16_t a[] = {-1};", 1, "holds it as 65535"),
    ("int a[2] = {1, 2, 3};", 1, "array of 2 has 3"),
    ("int a[9] = {1, [5] = 2};", 1, "not an integer"),
    ("int a[] = {1,\n#if 0\n2,\n#endif\n3};", 2, "#if 0"),
    ("int a[] = {1, 2};\nint b[] = {3, 4};", 2, "one list"),
    ("[1, 2]\n[3, 4]", 2, "one list"),
    ("[1, 2] * 3", 1, "one list"),
    ("[1, 2, 3][::-1]", 1, "one list"),
    ("a = reversed([1, 2, 3])", 1, "not an integer"),
    ("[[1, 2],\n [3, 4]]", 2, "second row"),
    ("a = [1, 2,\n3,", 1, "never closed"),
    ("vector([1, 2]", 1, "cut short"),
    (repr(np.arange(2000)), 1, "left out"),
    (str(np.arange(2000)), 1, "left out"),
    (repr(pd.Series(range(100))), 6, "left out"),
    ("3*x^2 + 1\n5", 1, "f.list()"),
    ("9" * 5000, 1, "1,000 digits"),
]


@pytest.mark.parametrize(("text", "line", "cause"), REFUSED, ids=lambda value: str(value)[:30])
def test_what_is_ambiguous_is_refused_with_file_line_and_cause(read, text, line, cause):
    with pytest.raises(InputError) as error:
        read(text)
    assert f"a.txt, line {line}: " in str(error.value)
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no coefficients"),
        (b"title\n# 1\n\n", "no coefficients"),
        (b"[]", "no coefficients"),
        (b"x^2 + 3*x + 1", "f.list()"),
        (bytes(range(256)), "binary"),
        (np.arange(100, dtype=np.int16).tobytes(), "binary"),
        (b"PK\x03\x04...", "save the sheet as CSV"),
        (b"1\n" * 3_000_000, "larger than"),
        (b"1\n" * 2_000_000, "too long"),
        (b"[" * 300_000, "line 1"),
        (b" " * 300_000 + b"title", "no coefficients"),
    ],
    ids=range(11),
)
def test_unusable_files_are_refused_quickly(read, content, cause):
    start = time.process_time()
    with pytest.raises(InputError) as error:
        read(content)
    assert cause in str(error.value)
    assert len(str(error.value)) < 400
    assert time.process_time() - start < 3


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(InputError, match=r"none\.txt: No such file"):
        read_coefficients(tmp_path / "none.txt")
    with pytest.raises(InputError, match="is a folder"):
        read_coefficients(tmp_path)
    with pytest.raises(InputError, match="no coefficients"):
        read_coefficients(os.devnull)


@settings(deadline=None, derandomize=True, database=None, max_examples=500)
@given(st.lists(st.sampled_from([*"012,;\t \n\n\"'[]{}()#=:-.ax", "0x", "dtype: int64", "sep=;"])))
def test_any_text_is_read_or_refused_and_never_crashes(pieces):
    try:
        values = parse("".join(pieces))
    except Unreadable:
        return
    assert all(type(value) is int for value in values)
