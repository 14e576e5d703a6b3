"""A user's CSV file is read as spreadsheets save it, or refused with its line."""

import pytest

from ringlab import InputError
from ringlab.files.text import Overlooked
from ringlab.papers.yours import read_measurements

HEAD = "label,ring,target,cycles,stack\n"
PLAIN = HEAD + "Schön,sntrup761,cortex-m4,159176,12356\n"
SEMI = "label;ring;target;cycles;stack\nSchön;sntrup761;cortex-m4;{};{}\n"


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "mine.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_measurements(tmp_path / "mine.csv")

    return read


@pytest.mark.parametrize(
    "data",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("cp1252"),
        PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        PLAIN.replace(",", "|"),
        PLAIN.replace(",", " , "),
        "sep=;\n" + PLAIN.replace(",", ";"),
        'Cycles by ring, on a 5" board,,,,\n,,,,\n\n' + PLAIN.replace("\n", "\n,,,,\n\n"),
        PLAIN + HEAD + "# a comment\n",
        ',Stack (Bytes),CYCLES,CPU,Scheme,Name\n,"12,356","159,176",Cortex M4,SNTRUP-761,Schön',
        HEAD + '"Schön" , "4591, X^761-X-1",M4,1.59176E+05,12356.0',
        HEAD + "Scho\u0308n,ntrulpr761,STM32F407,159176,12356,,\n",
        *(SEMI.format(f"159{m}176", f"12{m}356") for m in ".,'’ \u00a0\u202f_"),
        SEMI.format("1,59,176", "12356"),
        SEMI.format("159.176,00", "12356,0"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*skipped the text")
def test_the_same_row_however_it_is_saved(read, data):
    [cost] = read(data)
    assert (cost.label, cost.subject, cost.target) == ("Schön", "sntrup761", "cortex-m4")
    assert (cost.cycles, cost.ram, cost.flash, cost.basis) == (159176, 12356, None, "reported")
    assert (cost.operation, cost.source) == ("polymul", "")


def test_optional_columns(read):
    head = "ring,target,cycles,operation,stack,static,code,tables,clock\n"
    kem, mean = read(
        head + "kyber512-r2,avr,9000,Encaps,1,20,300,4000,8 MHz\nkyber512,avr,1712.5\n"
    )
    assert (kem.subject, kem.operation, kem.ram, kem.flash) == ("kyber512", "encaps", 21, 4300)
    assert (kem.label, kem.conditions) == ("mine", "clock 8 MHz")
    assert (mean.subject, mean.cycles, mean.ram) == ("kyber768", 1712.5, None)


def test_what_is_not_used_is_reported(read):
    with pytest.warns(Overlooked) as caught:
        read("Mine\nring,target,cycles,stak\nsntrup761,RISC-V,5000,7\n")
    assert "line 1: skipped the text 'Mine'" in str(caught[0].message)
    assert "line 2: skipped the column 'stak'" in str(caught[1].message)
    assert "'RISC-V' is none of" in str(caught[2].message)


def test_a_label_keeps_its_joiners_and_loses_marks_that_reorder_text(read):
    [cost] = read(HEAD + "می\u200cرود \u202eNTT,sntrup761,m4,5000")
    assert cost.label == "می\u200cرود NTT"


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        ("", "line 1: found no column"),
        ("title\nring;target;speed\n", "line 2: found no column named cycles"),
        (HEAD, "0 rows"),
        (HEAD + "a,sntrup761,m4,5000\n" * 501, "501 rows"),
        ("ring,target,cycles,Cycles\n", "line 1: .* may both be"),
        ("ring,target,cycles,stack (kB)\n", "line 1: .* has a unit"),
        (PLAIN + "a,sntrup716,m4,5000", "line 3: .* did you mean sntrup761"),
        (HEAD + 'a,"7, y+",m4,5000', "line 2: "),
        (HEAD + "\na,sntrup761,,5000", "line 3: the cell under target is empty"),
        (HEAD + "a,sntrup761,m4,159,176", "line 2: 159,176 may be one number or two"),
        (HEAD + "a,sntrup761,m4,5000,12,356", "line 2: 12,356 may be one number or two"),
        (HEAD + "a,b,sntrup761,m4,5000,7", "line 2: there are 6 cells"),
        (HEAD + "a,sntrup761,m4,159.176", "line 2: .* thousands mark or a decimal mark"),
        (SEMI.format("159,176", "12,0"), "line 2: .* thousands mark or a decimal mark"),
        (HEAD + "a,sntrup761,m4,1.59E+05", "line 2: .* may have been rounded"),
        (
            HEAD + '"two\nlines",sntrup761,m4,5000\na,sntrup761,m4,-5',
            "line 4: '-5' is not a number",
        ),
        (SEMI.format("1.592E+05", ""), "line 2: .* may have been rounded"),
        (HEAD + "a,sntrup761,m4,#REF!", "line 2: .* is not a number"),
        (HEAD + "a,sntrup761,m4,0", "line 2: .* at least 1"),
        (HEAD + "a,sntrup761,m4,1e99", "line 2: .* too large"),
        (HEAD + "a,sntrup761,m4,5000,1.5", "line 2: .* whole number of bytes"),
        (HEAD + '"a,sntrup761,m4,5000\n', "line 2: a quoted cell"),
        (HEAD + "a" * 201 + ",sntrup761,m4,5000", "line 2: the label has over 200"),
        ("ring,target,cycles,op\nsntrup761,m4,5000,sign", "line 2: no operation is named 'sign'"),
        (b"PK\x03\x04", "workbook"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else None,
)
def test_what_is_unclear_is_refused_with_its_place(read, data, complaint):
    with pytest.raises(InputError, match=rf"mine\.csv.*{complaint}"):
        read(data)
