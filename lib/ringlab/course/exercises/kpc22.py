"""Exercises of the chapter on KPC22."""

from random import Random

from ringlab.course.checker import Exercise
from ringlab.course.stepper import unpack


def smladx(random: Random) -> Exercise:
    def crossed(x: int, y: int, total: int) -> int:
        (x0, x1), (y0, y1) = unpack(x), unpack(y)
        return total + x0 * y1 + x1 * y0

    def straight(x: int, y: int, total: int) -> int:
        (x0, x1), (y0, y1) = unpack(x), unpack(y)
        return total + x0 * y0 + x1 * y1

    def unsigned(x: int, y: int, total: int) -> int:
        return total + x % 2**16 * (y >> 16) + (x >> 16) * (y % 2**16)

    words = [tuple(random.randrange(2**32) for _ in range(3)) for _ in range(6)]
    return Exercise(
        "Write `smladx(x, y, total)` for three words in $0..2^{32} - 1$. "
        "Any result that is right modulo $2^{32}$ will do.",
        solution=crossed,
        cases=[(0x20001, 0x40003, 100), (0x1FFFF, 0x20003, 0), *words],
        modulus=2**32,
        mistakes={
            "That is smlad. The x exchanges the halves of y.": straight,
            "The halves are signed. That only matters above the low 16 bits.": unsigned,
            "That is smuadx, which has no total to add.": lambda x, y, _: crossed(x, y, 0),
        },
    )


def spare_bits(random: Random) -> Exercise:
    fours = random.randint(1, 2)
    fives = random.randint(1, 3)
    sixes = random.randint(1, 2)
    lost = 3 * fours + fives
    return Exercise(
        f"A chain has TMVP-4 in {fours} of its layers, the five-product TMVP-3 in {fives} and the "
        f"six-product TMVP-3 in {sixes}. What is the largest power of two $q$ for which it is "
        "exact in 16-bit words?",
        given={"fours": fours, "fives": fives, "sixes": sixes},
        solution=2 ** (16 - lost),
        mistakes={
            "That is the number of bits. The question asks for q.": 16 - lost,
            "The TMVP-3 of six products divides by nothing.": 2 ** (16 - lost - sixes),
            "The TMVP-3 of five products divides by 2, and loses a bit.": 2 ** (16 - 3 * fours),
        },
    )


def digits(random: Random) -> Exercise:
    def split(total: int, width: int) -> list[int]:
        half = 1 << (width - 1)
        rest, low = divmod(total + half, 2 * half)
        top, middle = divmod(rest + half, 2 * half)
        return [low - half, middle - half, top]

    def case(width: int) -> tuple[int, int]:
        half = 1 << (width - 1)
        return sum(random.randrange(-half, half) << (width * k) for k in range(3)), width

    return Exercise(
        "Write `digits(total, w)`, which returns the list $[l_0, l_1, l_2]$ for which `total` is "
        "$l_0 + 2^w l_1 + 2^{2w} l_2$, with $l_0$ and $l_1$ in $-2^{w-1}..2^{w-1} - 1$.",
        solution=split,
        cases=[(0x321, 4), (0x31F, 4), *(case(width) for width in (8, 21, 21, 21))],
        mistakes={
            "Those are the unsigned digits. Here a digit may be negative.": (
                lambda total, w: [total % 2**w, (total >> w) % 2**w, total >> 2 * w]
            ),
            "A negative digit has borrowed 1 from the digit above it. Give that back.": (
                lambda total, w: [split(total, w)[0], split(total >> w, w)[0], total >> 2 * w]
            ),
        },
    )
