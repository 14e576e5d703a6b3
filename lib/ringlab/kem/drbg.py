"""NIST's test generator, from which the known answers of every KEM are made."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from ringlab.errors import InputError

SEED_BYTES = 48


def aes256_ctr(key: bytes, size: int, counter: int = 0) -> bytes:
    """The key stream, from a big-endian counter."""
    mode = modes.CTR((counter % 2**128).to_bytes(16))
    return Cipher(algorithms.AES256(key), mode).encryptor().update(bytes(size))


class Drbg:
    """AES-256 CTR_DRBG with no derivation function. `drbg(n)` is one call of randombytes."""

    def __init__(self, seed: bytes) -> None:
        if not isinstance(seed, bytes | bytearray):
            raise InputError(f"a seed is {SEED_BYTES} bytes, not {type(seed).__name__}")
        if len(seed) != SEED_BYTES:
            raise InputError(f"a seed has {SEED_BYTES} bytes, and this one has {len(seed)}")
        self._key, self._counter = bytes(32), 0
        self._refresh(int.from_bytes(seed))

    def _next(self, size: int) -> bytes:
        stream = aes256_ctr(self._key, size, self._counter + 1)
        self._counter += -(-size // 16)
        return stream

    def _refresh(self, mask: int) -> None:
        state = (int.from_bytes(self._next(SEED_BYTES)) ^ mask).to_bytes(SEED_BYTES)
        self._key, self._counter = state[:32], int.from_bytes(state[32:])

    def __call__(self, size: int) -> bytes:
        drawn = self._next(int(size))
        self._refresh(0)
        return drawn


def record_seed(record: int = 0) -> bytes:
    """The seed of this record in NIST's files of known answers."""
    seeds = Drbg(bytes(range(SEED_BYTES)))
    return [seeds(SEED_BYTES) for _ in range(record + 1)][-1]
