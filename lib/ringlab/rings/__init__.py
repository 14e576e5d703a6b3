"""The rings Z_q[x]/(f), their names, and their elements in the forms that users bring."""

from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload

__all__ = ["Ring", "Workload"]
