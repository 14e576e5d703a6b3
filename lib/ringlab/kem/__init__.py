"""Whole KEMs on ringlab's multipliers: `scheme(name)` in Sage, and `Kem(name)` in C.

Each family has a package here and a folder in native/kem/. These modules say more:

- `ntru_prime`, `ntru.scheme` and `rlwe.scheme` describe the families and their variants.
- `sorting` and `inversion` have the sorting network and the inversions modulo 2 and 3.
- `keccak`, `sha512` and `aes` have the hashes of the C versions. The Sage versions use hashlib
  and the library cryptography, and the tests compare the two.
"""

from ringlab.kem.drbg import Drbg, record_seed
from ringlab.kem.kem import Exchange, Kem
from ringlab.kem.schemes import SCHEMES, scheme

__all__ = ["SCHEMES", "Drbg", "Exchange", "Kem", "record_seed", "scheme"]
