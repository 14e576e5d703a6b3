"""The questions of the assignment ntt. Keep this file beside the notebook.

Students get this file, so no question may be made from its answer.
"""

from random import Random

from ringlab.arithmetic.modular import root_of_unity
from ringlab.course.homework import Personal, Question
from ringlab.course.numbers import primes, random_prime


@Personal
def trinomial_fold(random: Random) -> Question:
    q = random_prime(random, 2000, 8000)
    s, t = random.sample(range(2, 100), 2)
    degrees = 2, 4, 6, 10, 768
    return Question(
        f"Write `fold(c)`. It takes a list of the $2n - 1$ coefficients of a plain product, for "
        f"any even $n$. It returns the $n$ coefficients of that product in "
        f"$\\mathbb{{Z}}_{{{q}}}[x]/(x^n - s x^{{n/2}} - t)$, where $s = {s}$ and $t = {t}$.",
        given={"q": q, "s": s, "t": t},
        form="a function that returns a list of n integers",
        blank=[[0] * n for n in degrees],
        cases=[([random.randrange(-q, q) for _ in range(2 * n - 1)],) for n in degrees],
    )


@Personal
def karatsuba_count(random: Random) -> Question:
    n = 2 * random.randrange(300, 1000) + 1
    layers = random.randrange(3, 6)
    return Question(
        f"Two polynomials have $n = {n}$ coefficients each. A plain product takes one layer of "
        f"3-way Karatsuba and then ${layers}$ layers of 2-way Karatsuba, and its base products use "
        f"the schoolbook method. The operands are padded once, at the start, by as few zeros as "
        f"let every layer cut them evenly. How many products of two coefficients does it take, "
        f"those of the zeros included?",
        given={"n": n, "layers": layers},
    )


@Personal
def tree_node(random: Random) -> Question:
    # The tree is too large for a Strategy, which would list its nodes.
    n = 2 ** random.randrange(20, 24)
    q = random_prime(random, 2 * n, 2**31, step=2 * n)
    k = random.randrange(2**15, n // 2)
    psi = pow(root_of_unity(2 * n, q), random.randrange(1, 2 * n, 2), q)
    return Question(
        f"Take the factor tree of $x^{{{n}}} + 1$ modulo ${q}$, with $\\psi = {psi}$. Its root is "
        f"node 1. If node $k$ is $x^{{2m}} - \\zeta^2$, then node $2k$ is $x^m - \\zeta$ and node "
        f"$2k + 1$ is $x^m + \\zeta$, where the twiddle factor $\\zeta$ is $\\psi^e$ with the "
        f"least $e \\ge 0$ that will do. Node ${k}$ is $x^d - c$. Find the list `[d, c]`.",
        given={"n": n, "q": q, "psi": psi, "k": k},
        form="a list of two integers",
        blank=[0, 0],
    )


@Personal
def barrett_range(random: Random) -> Question:
    q = random_prime(random, 2100, 8000)
    drop = random.randrange(7, 10)
    shift = random.randrange(10, 14)
    v = ((1 << (drop + shift)) + q // 2) // q
    return Question(
        f"To keep its product short, a kernel first drops $d = {drop}$ bits of the word $a$: it "
        f"takes $h = \\lfloor a/2^d \\rfloor$. It then reduces modulo $q = {q}$ by "
        f"$a - q \\lfloor hv/2^s + 1/2 \\rfloor$, with $s = {shift}$ and $v = {v}$. Find the least "
        f"and the greatest result over all signed 16-bit words $a$, as a list.",
        given={"q": q, "d": drop, "s": shift, "v": v},
        form="a list of two integers",
        blank=[0, 0],
    )


@Personal
def last_constant(random: Random) -> Question:
    layers = random.choice([8, 9, 10])
    q = random_prime(random, 2**16, 2**23, step=2 << layers)
    return Question(
        f"An NTT multiplier modulo ${q}$ has ${layers}$ layers, and its twiddle factors are in "
        f"Montgomery form with $R = 2^{{32}}$. The operands are not. Each base product ends in one "
        f"Montgomery reduction, and the inverse NTT never halves. Last, each coefficient is "
        f"multiplied by a constant, with one more Montgomery reduction. Which constant modulo "
        f"${q}$ gives the product?",
        given={"q": q, "layers": layers},
    )


@Personal
def untwist(random: Random) -> Question:
    q = random_prime(random, 2000, 30_000, step=128)
    lengths = (8, 16, 64, 256)
    xi = random.randrange(2, q - 1)
    return Question(
        f"A kernel multiplies modulo $q = {q}$ and $x^n - \\xi^n$, with $\\xi = {xi}$. It twists "
        f"both operands by putting $\\xi x$ for $x$, and multiplies them modulo $x^n - 1$ by an "
        f"incomplete NTT of radix 2 whose leaves have degree 4. Its inverse NTT never halves. "
        f"Write `finish(c)`. It takes the list of the $n$ outputs of that inverse NTT, and returns "
        f"the $n$ coefficients of the product.",
        given={"q": q, "xi": xi},
        form="a function that returns a list of n integers",
        blank=[[0] * n for n in lengths],
        cases=[([random.randrange(q) for _ in range(n)],) for n in lengths],
    )


@Personal
def two_primes(random: Random) -> Question:
    q = random.choice([4591, 4621, 5167])
    p1, p2 = random.sample(primes(7000, 2**15, step=512), 2)
    low = -random.randrange(p1 * p2 // 8, p1 * p2 // 3)
    ends = [(c % p1, c % p2) for c in (low, low - 1)]
    others = [random.sample(range(-(2**15), 2**15), 2) for _ in range(30)]
    return Question(
        f"A lift uses the primes $p_1 = {p1}$ and $p_2 = {p2}$. Its operands are not centred, so a "
        f"coefficient $c$ of the product has $L \\le c < L + p_1 p_2$, with $L = {low}$. Write "
        f"`convert(u, v)`. It takes any integers $u \\equiv c \\pmod{{p_1}}$ and "
        f"$v \\equiv c \\pmod{{p_2}}$, and returns the centred residue of $c$ modulo $q = {q}$, as "
        f"an integer.",
        given={"q": q, "p1": p1, "p2": p2, "L": low},
        form="a function that returns an integer",
        blank=[0] * len(ends + others),
        cases=[*ends, *others],
    )
