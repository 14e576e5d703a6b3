"""What the chapters use besides the library: exercises, and tools to look into a kernel.

    ex = exercise("rings.fold", seed=1)   # a question, with numbers that follow from the seed
    ex.check(answer)                      # prints a verdict, which explains a typical mistake

`exercises/` has one module for each chapter. `homework` and `projects` serve marked work, and
`recorder` serves the book. `stepper`, `neon` and `profile` run code in the emulators. These names
may change between versions, together with the notebooks.
"""

from ringlab.course.catalogue import exercise, exercise_names
from ringlab.course.checker import Exercise, WrongAnswer
from ringlab.course.code import edited, listing

__all__ = ["Exercise", "WrongAnswer", "edited", "exercise", "exercise_names", "listing"]
