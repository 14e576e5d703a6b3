"""The tasks of the assignment on chapters 2 to 5. No chapter shows their solutions."""

from random import Random

from ringlab.arithmetic import centre
from ringlab.arithmetic.modular import is_prime, root_of_unity
from ringlab.course.checker import Exercise

_R = 2**16


def _primes(step: int, low: int, high: int) -> list[int]:
    return [q for q in range(1, high, step) if q > low and is_prime(q)]


def trinomial_fold(random: Random) -> Exercise:
    q, (s, t) = random.choice(_primes(2, 2000, 8000)), random.sample(range(2, 100), 2)

    def fold(c: list[int], sign: int = 1) -> list[int]:
        c, n = list(c), (len(c) + 1) // 2
        for k in reversed(range(n, len(c))):
            c[k - n // 2] += sign * s * c[k]
            c[k - n] += sign * t * c[k]
        return c[:n]

    def once(c: list[int]) -> list[int]:
        n = (len(c) + 1) // 2
        high = [*c[n:], 0]
        return [c[k] + t * high[k] + (s * high[k - n // 2] if 2 * k >= n else 0) for k in range(n)]

    return Exercise(
        f"Write `fold(c)`. It takes a list of the $2n - 1$ coefficients of a plain product, for "
        f"any even $n$. It returns the $n$ coefficients of that product in "
        f"$\\mathbb{{Z}}_{{{q}}}[x]/(x^n - s x^{{n/2}} - t)$, where $s = {s}$ and $t = {t}$.",
        given={"q": q, "s": s, "t": t},
        solution=fold,
        cases=[([0, 0, 1],), ([0, 0, 0, 0, 0, 0, 1],), (random.sample(range(q), 7),)],
        modulus=q,
        mistakes={
            "The signs are reversed: xⁿ is +s·x^(n/2) + t.": lambda c: fold(c, -1),
            "The top coefficients land at degree n or above, and must be folded again.": once,
        },
    )


def tree_node(random: Random) -> Exercise:
    bits = random.choice([8, 9])
    n = 2**bits
    q, k = random.choice(_primes(2 * n, 0, 60_000)), random.randrange(8, n // 2)
    psi = pow(root_of_unity(2 * n, q), random.randrange(1, 2 * n, 2), q)
    degree, twiddle = n >> (k.bit_length() - 1), pow(psi, int(f"{k:0{bits}b}"[::-1], 2), q)
    return Exercise(
        f"Take the factor tree of $x^{{{n}}} + 1$ modulo ${q}$, with $\\psi = {psi}$. Number its "
        f"nodes as in chapter 3: the root is 1, and the children of node $k$ are $2k$ and "
        f"$2k + 1$. Node ${k}$ is $x^d - c$. Find the list `[d, c]`.",
        given={"n": n, "q": q, "psi": psi, "k": k},
        solution=[degree, twiddle**2 % q],
        modulus=q,
        mistakes={
            "That is a child of this node. The twiddle is a square root of c.": (
                [degree // 2, twiddle]
            ),
            "That is the twiddle which splits the node, and c is its square.": [degree, twiddle],
            "That is the sibling. Mind the minus sign in xᵈ − c.": [degree, -(twiddle**2) % q],
            "The exponent of a twiddle is k with its bits reversed.": [degree, pow(psi, 2 * k, q)],
        },
    )


def barrett_range(random: Random) -> Exercise:
    q, shift = random.choice(_primes(2, 2100, 8000)), random.randrange(18, 23)
    v = ((1 << shift) + q // 2) // q

    def extremes(half: int, words: range) -> list[int]:
        results = [a - q * ((a * v + half) >> shift) for a in words]
        return [min(results), max(results)]

    half, signed = 1 << (shift - 1), range(-_R // 2, _R // 2)
    return Exercise(
        f"A kernel reduces modulo $q = {q}$ by $a - q \\lfloor av/2^s \\rceil$, with the short "
        f"shift $s = {shift}$ and $v = {v}$. Find the least and the greatest result over all "
        f"signed 16-bit words $a$, as a list.",
        given={"q": q, "shift": shift, "v": v},
        solution=extremes(half, signed),
        mistakes={
            "That is the range of an exact reduction. This estimate is sometimes off by one.": (
                [-(q // 2), q // 2]
            ),
            "That rounds the estimate down. Round it to the nearest integer.": extremes(0, signed),
            "That takes a from 0..2¹⁶ − 1. The words are signed.": extremes(half, range(_R)),
        },
    )


def last_constant(random: Random) -> Exercise:
    layers = random.choice([6, 7, 8])
    q = random.choice(_primes(2 << layers, 2000, 16_000))
    scale = pow(2, -layers, q)
    return Exercise(
        f"An NTT multiplier modulo ${q}$ has ${layers}$ layers, and its twiddles are in Montgomery "
        f"form with $R = 2^{{16}}$. The operands are not. Each base product ends in one Montgomery "
        f"reduction, and the way back never halves. Last, each coefficient is multiplied by a "
        f"constant, with one more Montgomery reduction. Which centred constant gives the product?",
        given={"q": q, "layers": layers},
        solution=centre(_R**2 * scale, q),
        mistakes={
            "That cancels one reduction. The base product and the last step each divide by R.": (
                centre(_R * scale, q)
            ),
            "That cancels the layers alone. Each Montgomery reduction divides by R.": (
                centre(scale, q)
            ),
            "Each layer of the way back also leaves a factor 2.": centre(_R**2, q),
        },
    )


def three_variables(random: Random) -> Exercise:
    sizes = random.choice([64, 128, 256]), random.choice([3, 9, 27]), random.choice([5, 7, 11])
    length = sizes[0] * sizes[1] * sizes[2]
    e = random.randrange(length)
    i, j, k = powers = [e % size for size in sizes]
    return Exercise(
        f"Use Good's trick twice: modulo $x^{{{length}}} - 1$, put $x = yzw$ with "
        f"$y^{{{sizes[0]}}} = z^{{{sizes[1]}}} = w^{{{sizes[2]}}} = 1$. Which $x^e$ becomes "
        f"$y^{{{i}}} z^{{{j}}} w^{{{k}}}$? Find $e$.",
        given={"sizes": sizes, "powers": powers},
        solution=e,
        modulus=length,
        mistakes={
            "That reads the exponents as digits. Good's map takes residues of e.": (
                i + sizes[0] * (j + sizes[1] * k)
            ),
            "Each term needs an inverse, to make its multiplier 1 modulo its own size.": (
                sum(length // size * p for size, p in zip(sizes, powers, strict=True))
            ),
        },
    )


def two_primes(random: Random) -> Exercise:
    q, (p1, p2) = random.choice([4591, 4621, 5167]), random.sample(_primes(512, 7000, 2**15), 2)

    def joined(u: int, v: int) -> int:
        return (u + p1 * (v - u) * pow(p1, -1, p2)) % (p1 * p2)

    values = 5, 10**4, -1, *random.sample(range(-(10**7), 10**7), 4)
    return Exercise(
        f"A lift uses the primes $p_1 = {p1}$ and $p_2 = {p2}$. Write `leave(u, v)`. It takes any "
        f"integers $u \\equiv c \\pmod{{p_1}}$ and $v \\equiv c \\pmod{{p_2}}$, where "
        f"$|c| < p_1 p_2 / 2$. It returns the centred residue of $c$ modulo $q = {q}$.",
        given={"q": q, "p1": p1, "p2": p2},
        solution=lambda u, v: centre(centre(joined(u, v), p1 * p2), q),
        cases=[(c % p1, c % p2) for c in values],
        mistakes={
            "Centre modulo p₁p₂ first: c may be negative.": lambda u, v: centre(joined(u, v), q),
            "That is c itself. Reduce it modulo q.": lambda u, v: centre(joined(u, v), p1 * p2),
            "The residue is right, but it is not centred modulo q.": (
                lambda u, v: centre(joined(u, v), p1 * p2) % q
            ),
        },
    )
