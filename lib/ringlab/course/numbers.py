"""Numbers for exercises."""

from random import Random

from ringlab.arithmetic.modular import is_prime


def random_prime(random: Random, step: int = 2, low: int = 1000, high: int = 16_000) -> int:
    """A prime between `low` and `high` that is 1 modulo `step`."""
    return random.choice([q for q in range(step + 1, high, step) if q > low and is_prime(q)])
