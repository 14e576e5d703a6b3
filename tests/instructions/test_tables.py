"""Every meaning in the tables, against QEMU or the processor itself."""

import sys
from collections import defaultdict
from functools import cache, wraps

import pytest

from ringlab.instructions.lanes import lanewise
from ringlab.instructions.stops import Stop
from ringlab.symbolic.values import within
from ringlab.targets import host
from support.instructions import aarch64, thumb, x86_64
from support.instructions.comparison import Comparison, Model

pytestmark = pytest.mark.slow

SUBJECTS = {"thumb": thumb.SUBJECT, "aarch64": aarch64.SUBJECT, "x86-64": x86_64.SUBJECT}
WITHOUT_EFFECT = {
    "thumb": {"nop", "pld"},
    "aarch64": {"nop", "bti", "paciasp", "autiasp", "prfm", "prfum"},
    "x86-64": {"nop", "endbr64", "prefetcht0", "prefetcht1", "prefetcht2", "prefetchnta"},
}
each_set = pytest.mark.parametrize("name", SUBJECTS)


@cache
def compared(name):
    if name == "x86-64" and not (host.has_avx2() and sys.platform == "linux"):
        pytest.skip("x86-64's table is held against a processor with AVX2, under Linux")
    return Comparison(SUBJECTS[name])


def recording(meaning, record):
    @wraps(meaning)
    def recorded(*arguments):
        record()
        meaning(*arguments)

    return recorded


@cache
def on_known_words(name):
    """The differences, and for each entry of the table the snippets that ran it."""
    comparison, table = compared(name), SUBJECTS[name].table
    model, differences, users, ran = Model(comparison.rig), [], defaultdict(list), set()
    with pytest.MonkeyPatch.context() as patch:
        for entry, meaning in table.items():
            patch.setitem(table, entry, recording(meaning, lambda entry=entry: ran.add(entry)))
        for index in range(len(comparison.snippets)):
            differences += comparison.on_known_words(model, index)
            while ran:
                users[ran.pop()].append(index)
    return differences, dict(users)


@each_set
def test_known_words_give_what_the_processor_gives(name):
    assert on_known_words(name)[0] == []


@each_set
def test_every_entry_has_run(name):
    assert SUBJECTS[name].table.keys() - on_known_words(name)[1].keys() == set()


@each_set
def test_unknown_words_give_a_circuit_that_agrees_with_the_processor(name):
    comparison = compared(name)
    model = Model(comparison.rig)
    for index in range(len(SUBJECTS[name].snippets)):
        assert list(comparison.on_unknown_words(model, index)) == []


@each_set
def test_a_count_an_index_or_a_path_must_be_known(name):
    comparison = compared(name)
    for index in range(len(SUBJECTS[name].snippets), len(comparison.snippets)):
        with pytest.raises(Stop, match="the operands"):
            list(comparison.on_unknown_words(Model(comparison.rig), index))


def is_caught(comparison, model, indices):
    try:
        return any(any(comparison.on_known_words(model, index)) for index in indices)
    except Stop:
        return True


@each_set
def test_any_meaning_that_did_nothing_would_be_caught(name):
    comparison, table, missed = compared(name), SUBJECTS[name].table, set()
    for entry, indices in on_known_words(name)[1].items():
        # Each snippet ends in this jump.
        if entry != comparison.rig.jump.removesuffix(".w"):
            with pytest.MonkeyPatch.context() as patch:
                patch.setitem(table, entry, lambda *_: None)
                if not is_caught(comparison, Model(comparison.rig), indices):
                    missed.add(entry)
    assert missed == WITHOUT_EFFECT[name]


@pytest.mark.parametrize(
    ("name", "entry", "other"),
    [
        *[
            ("thumb", *pair)
            for pair in [("smmulr", "smmul"), ("adds", "add"), ("sadd16", "uadd16")]
        ],
        *[("aarch64", *pair) for pair in [("sqrdmulh.v", "sqdmulh.v"), ("cmge.v", "cmgt.v")]],
        *[("x86-64", *pair) for pair in [("vpmulhrsw", "vpmulhw"), ("movdqu", "vmovdqu")]],
    ],
)
def test_a_meaning_that_is_nearly_right_is_caught(name, entry, other, monkeypatch):
    comparison, table, indices = (
        compared(name),
        SUBJECTS[name].table,
        on_known_words(name)[1][entry],
    )
    monkeypatch.setitem(table, entry, table[other])
    assert is_caught(comparison, Model(comparison.rig), indices)


def test_a_range_that_is_one_too_narrow_is_caught(monkeypatch):
    def add(m, d, x, y):
        def lane(u, v):
            return within(u.signed + v.signed, 1 - 2**16, 2**16 - 2)

        m.write(d, lanewise(lane, 16, m.read(x), m.read(y)))

    comparison = compared("aarch64")
    monkeypatch.setitem(aarch64.SUBJECT.table, "add.v", add)
    model, index = Model(comparison.rig), comparison.snippets.index("add v0.8h, v1.8h, v2.8h")
    assert list(comparison.on_known_words(model, index)) == []
    with pytest.raises(AssertionError, match="outside"):
        list(comparison.on_unknown_words(model, index))
