"""Integers and machine words that depend on unknown inputs, held exactly and with proved ranges.

Every operation here is exact: its result equals the true result for all inputs, and lies in the
range that it carries. The searches in `ranges` and `division` decide only how tight a range is and
how simply a result is written. A proof trusts this package.

To read it, start with `circuit`, which records a calculation as nodes, and `values`, which adds and
multiplies them. `division` and `logic` give shifts and comparisons, and `words` builds registers
from all of these. Here is Barrett's reduction modulo 13, with the range that is proved for it:

>>> from ringlab.symbolic.circuit import Circuit
>>> from ringlab.symbolic.division import floor
>>> from ringlab.symbolic.values import span, unknown
>>> a = unknown(Circuit(), -64, 64)
>>> span(a - 13 * floor(5 * a + 32, 6))
(-7, 7)
"""
