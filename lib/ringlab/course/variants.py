"""A radix-2 kernel in 16-bit words, with the same loops and other reductions, for comparison."""

import re

from ringlab.arithmetic import centre
from ringlab.course.code import edited
from ringlab.kernels import Kernel


def dividing(kernel: Kernel, constant: bool = False) -> Kernel:
    """A copy of a kernel in portable C, with one `%` in place of each reduction.

    If q is `constant`, the C compiler may turn the division into a multiplication. Otherwise q is
    volatile, and the processor has to divide.
    """
    q = kernel.ring.q

    def without_r(constants: re.Match[str]) -> str:
        """`%` does not divide by R = 2¹⁶, so constants must leave Montgomery form."""
        inverse = pow(2**16, -1, q)
        return re.sub(r"-?\d+", lambda c: str(centre(int(c[0]) * inverse, q)), constants[0])

    divide = f"""
static const {"" if constant else "volatile "}uint32_t q = {q};

/* The centred residue. The offset makes a positive, so that one division is enough. */
static inline int16_t divide(int32_t a) {{
  return (int16_t)(((uint32_t)a + {2**31 // q * q + q // 2}u) % q - {q // 2});
}}
"""
    kernel = edited(kernel, r"(?<=\{\n)[-\d,\s]+(?=\})|(?<=\(int32_t\))\d+", without_r)
    # The scale has a second R, for the reduction in the base products.
    kernel = edited(kernel, rf"(?<=x\[i\] = mont16_{q}\(\(int32_t\))-?\d+", without_r)
    kernel = edited(kernel, r"return (montgomery16|barrett16|centre)\(.*?\);", "return divide(a);")
    return edited(kernel, r'#include "reductions.h"\n', lambda line: line[0] + divide)
