"""Exercises on reading a comparison."""

from random import Random

from ringlab.course.checker import Exercise


def time(random: Random) -> Exercise:
    clock = random.choice([24, 64, 168])
    microseconds = random.randrange(700, 5000)
    return Exercise(
        f"A product takes ${clock * microseconds}$ cycles on a board that runs at ${clock}$ MHz. "
        "How many whole products does it finish in one second?",
        given={"clock": clock, "cycles": clock * microseconds},
        solution=10**6 // microseconds,
        mistakes={
            "That is the time of one product, in microseconds.": microseconds,
            "The last of those is not finished.": 10**6 // microseconds + 1,
        },
    )


def _designs(random: Random) -> list[tuple[int, int]]:
    return list(zip(random.sample(range(70, 200), 6), random.sample(range(2, 30), 6), strict=True))


def front(random: Random) -> Exercise:
    designs = _designs(random)

    def beaten(sign: int) -> list[bool]:
        """For each design, whether another is less on both scales, or greater for the sign −1."""
        return [
            any(sign * c < sign * x and sign * r < sign * y for c, r in designs) for x, y in designs
        ]

    return Exercise(
        f"Six kernels have these thousands of cycles and kilobytes of RAM: `{designs}`. One is "
        "worth keeping unless another is both faster and smaller. How many are worth keeping?",
        given={"designs": designs},
        solution=beaten(1).count(False),
        mistakes={
            "Those are the ones to drop.": beaten(1).count(True),
            "Less is better, on both scales.": beaten(-1).count(False),
        },
    )


def whole(random: Random) -> Exercise:
    products = 4 * random.randrange(20, 60)
    rest = random.randrange(300, 700)
    return Exercise(
        f"An encapsulation takes ${products + rest}$ thousand cycles, and ${products}$ thousand "
        "of them are in products. How many thousand does it take with products four times as fast?",
        given={"total": products + rest, "products": products},
        solution=rest + products // 4,
        mistakes={
            "Only the products get faster.": (products + rest) // 4,
            "A quarter of their cycles remains; three quarters are saved.": (
                rest + 3 * products // 4
            ),
        },
    )
