"""The strategies of the named kernels: the five papers' chains, our own, and stored plans."""

from ringlab.strategies.general import general
from ringlab.strategies.named import abcg20, acc21, cchly23, cdg19, kpc22, ours, planned
from ringlab.strategies.named.entry import Named

NAMED = [
    *acc21.NAMED,
    *cchly23.NAMED,
    *kpc22.NAMED,
    *cdg19.NAMED,
    *abcg20.NAMED,
    *ours.NAMED,
    *planned.NAMED,
    Named("general", None, False, "any ring", lambda s: general(s.ring, s.workload)),
]

__all__ = ["NAMED", "Named"]
