"""Every exercise accepts its solution and explains its mistakes, and the checker is kind."""

import numpy as np
import pytest

from ringlab import InputError
from ringlab.course import Exercise, WrongAnswer, exercise, exercise_names
from ringlab.course.checker import RIGHT, UNANSWERED, WRONG

DOUBLE = Exercise(
    "Double a list modulo 17.",
    solution=lambda a: [2 * v for v in a],
    cases=[([1, 0, 0],), ([3, 9, 0],)],
    modulus=17,
    mistakes={"That squares.": lambda a: [v * v for v in a]},
)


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
