"""Fast polynomial multiplication in the rings of lattice cryptography.

A `Ring` is the problem, a `Strategy` is a chain of tricks that solves it, and a `Kernel` is that
chain as compiled code.

>>> ntt = Strategy(Ring("3329, x^256+1")).cooley_tukey(2, layers=7)
>>> Kernel(ntt)([1, 2], [3, 4])[:3]
[3, 10, 8]

`plan` finds a strategy for any ring, `check` tests and proves a kernel of your own, and a
`Transform` is the NTT that a standard prescribes.
"""

from ringlab import notebook
from ringlab.arithmetic import Barrett, BarrettProduct, Montgomery, Plantard
from ringlab.errors import Fault, InputError, MissingTool, NotApplicable, RinglabError
from ringlab.judge import check
from ringlab.kernels import Kernel, Transform
from ringlab.planner import plan
from ringlab.rings import Ring, Workload
from ringlab.strategies import Refuted, Strategy
from ringlab.transforms.bilinear_algorithms import Scheme

__all__ = [
    "Barrett",
    "BarrettProduct",
    "Fault",
    "InputError",
    "Kernel",
    "MissingTool",
    "Montgomery",
    "NotApplicable",
    "Plantard",
    "Refuted",
    "Ring",
    "RinglabError",
    "Scheme",
    "Strategy",
    "Transform",
    "Workload",
    "check",
    "plan",
]

notebook.prepare()
