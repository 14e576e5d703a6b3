"""Any strategy as plain C that a student can read: a function for each pass, in order.

`strategies.program` has chosen the words and the reductions already, as a list of *actions*.
`actions` and `expressions` print those, `unit` collects the definitions, and `parts` calls them.
"""

from ringlab.kernels.portable.parts import portable

__all__ = ["portable"]
