"""x86-64 with the integer instructions of SSE and AVX2, and with BMI."""

from ringlab.instructions.x86_64 import control, scalar, shuffles, vector
from ringlab.instructions.x86_64.machine import TABLE, X86

__all__ = ["TABLE", "X86", "control", "scalar", "shuffles", "vector"]
