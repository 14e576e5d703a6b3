"""The constants of Keccak-f[1600], as FIPS 202 derives them."""

ROUNDS = 24


def rho() -> dict[tuple[int, int], int]:
    """How far each lane (x, y) rotates."""
    offsets, x, y = {(0, 0): 0}, 1, 0
    for t in range(24):
        offsets[x, y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


def iota() -> list[int]:
    """The round constants: seven bits each from a shift register modulo x⁸ + x⁶ + x⁵ + x⁴ + 1."""
    constants, register = [0] * ROUNDS, 1
    for t in range(7 * ROUNDS):
        constants[t // 7] |= (register & 1) << 2 ** (t % 7) - 1
        register = register << 1 ^ (register >> 7) * 0b1_0111_0001
    return constants
