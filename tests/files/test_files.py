"""Every form of a coefficient file gives the same values."""

import io
import sys
import textwrap

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from ringlab.files import read_coefficients
from ringlab.files.coefficients import parse
from ringlab.files.text import Piece

VALUES = [12, -7, 0, 2295, -1, 30]
COLUMN = "12\n-7\n0\n2295\n-1\n30\n"
LIST = "12, -7, 0, 2295, -1, 30"


def indexed(form, first=0):
    return "".join(form.format(i, value) + "\n" for i, value in enumerate(VALUES, first))


FORMS = [
    COLUMN,
    COLUMN.rstrip(),
    "\n\n" + COLUMN + "\n\n",
    COLUMN.replace("\n", ",\n"),
    *(
        LIST.replace(", ", mark)
        for mark in [",", ", ", ";", "; ", "\t", " ", "   ", ",\t", "\xa0 "]
    ),
    COLUMN.replace("-", "−"),
    COLUMN.replace("-", "–"),
    "+12 -7 -0 2_295 -1 +30",
    "0012 -007 0000 2295 -001 0030",
    "0xC -0x7 0x0 0X8f7 -0x1 0x1E",
    # Rows that wrap
    "12 -7 0 2295\n-1 30\n",
    "\t12, -7, 0,\n\t2295, -1, 30,\n",
    "12, -7,\n0, 2295,\n-1, 30\n",
    "12,-7,0,2295\n-1,30,,\n",
    "0x000c,-0x0007,0x0000\n0x08f7,-0x0001,0x001e\n",
    # Python, Sage and NumPy
    f"[{LIST}]",
    f"({LIST},)",
    f"a = {LIST}",
    f"a: {LIST}",
    f"q = 4591\nR.<x> = GF(q)[]\na = [{LIST}]  # 6 values\n",
    f"a: list[int] = [\n    {LIST},\n]\n",
    f"sage: a.list()\n[{LIST}]",
    f"vector([{LIST}])",
    f"v = vector(GF(4591), [{LIST}])",
    f"a = Rq([{LIST}])",
    f"import numpy as np\na = np.array([{LIST}], dtype=np.int16)",
    f"[[{LIST}]]",
    '["12", "-7", "0", "2295", "-1", "30"]',
    repr(list(np.array(VALUES))),
    repr(np.array(VALUES, np.int16)),
    repr(np.array(VALUES)[:, None]),
    str(np.array(VALUES)),
    str(np.array(VALUES, float)),
    # C
    f"{{{LIST}}}",
    f"static const int16_t a[761] = {{{LIST}}};",
    f"const poly a = {{{{{LIST}}}}};",
    "#ifndef A_H\n#include <stdint.h>\n#define N 6\n/* 1, 2, 3\n {4} */\nstatic const int32_t\n"
    "a[N] __attribute__((aligned(32))) =\n{\n  12u, -7L, // 0, 1\n\n  0, 0x8F7UL, /* 2, 3 */\n"
    "  -1, 30,\n};\n#endif\n",
    f"v[0] = {{{LIST}}}",
    f"poly a = {{.coeffs = {{{LIST},}},}};",
    f"{{ .coeffs = {{{LIST}}} }}",
    f'{{"coeffs": [{LIST}]}}',
    # gp, gdb, NTL, Magma and IPython
    f"%1 = [{LIST}]",
    f"? Vecrev(f)\n%12 = [{LIST}]~",
    f"Polrev([{LIST}])",
    f"Vecsmall([{LIST}])",
    "[" + ", ".join(f"Mod({value}, 4591)" for value in VALUES) + "]",
    f"(gdb) p a\n$1 = {{{LIST}}}",
    f"$2 = {{coeffs = {{{LIST}}}}}",
    "[12 -7 0 2295 -1 30]",
    f"a := R![ {LIST} ];",
    f"Polynomial(GF(4591), [{LIST}]);",
    f"Out[3]: [{LIST}]",
    # Highest degree first
    f"Pol({VALUES[::-1]})",
    f"f = Pol({VALUES[::-1]}, 'y)",
    f"Poly({VALUES[::-1]}, x)",
    f"np.poly1d({VALUES[::-1]})",
    repr(np.poly1d(VALUES[::-1])),
    # FLINT
    "6 4591  12 -7 0 2295 -1 30",
    "6  12 -7 0 2295 -1 30",
    # Formulas
    "30x^5 - x^4 + 2295x^3 - 7x + 12",
    "a(x) = 12 − 7·x + 2295x³ − x⁴ + 30x⁵",
    "q = 4591\nf := 30*$.1^5 - $.1^4 +\n    2295*$.1^3 - 7*$.1 + 12;",
    "%3 = t*(30*t**4 - t**3 + 0x8F7*t**2 - 7)\n + 12",
    "(30x - 1)x^4 + 2295x^3 - 7x + 12",
    repr(np.polynomial.Polynomial(VALUES)),
    format(np.polynomial.Polynomial(VALUES), "unicode"),
    format(np.polynomial.Polynomial(VALUES), "ascii"),
    # Spreadsheets
    "coefficient\n" + COLUMN,
    "a\n" + COLUMN,
    f"coefficients,{LIST.replace(' ', '')}",
    "sep=;\ndegree;value\n" + indexed("{};{}"),
    "sep=,\n" + COLUMN,
    "Grad;Wert\n" + indexed("{};{},00"),
    '"row","x"\n' + indexed('"{}","{}"', 1),
    "degree,coefficient,,\n" + indexed("{},{}.0,,") + ",,,\n" * 3,
    ",,\n,Polynomial 1,\n,,\n,value,\n" + indexed(",{1},"),
    "i\ta_i\n" + indexed("{}\t{}"),
    "value,degree,note\n" + indexed("{1},{0}.0,checked"),
    'Report 7\n""\nvalue\n' + COLUMN,
    f"```csv\n{COLUMN}```\n",
    indexed("{} {}"),
    indexed("{}: {}"),
    indexed("{1}.000"),
    "c0,c1,c2,c3,c4,c5\n" + LIST.replace(" ", ""),
    # Titles
    *(
        f"{title}\n{body}"
        for body in (COLUMN, LIST, f"[{LIST}]")
        for title in [
            "sntrup761",
            "Polynomial 1 of 2\n===============\n",
            "a(x) in Z_4591[x]/(x^761-x-1)",
            "761 coefficients, lowest first",
            "(761 coefficients)",
            "q = 4591, n = 761",
            "2024-03-01",
            "Exported January 5, 2024",
            "# 1 2 3\n// 4 5 6\n% 7 8 9",
            "多项式",
            "系数",
            "f = x^761 - x - 1",
        ]
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize("text", FORMS)
def test_every_form_gives_the_same_values(read, text):
    assert read(text) == VALUES


@pytest.mark.parametrize("values", [VALUES, [0, 1, 2, 5], [1, 0, -1], [0, 0, 0], [0, 1], [7]])
def test_what_pandas_and_numpy_really_write(read, values):
    series, row = pd.Series(values), pd.DataFrame([values])
    texts = [
        series.to_csv(),
        series.to_csv(sep=";"),
        series.to_csv(sep="\t"),
        series.astype(float).to_csv(),
        series.rename("a").to_csv(index=False),
        series.rename("a").rename_axis("degree").to_csv(quoting=1),
        pd.read_csv(io.StringIO(series.to_csv())).to_csv(),
        repr(series),
        repr(series.rename("a")),
        repr(series.to_frame()),
        repr(series.to_frame("a")),
        row.to_csv(),
        repr(row),
    ]
    for shape in (-1, 1), (1, -1):
        saved = io.StringIO()
        np.savetxt(saved, np.reshape(values, shape), header="mod 4591")
        texts.append(saved.getvalue())
    for text in texts:
        assert read(text) == values, text


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0\n5\n7\n", [0, 5, 7]),
        ("0\n1\n2\n", [0, 1, 2]),
        ("0,1,2,3", [0, 1, 2, 3]),
        ("0,1,2\n3,4,5\n", [0, 1, 2, 3, 4, 5]),
        ("100,200,300", [100, 200, 300]),
        ("0,1,2\n3,4,5\n6,9", [0, 1, 2, 3, 4, 5, 6, 9]),
        ("v[0] = {5, 0, 3328, 1}", [5, 0, 3328, 1]),
        ("$1 = {7, 0 <repeats 3 times>, -1}", [7, 0, 0, 0, -1]),
        ("2x^3 + 5x + 1", [1, 5, 0, 2]),
        ("x", [0, 1]),
        ("x - x", [0]),
        ("7L -3L", [7, -3]),
        (" 2  1 -1", [2, 1, -1]),
        ("12 7  0 5", [12, 7, 0, 5]),
        ("[1,234]", [1, 234]),
        ("0xFFFF", [65535]),
        ("uint16_t a[] = {0xFFFF, 00, 07};", [65535, 0, 7]),
        (str(10**40), [10**40]),
    ],
)
def test_close_calls(read, text, values):
    assert read(text) == values


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n", "\u2028"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_encodings_and_line_endings(read, encoding, ending):
    text = "\ufeffGrößen in ℤ\n" + COLUMN.replace("-", "−")
    assert read(text.replace("\n", ending).encode(encoding)) == VALUES
    assert read("\ufeff5".encode(encoding)) == [5]


