"""Random operands and ranges that favour the edges, for tests of exact arithmetic."""


def extreme(rng, low, high):
    """A number in low..high: often an end, or next to a power of two."""
    power = rng.choice([-1, 1]) << rng.randrange(max(-low, high, 1).bit_length())
    near = rng.choice([low, high, low, high, 0, power, (low + high + 1) // 2])
    near += rng.choice([0, 0, 0, -1, 1])
    return near if low <= near <= high and rng.random() < 0.7 else rng.randint(low, high)


def narrow_span(rng, bits):
    """A range around zero, or around a place at which a word of so many bits or its half wraps."""
    middle = rng.choice([0, 0, 0, 1 << bits - 1, -(1 << bits - 1), 1 << bits // 2 - 1])
    below, above = (rng.getrandbits(rng.choice([0, 1, 2, bits // 2, bits - 3])) for _ in range(2))
    return middle - below, middle + above


def number_of(word, value_of):
    """A word's unsigned number, straight from its slices."""
    number = 0
    for x, start, width in reversed(word.slices):
        number = number << width | value_of(x) >> start & (1 << width) - 1
    return number
