"""Exercises of the chapter on ABCG20."""

from random import Random

from ringlab.arithmetic import Montgomery, centre
from ringlab.course.checker import Exercise

_PRIMES = 3329, 3457, 7681, 12289


def constants(random: Random) -> Exercise:
    q = random.choice(_PRIMES)
    inverse = pow(q, -1, 2**16)
    return Exercise(
        f"Algorithm 11 finds both its constants in one register. Give that word for $q = {q}$, "
        "with $q$ in the bottom half.",
        given={"q": q},
        solution=q - (inverse << 16),
        modulus=2**32,
        mistakes={
            "That is Algorithm 9's 1/q. To add the multiple of q, take −1/q.": q + (inverse << 16),
            "The halves are swapped: q goes in the bottom.": -inverse % 2**16 + (q << 16),
        },
    )


def inverse_butterfly(random: Random) -> Exercise:
    q = random.choice(_PRIMES)
    zeta = random.randrange(2, q // 2)
    stored = int(centre(zeta << 16, q))

    def times(x: int, z: int = stored) -> int:
        return Montgomery(q, add=True)(x * z)

    return Exercise(
        f"Write `butterfly(a, b)`: one half of a Gentleman–Sande double butterfly modulo ${q}$, "
        f"with the twiddle factor ${zeta}$. It returns the list `[a + b, t]`, where $t$ is what "
        f"Algorithm 11 makes of $a - b$ times the stored twiddle factor.",
        given={"q": q, "zeta": zeta},
        solution=lambda a, b: [a + b, times(a - b)],
        cases=[(1, 0), *((random.randrange(-q, q), random.randrange(-q, q)) for _ in range(20))],
        mistakes={
            "Store the twiddle factor in Montgomery form, since the reduction divides by 2¹⁶.": (
                lambda a, b: [a + b, times(a - b, zeta)]
            ),
            "The difference is a − b, not b − a.": lambda a, b: [a + b, times(b - a)],
        },
    )


def lazy_layers(random: Random) -> Exercise:
    q = random.randrange(1201, 5000, 2)
    layers = (2**15 - 1) // (q // 2) - 1
    return Exercise(
        f"Modulo ${q}$, a product by Plantard's method is centred, and so is the input. How many "
        "Cooley–Tukey layers surely fit a signed half, with no other reduction?",
        given={"q": q},
        solution=layers,
        mistakes={
            "The input takes room too, before the first layer.": layers + 1,
            "A Cooley–Tukey layer adds one product to the bound. The inverse ones double it.": (
                (layers + 1).bit_length() - 1
            ),
        },
    )


def table_7(random: Random) -> Exercise:
    k = random.randrange(2, 5)
    forward, inverse, base = (random.randrange(2000, 7000) for _ in range(3))
    return Exercise(
        f"A transform takes {forward} cycles, an inverse {inverse}, and the base products of one "
        f"pair {base}. How many cycles does Kyber's encryption spend on these three, with "
        f"$k = {k}$? The matrix and the public key arrive transformed.",
        given={"k": k, "forward": forward, "inverse": inverse, "base": base},
        solution=k * forward + (k + 1) * (inverse + k * base),
        mistakes={
            "Sum the k products of a row before going back: a row needs one inverse.": (
                k * forward + (k + 1) * k * (inverse + base)
            ),
            "The public key is one more row, beside the k of the matrix.": k
            * (forward + inverse + k * base),
        },
    )
