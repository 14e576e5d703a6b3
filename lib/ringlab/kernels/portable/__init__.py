"""Any strategy as plain C that a student can read: a function for each pass, in order."""

from ringlab.kernels.portable.parts import portable

__all__ = ["portable"]
