"""Exercises that explain a wrong answer: `exercise("rings.fold", SEED).check(answer)`."""

from ringlab.course.catalogue import exercise, exercise_names
from ringlab.course.checker import Exercise, WrongAnswer

__all__ = ["Exercise", "WrongAnswer", "exercise", "exercise_names"]
