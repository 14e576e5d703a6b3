"""Exercises that explain a wrong answer: `exercise("rings.fold", SEED).check(answer)`."""

from ringlab.course.catalogue import exercise, exercise_names
from ringlab.course.checker import Exercise, WrongAnswer
from ringlab.course.code import edited, listing

__all__ = ["Exercise", "WrongAnswer", "edited", "exercise", "exercise_names", "listing"]
