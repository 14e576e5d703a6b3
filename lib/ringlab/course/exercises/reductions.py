"""Exercises of the chapter on reductions."""

from random import Random

from ringlab.arithmetic import Barrett, Montgomery, centre, wrap
from ringlab.arithmetic.modular import is_prime
from ringlab.course.checker import Exercise

_R = 2**16


def _prime(random: Random, low: int = 2100, high: int = 8000) -> int:
    return random.choice([q for q in range(low + 1, high, 2) if is_prime(q)])


def barrett(random: Random) -> Exercise:
    q = _prime(random)
    right = Barrett(q)
    s, v = right.shift, right.multiplier
    return Exercise(
        f"Write `reduce(a)`: Barrett's reduction of a signed 16-bit word modulo ${q}$, with the "
        f"shift ${s}$. Round both the multiplier and the estimate. Do not divide $a$.",
        given={"q": q, "shift": s},
        solution=right,
        cases=[(a,) for a in (0, 1, q - 1, q, -q, *range(-(2**15), 2**15, 4369))],
        mistakes={
            f"The estimate is rounded down. Add 2^{s - 1} before the shift.": (
                lambda a: a - q * (a * v >> s)
            ),
            "That is the estimate t of the quotient. The result is a − t·q.": right.quotient,
            "That is the residue in 0..q − 1. A rounded estimate leaves a nearly centred one.": (
                lambda a: a % q
            ),
        },
    )


def montgomery(random: Random) -> Exercise:
    q = _prime(random)
    inverse, edge = pow(q, -1, _R), q * _R // 2
    return Exercise(
        f"Write `reduce(a)`: Montgomery's signed reduction modulo ${q}$ with $R = 2^{{16}}$. "
        f"It returns $(a - kq)/R$, for the signed 16-bit word $k$ that makes the division exact.",
        given={"q": q},
        solution=Montgomery(q),
        cases=[(a,) for a in (_R, 1, -1, *random.sample(range(-edge, edge), 20), -edge, edge)],
        mistakes={
            "Your k lies in 0..R − 1. The result is congruent, but k must be a signed word.": (
                lambda a: (a - a * inverse % _R * q) >> 16
            ),
            "The signs disagree, so the division is not exact. With 1/q, subtract k·q.": (
                lambda a: (a + wrap(a * inverse, 16) * q) >> 16
            ),
            "That is congruent to a. Montgomery's reduction gives a/R.": lambda a: centre(a, q),
        },
    )


def stored_twiddle(random: Random) -> Exercise:
    q = _prime(random)
    zeta = random.randrange(2, q)
    return Exercise(
        f"A kernel multiplies by $\\zeta = {zeta}$ modulo ${q}$, and then applies Montgomery's "
        f"reduction with $R = 2^{{16}}$. Which centred constant must its table hold?",
        given={"q": q, "zeta": zeta},
        solution=centre(zeta * _R, q),
        mistakes={
            "The residue is right, but it is not centred.": zeta * _R % q,
            "That is ζ/R. The reduction divides by R, so the table must multiply by it.": (
                centre(zeta * pow(_R, -1, q), q)
            ),
            "With ζ itself, every product would come out divided by R.": centre(zeta, q),
        },
    )


def safe_layers(random: Random) -> Exercise:
    q = random.choice([q for q in range(2**20 + 1, 2**25, 2**13) if is_prime(q)])

    def layers(bound: int, limit: int) -> int:
        return (limit // bound).bit_length() - 1

    return Exercise(
        f"Signed 32-bit words hold centred residues modulo ${q}$. How many layers of "
        f"$(u, v) \\mapsto (u + v, u - v)$ are safe for every input, with no reduction?",
        given={"q": q},
        solution=layers(q // 2, 2**31 - 1),
        mistakes={
            "Centred residues are at most (q − 1)/2 in size, not q.": layers(q, 2**31 - 1),
            "That layer is the first to overflow: a signed word ends at 2³¹ − 1.": (
                layers(q // 2, 2**32 - 1)
            ),
            "Here the bound doubles in each layer; it does not grow by a fixed amount.": (
                (2**31 - 1) // (q // 2) - 1
            ),
        },
    )
