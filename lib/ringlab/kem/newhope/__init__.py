"""NewHope's CCA form of round 2, and NewHope-Compact."""

from ringlab.kem.newhope.compact import Compact
from ringlab.kem.newhope.newhope import NewHope

__all__ = ["MEASURED", "SCHEMES", "Compact", "NewHope"]

SCHEMES = [
    NewHope("newhope512cca", root=10968, eta=8, dv=3),
    NewHope("newhope1024cca", root=7, eta=8, dv=3),
    Compact("newhopecompact512", root=17, eta=2, dv=3),
    Compact("newhopecompact768", root=55, eta=2, dv=4),
    Compact("newhopecompact1024", root=17, eta=2, dv=4),
]
MEASURED = [row for one in SCHEMES for row in one.measured()]
