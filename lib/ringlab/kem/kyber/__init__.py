"""Kyber of round 2, as ABCG20 measured it, and ML-KEM."""

from ringlab.kem.kyber.kyber import Kyber
from ringlab.kem.kyber.mlkem import MlKem

__all__ = ["MEASURED", "SCHEMES", "Kyber", "MlKem"]

SCHEMES = [
    Kyber("kyber512-r2", k=2, eta1=2, du=10, dv=3),
    Kyber("kyber768-r2", k=3, eta1=2, du=10, dv=4),
    Kyber("kyber1024-r2", k=4, eta1=2, du=11, dv=5),
    MlKem("ml-kem-512", k=2, eta1=3, du=10, dv=4),
    MlKem("ml-kem-768", k=3, eta1=2, du=10, dv=4),
    MlKem("ml-kem-1024", k=4, eta1=2, du=11, dv=5),
]
MEASURED = [row for one in SCHEMES for row in one.measured(in_paper=not isinstance(one, MlKem))]
