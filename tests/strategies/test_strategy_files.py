"""Strategies as text: every trick comes back, and a bad file says what is wrong with it."""

import ast
import inspect
import zlib
from pathlib import Path

import numpy as np
import pytest
from sage.all import QQ, ZZ, oo, vector

from ringlab import InputError, Refuted, Strategy
from ringlab.kernels.portable import portable
from ringlab.rings.workload import Workload
from ringlab.strategies import saved, tree
from ringlab.strategies.recording import TRICKS
from ringlab.transforms import bilinear_algorithms
from ringlab.transforms.cut import cut
from support.oracle import operands, sage_products
from support.paths import DATA

X = ZZ["x"].gen()
GOOD = 'ringlab strategy 1\nring: 17, x^3-x-1\nsmall: no\nembed("x^8-1")\ncooley_tukey(2)\nend\n'
STRATEGIES = {
    "no trick": lambda: Strategy("2, x+1"),
    "Sage's values": lambda: Strategy("17, x^3-2").embed(X**8 - 1).cooley_tukey(ZZ(2), np.int8(2)),
    "points": lambda: Strategy("17, x^6-2").toeplitz().toom(3, [0, 1, -1, QQ(1) / 2, oo]),
    "a vector": lambda: Strategy("17, x^4-2").embed().toom(2, vector([0, 1, 2])),
    "a generator": lambda: Strategy("17, x^4-1").cooley_tukey().separate(k for k in (1, 0)),
    "a scheme": lambda: Strategy("17, x^6-2").embed().scheme(bilinear_algorithms.toom(3)),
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

# These files and checksums stay as they are: users' files must keep their meaning.
FILES = {path.stem: path for path in DATA.glob("format-*/*")}
IMAGES = {
    "branches": 0x187E2117,
    "cyclic": 0x30FBED4B,
    "first-factor": 0x6B1E8927,
    "good": 0xC069DAB2,
    "good-rader": 0x820AB3BF,
    "layers": 0x8EF928F8,
    "nussbaumer": 0x97FA7B75,
    "rader": 0x3309D34B,
    "schedule": 0xB9834FCF,
    "schemes": 0x322821ED,
    "schoenhage": 0x8D06D6F1,
    "schoenhage-3": 0x39F864A6,
    "schoolbook": 0xF5765159,
    "signs": 0x955C9A9D,
    "toeplitz": 0x234341A8,
    "toeplitz-trinomial": 0xAEEEF6A3,
    "trinomial": 0xBC86CBB2,
    "truncated": 0x86234A62,
}
WORKLOADS = {
    "good": Workload(b=1),
    "schemes": Workload((0, 4), a_weight=7),
    "signs": Workload(2, (-1, 0), a_weight=5, b_weight=3, shape=(1, 2)),
    "toeplitz": Workload(shape=(2, 3)),
}


@pytest.mark.parametrize("name", IMAGES)
def test_a_file_of_any_format_keeps_its_meaning(name):
    strategy = Strategy.load(FILES[name])
    ring, root = strategy.ring, strategy.tree
    assert strategy.workload == WORKLOADS.get(name, Workload())
    # An operand's image at the leaves shows the default roots, points and orders.
    image = [y.tolist() for y in tree.forward(root, "a", np.arange(1, ring.n + 1))]
    assert zlib.crc32(str(image).encode()) == IMAGES[name]
    a, b = operands(ring, strategy.workload, 1)
    products = ring.representatives(tree.multiply(root, a.T, b.T).T)
    np.testing.assert_array_equal(products, sage_products(ring, a, b))
    assert saved.parse(Strategy, saved.text(strategy)).chain == strategy.chain


def test_those_files_name_every_trick_with_all_its_arguments_in_order():
    assert set(FILES) == set(IMAGES)
    lines = (line.strip() for path in FILES.values() for line in path.read_text().splitlines())
    nodes = (node for line in lines if "(" in line for node in ast.walk(ast.parse(f"s.{line}")))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    written = {(call.func.attr, *(one.arg for one in call.keywords)) for call in calls}
    for trick in TRICKS - {"then"}:
        _, *parameters = inspect.signature(getattr(Strategy, trick)).parameters.values()
        assert (trick, *(p.name for p in parameters if p.kind != p.VAR_POSITIONAL)) in written


@pytest.mark.parametrize("name", STRATEGIES)
def test_a_saved_strategy_comes_back_as_the_same_code(name, tmp_path):
    strategy = STRATEGIES[name]()
    strategy.save(tmp_path / "file")
    loaded = Strategy.load(tmp_path / "file")
    assert portable(loaded).files == portable(strategy).files
    assert (loaded.workload, saved.text(loaded)) == (strategy.workload, saved.text(strategy))


def test_a_chain_keeps_its_arguments_as_they_were():
    start, points = Strategy("97, x^8-1"), [0, 1, 2]
    first, _ = [start.branch(lambda s: s.cooley_tukey(2, 2, root)) for root in (22, 75)]  # noqa: B023
    toom = start.embed().toom(2, points)
    points[2] = 3
    assert first.chain == "branch(lambda s: s.cooley_tukey(2, 2, 22))"
    assert toom.chain == "embed().toom(2, [0, 1, 2])"


@pytest.mark.parametrize(
    ("trick", "message"),
    [
        (lambda s: s.branch(lambda _: Strategy("11, x^5+1")), "continues the strategy that it is"),
        (lambda s: s.rader(5, lambda _: Strategy("11, x^4+1")), "continues the strategy that it"),
        (lambda s: s.branch(lambda _: None), "a chain is a function"),
        (lambda s: s.rader(5, 3), "a chain is a function"),
        (lambda s: s.embed(6).toom(3, 2), "the points are a list"),
        (lambda s: s.rader(5).separate([0, 1]), "for each of the 5 siblings"),
        (lambda s: s.rader(5).separate(dict.fromkeys(range(5), 0)), "the groups are a function"),
        (lambda s: s.then(lambda _: None), "a trick gives a step"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused(trick, message):
    with pytest.raises(InputError, match=message):
        trick(Strategy("11, x^5-1"))


def test_a_damaged_scheme_is_refuted_when_it_is_loaded(tmp_path):
    text = FILES["schemes"].read_text()
    (tmp_path / "file").write_text(text.replace("[1, -1, 1]", "[1, 1, 1]"))
    with pytest.raises(Refuted, match="differences"):
        Strategy.load(tmp_path / "file")


def test_a_file_that_is_cut_anywhere_is_refused():
    for length in range(len(GOOD) - 1):
        with pytest.raises(InputError, match=r"no strategy file|cut short"):
            saved.parse(Strategy, GOOD[:length])


def test_format_1_is_read_with_comments_and_any_line_ends(tmp_path):
    (tmp_path / "file").write_bytes(f"\ufeff# Mine\n\n{GOOD}".replace("\n", "\r\n").encode())
    assert saved.text(Strategy.load(tmp_path / "file")) == GOOD.replace("strategy 1", "strategy 2")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (GOOD, "", "no strategy file"),
        ("strategy 1", "strategy 3", "format 3, and this ringlab reads formats 1 to 2; a newer"),
        ("end\n", "end\ncut(2)\n", "line 7: only comments may follow"),
        ("cooley_tukey(2)", "separate(lambda s: s.cut(2))", "line 5: separate takes a list"),
        ("end\n", "", "cut short"),
        ("17, x^3", "17, 2x^3", "line 2: .*monic"),
        ("small: no", "small: 0", "line 3: small is yes or no"),
        ("tukey(2)", "tukey(2, 4)", "line 5: .*cannot take 4 layers"),
        ("tukey(2)", "tukey(2, depth=1)", "line 5: .*wrong arguments"),
        ("tukey(2)", "tukey(2", "line 5: .*no chain of tricks"),
        ("tukey(2)", "tukey(1 + 1)", "line 5: expected an integer"),
        ("tukey(2)", "tukey(len('ab'))", "line 5: expected an integer"),
        ("cooley_tukey(2)", "save('copy')", "line 5: no trick is named 'save'"),
        ("cooley_tukey(2)", "branch(3)", "line 5: a chain is a function"),
        ("cooley_tukey(2)", "embed(" + "[" * 999, "line 5: .*no chain of tricks"),
    ],
)
def test_a_bad_file_says_where_and_why(old, new, cause, tmp_path):
    (tmp_path / "file").write_text(GOOD.replace(old, new))
    with pytest.raises(InputError, match=cause):
        Strategy.load(tmp_path / "file")


def test_saving_replaces_a_strategy_file_and_no_other(tmp_path):
    file, strategy = tmp_path / "file", Strategy("17, x^8+1")
    file.write_text("1 2 3")
    with pytest.raises(InputError, match="exists and is no strategy file"):
        strategy.save(file)
    assert file.read_text() == "1 2 3"
    file.chmod(0o600)
    for old in "", f"# Mine\n{GOOD}", GOOD[:25]:
        file.write_text(old)
        strategy.save(file)
        assert (file.read_text(), file.stat().st_mode & 0o777) == (saved.text(strategy), 0o600)


def test_a_file_too_large_to_load_is_not_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(saved, "_MOST_BYTES", 20)
    with pytest.raises(InputError, match="at most 20 bytes"):
        Strategy("17, x^8+1").save(tmp_path / "file")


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
