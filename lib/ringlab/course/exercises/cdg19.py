"""Exercises of the chapter on CDG19."""

from random import Random

from ringlab.course.checker import Exercise


def read_the_division(random: Random) -> Exercise:
    largest = random.randrange(100, 217)
    ones = random.randint(2, 4)

    def count(weight: int, of: list[int]) -> int:
        return sum(x.bit_count() == weight for x in of)

    values = list(range(largest + 1))
    quotients = [x // 3 for x in values]
    return Exercise(
        f"A secret column sum $x$ lies in $0..{largest}$, and `__udivmodhi4(x, 3)` takes "
        f"{193 + ones} cycles. How many values of $x$ remain possible?",
        given={"largest": largest, "cycles": 193 + ones},
        solution=count(ones, quotients),
        mistakes={
            "The time follows the ones of the quotient, and not those of x.": count(ones, values),
            "Those are the quotients. Up to three x share each.": count(ones, [*set(quotients)]),
        },
    )


def first_table(random: Random) -> Exercise:
    p, q = random.choice([(953, 6343), (1013, 7177), (1277, 7879), (857, 5167), (761, 4591)])
    levels = random.randint(4, 6)
    leaf = -(-p >> levels)
    return Exercise(
        f"Take $p = {p}$ and $q = {q}$, with {levels} levels of Karatsuba over product scanning. "
        "Coefficients are in $0..q - 1$. How many entries does RT1 need?",
        given={"p": p, "q": q, "levels": levels},
        solution=(leaf * (q - 1) ** 2 >> 24) + 1,
        mistakes={
            "That is the largest index. The table starts at 0.": leaf * (q - 1) ** 2 >> 24,
            "A column has the terms of one leaf, not all p.": (p * (q - 1) ** 2 >> 24) + 1,
            "That is for centred coefficients.": (leaf * (q // 2) ** 2 >> 24) + 1,
        },
    )


def signed_sums(random: Random) -> Exercise:
    def table(a: list[int], digits: tuple[int, ...] = (-1, 0, 1)) -> list[int]:
        sums = [0]
        for entry in a:
            sums = [total + digit * entry for digit in digits for total in sums]
        return sums

    cases = [([1, 10],), *(([random.randint(-2310, 2310) for _ in range(k)],) for k in (1, 3, 4))]
    return Exercise(
        "Write `signed_sums(a)` for a list of $k$ integers. It returns the $3^k$ sums "
        r"$\sum_r t_r a_r$ with $t_r \in \{-1, 0, 1\}$, each at the place $\sum_r (t_r + 1) 3^r$.",
        solution=table,
        cases=cases,
        mistakes={
            "The digit of a[0] is the lowest, so it changes fastest.": lambda a: table(a[::-1]),
            "The digit 0 of a place stands for −1, and 1 for 0.": lambda a: table(a, (0, 1, -1)),
            "Those are the digits 0, 1 and 2. Take 1 from each.": lambda a: table(a, (0, 1, 2)),
        },
    )


def guarantee(random: Random) -> Exercise:
    q, w = random.choice([(4621, 288), (4591, 286), (5167, 322)])
    norm = w + 2 * random.randint(10, 40)
    bound = 2 * w + 6 * norm
    return Exercise(
        f"A scheme has $q = {q}$, and $r$ of weight ${w}$. Its keys $f$ are in product form, with "
        f"1-norms up to ${norm}$. What is the least odd $q$, prime or not, for which Theorem 42.4 "
        "would still promise that decryption succeeds?",
        given={"w": w, "norm": norm},
        solution=2 * bound + 1,
        mistakes={
            "That bounds a coefficient. It must lie below q/2.": bound,
            "Only f has the larger norm; r is still Short.": 16 * norm + 1,
            "The fold can put two terms of a shifted copy in one place.": bound + 1,
        },
    )
