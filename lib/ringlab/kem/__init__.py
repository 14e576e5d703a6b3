"""Whole KEMs on ringlab's multipliers: `scheme(name)` in Sage, and `Kem(name)` in C."""

from ringlab.kem.drbg import Drbg, record_seed
from ringlab.kem.kem import Exchange, Kem
from ringlab.kem.schemes import SCHEMES, scheme

__all__ = ["SCHEMES", "Drbg", "Exchange", "Kem", "record_seed", "scheme"]
