"""Every exercise accepts its solution and explains its mistakes, and the checker is kind."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

from ringlab import InputError
from ringlab.course import Exercise, WrongAnswer, exercise, exercise_names
from ringlab.course.checker import RIGHT, UNANSWERED, WRONG
from ringlab.course.forms import plain

DOUBLE = Exercise(
    "Double a list modulo 17.",
    solution=lambda a: [2 * v for v in a],
    cases=[([1, 0, 0],), ([3, 9, 0],)],
    modulus=17,
    mistakes={"That squares.": lambda a: [v * v for v in a]},
)


@pytest.mark.slow
@pytest.mark.parametrize("name", exercise_names())
def test_the_solution_passes_and_each_mistake_is_explained(name):
    for seed in 1, 2, 3, 2**70, "a student":
        drawn = exercise(name, seed)
        assert drawn.verdict(drawn.solution).startswith(RIGHT)
        assert drawn.mistakes
        for explanation, mistake in drawn.mistakes.items():
            verdict = drawn.verdict(mistake)
            assert verdict.startswith(WRONG)
            assert [why for why in drawn.mistakes if why in verdict] == [explanation]
        for nonsense in "text", [], [[1]], -(10**9), 0.5, object():
            answer = (lambda *_, result=nonsense: result) if drawn.cases else nonsense
            assert drawn.verdict(answer).startswith(WRONG)


@pytest.mark.slow
@pytest.mark.parametrize("name", exercise_names())
def test_the_seed_decides_the_numbers(name):
    def numbers(seed):
        drawn = exercise(name, seed)
        return drawn.prompt, repr(drawn.cases)

    assert numbers(1) == numbers(np.int64(1))
    assert len({numbers(seed) for seed in range(8)}) > 2


def test_another_wrong_answer_gets_the_input_and_the_first_difference():
    assert DOUBLE.verdict(lambda a: [2 * v % 16 for v in a]) == (
        f"{WRONG}: for the input ([3, 9, 0]), entry [1] is 2, and should be 18 modulo 17."
    )
    assert "should have 3 entries, and has 2" in DOUBLE.verdict(lambda a: a[:2])
    assert "pass the function itself" in DOUBLE.verdict([2, 0, 0])


def test_a_wrong_value_does_not_give_the_answer_away():
    assert Exercise("?", 1234, {}).verdict(7) == f"{WRONG}: the result should not be 7."


def test_an_exception_is_reported(capsys):
    DOUBLE.check(lambda a: a[3])
    assert "([1, 0, 0]), your code raised IndexError" in capsys.readouterr().out


def unwritten(a):
    raise NotImplementedError


@pytest.mark.parametrize("stub", [None, ..., lambda a: None, lambda a: ..., unwritten])
def test_a_stub_is_no_error_but_earns_no_marks(stub, capsys):
    DOUBLE.check(stub)
    assert capsys.readouterr().out.startswith(UNANSWERED)
    with pytest.raises(WrongAnswer):
        DOUBLE.grade(stub)


def test_grading_raises_the_verdict():
    DOUBLE.grade(DOUBLE.solution)
    with pytest.raises(AssertionError, match="That squares"):
        DOUBLE.grade(lambda a: [v**2 for v in a])


def test_an_answer_may_change_its_input():
    def in_place(a):
        a[:] = [2 * v for v in a]
        return a

    assert DOUBLE.verdict(in_place) == DOUBLE.verdict(in_place) == f"{RIGHT} on all 2 inputs."


def test_sage_and_numpy_values_are_accepted():
    from sage.all import GF, QQ, ZZ, Integer, matrix, vector

    ring = GF(17)["x"]
    kinds = [np.array, tuple, ring, ZZ["x"], ring.quotient(ring.gen() ** 3 + 1)]
    for kind in *kinds, lambda a: vector(GF(17), a), lambda a: map(QQ, a):
        assert DOUBLE.verdict(lambda a, kind=kind: kind([2 * v for v in a])).startswith(RIGHT)
        assert DOUBLE.verdict(lambda a, kind=kind: kind([3 * v for v in a])).startswith(WRONG)
    assert Exercise("?", [[1, 2], [3, 4]], {}).verdict(matrix(2, [1, 2, 3, 4])).startswith(RIGHT)
    assert "should not be 7/2" in Exercise("?", 3, {}).verdict(QQ(7) / 2)
    assert exercise("rings.fold", Integer(5)).cases == exercise("rings.fold", 5).cases


def test_a_judge_accepts_other_right_answers():
    even = Exercise("?", 2, {}, judge=lambda n: f"{n} is odd" if n % 2 else None)
    assert even.verdict(10).startswith(RIGHT)
    assert even.verdict(9) == f"{WRONG}: 9 is odd."


def test_a_mistake_that_is_right_is_noticed():
    assert DOUBLE.tells_mistakes_apart()
    assert not Exercise("?", 4, {"That squares.": 2 * 2}).tells_mistakes_apart()
    assert not Exercise("?", 4, {"Too large.": 5, "One more.": 5}).tells_mistakes_apart()


def test_a_bad_name_or_seed_is_refused():
    with pytest.raises(InputError, match=r"There are: .*rings\.fold"):
        exercise("rings.flod", 1)
    with pytest.raises(InputError, match="the seed must be an integer"):
        exercise("rings.fold", 1.5)


def numbers_as(form, value):
    """The value, with each of its integers in another form."""
    if isinstance(value, list):
        return [numbers_as(form, entry) for entry in value]
    return form(value) if type(value) is int else value


def lists_as(form, value):
    """The value, with each of its lists of integers in another form."""
    if not isinstance(value, list):
        return value
    if all(type(entry) is int for entry in value):
        return form(value)
    return [lists_as(form, entry) for entry in value]


def equal_forms(modulus):
    """Functions that write a plain value in another way, without changing it in its ring."""
    from sage.all import QQ, SR, ZZ, QQbar, Zmod, matrix, sqrt, vector

    x = SR.var("x")
    numbers = [ZZ, QQ, SR, QQbar, Fraction, ZZ["x"], lambda v: sqrt(2) * sqrt(8) * v / 4]
    lists = [tuple, vector, matrix, lambda a: matrix(a).T, ZZ["x"], QQ["x"]]
    lists += [lambda a: ZZ["x"].fraction_field()(ZZ["x"](a)), lambda a: ZZ[["x"]](a)]
    lists += [lambda a: np.poly1d(a[::-1]), lambda a: x + SR(ZZ["x"](a) - ZZ["x"].gen())]
    if modulus:
        ring, unit = Zmod(modulus), ZZ(modulus).next_prime()
        numbers += [ring, lambda v: v - 3 * modulus, lambda v: (v * unit + modulus) * unit**-1]
        numbers += [lambda v: Fraction(int(v * unit % modulus), int(unit))]
        lists += [ring["x"], lambda a: vector(ring, a), lambda a: ZZ["x"]([*a, modulus])]
    yield from (partial(numbers_as, form) for form in numbers)
    yield from (partial(lists_as, form) for form in lists)


@pytest.mark.slow
@pytest.mark.parametrize("name", exercise_names())
def test_any_form_that_equals_the_answer_is_taken_and_no_form_of_a_mistake(name):
    drawn = exercise(name, 1)
    drawn = replace(drawn, cases=drawn.cases[:1])
    for candidate in drawn.solution, next(iter(drawn.mistakes.values())):
        right = drawn.verdict(candidate).startswith(RIGHT)
        value = plain(candidate(*plain(drawn.cases[0])) if drawn.cases else candidate)
        for form in equal_forms(drawn.modulus) if len(str(value)) < 500 else [plain]:
            written = form(value)
            verdict = drawn.verdict((lambda *_, w=written: w) if drawn.cases else written)
            assert verdict.startswith(RIGHT if right else WRONG), (written, verdict)


@pytest.mark.slow
def test_a_fraction_stands_for_its_residue():
    from sage.all import GF, ZZ, factor, pari

    ex = exercise("rader.truncated", 1)
    u, v, omega = map(ZZ, (ex.u, ex.v, ex.omega))
    for answer in u * v / omega**ex.t, u * v * omega**-ex.t, factor(u * v / omega**ex.t):
        assert ex.verdict(answer) == f"{RIGHT}."
    for answer in GF(ex.q**2, "z")(ex.solution), pari(GF(ex.q)(ex.solution)):
        assert ex.verdict(answer) == f"{RIGHT}."
    assert "keeps one factor" in ex.verdict(u * v / omega ** (2 * ex.t))
    assert f"{ex.q} has no inverse modulo {ex.q}" in ex.verdict(u / ex.q)
    assert ex.verdict(GF(ex.q**2, "z").gen()).startswith(WRONG)
    root = exercise("ntt.root", 1)
    assert root.verdict(1 / ZZ(root.solution)) == f"{RIGHT}."
