"""The papers' strategies, by ring and by name: those they built, proposed or counted against."""

from ringlab.strategies.general import general
from ringlab.strategies.named import (
    abcg20,
    acc21,
    cchly23,
    cdg19,
    kpc22,
    ours,
    ours_avr,
    ours_host,
    ours_vector,
    ours_wrapping,
)
from ringlab.strategies.named.entry import Named

NAMED = [
    *acc21.NAMED,
    *cchly23.NAMED,
    *kpc22.NAMED,
    *cdg19.NAMED,
    *abcg20.NAMED,
    *ours.NAMED,
    *ours_host.NAMED,
    *ours_vector.NAMED,
    *ours_wrapping.NAMED,
    *ours_avr.NAMED,
    Named("general", None, False, "any ring", lambda s: general(s.ring, s.workload)),
]

__all__ = ["NAMED", "Named"]
