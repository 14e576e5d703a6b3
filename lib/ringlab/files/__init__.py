"""Files as people save them. What is ambiguous is refused, with its line, and never guessed."""

from ringlab.files.coefficients import read_coefficients

__all__ = ["read_coefficients"]