@pytest.mark.slow
def test_what_sage_pari_and_sympy_really_print(read):
    from sage.all import GF, ntl, pari

    polynomial = GF(4591)["x"](VALUES)
    element = polynomial.parent().quotient(polynomial.parent().gen() ** 9 + 1)(polynomial)
    symbolic = sympy.Poly(VALUES[::-1], sympy.Symbol("x"))
    printed = [polynomial, element, pari(polynomial), pari(polynomial).Vecrev(), ntl.ZZX(VALUES)]
    for one in [*printed, symbolic, symbolic.as_expr(), symbolic.set_modulus(4591)]:
        assert GF(4591)["x"](read(repr(one))) == polynomial, repr(one)


def test_flints_format_is_read_without_its_length_and_modulus(read):
    assert read("3 17  1 2 3", q=17) == [1, 2, 3]
    assert read.skipped == ["line 1: skipped FLINT's prefix '3 17'"]


@pytest.mark.parametrize(
    "text", ["a\nff\n10\n-1", "hex dump\n000a 00FF 0010 -1", "[a, ff, 0x10, -1]", "0a,ff,10,-01"]
)
def test_bare_hexadecimal(read, text):
    assert read(text, hexadecimal=True) == [10, 255, 16, -1]


def test_what_is_skipped_is_named(read):
    assert read("Key 7\n\n# mine\ndegree,value,note\n0,5,ok\n1,6,\n") == [5, 6]
    assert sorted(read.skipped) == [
        "line 1: skipped the text 'Key 7'",
        "line 4: skipped the column 'note'",
        "line 4: skipped the text 'degree,value,note'",
    ]
    assert read("#include <stdint.h>\n// mine\nint a[] = {5, 6};") == [5, 6]
    assert read.skipped == []


def test_windows_1252(read):
    assert read(("Größen – März\n" + COLUMN.replace("-", "–")).encode("cp1252")) == VALUES


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(COLUMN.encode("utf-16"))))
    assert read_coefficients("-") == VALUES


@pytest.mark.slow
def test_the_longest_polynomial_in_the_longest_forms(read):
    values = np.random.default_rng(0).integers(-(2**30), 2**30, 16384).tolist()
    assert read(pd.Series(values, dtype=float).to_csv(float_format="%.18e", quoting=1)) == values
    assert read(repr(list(np.array(values)))) == values
    assert read("\n".join(map(str, values)) + "\n,,\r" * 500_000) == values


@pytest.mark.slow
@settings(deadline=None, derandomize=True, database=None)
@given(st.lists(st.integers(-3000, 3000) | st.integers(-1, 3), min_size=1, max_size=40))
def test_plain_forms_are_read_whatever_the_values(values):
    words = list(map(str, values))
    wrapped = textwrap.fill(", ".join(words), 30)
    for text in "\n".join(words), ";".join(words), ", ".join(words), str(values), f"{{{wrapped}}}":
        assert parse(Piece("a", 1, text)) == values
