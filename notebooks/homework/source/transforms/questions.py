"""The questions of the assignment transforms. Keep this file beside the notebook.

Students get this file, so no question may be made from its answer.
"""

from math import prod
from random import Random

from ringlab.arithmetic.modular import root_of_unity
from ringlab.course.homework import Personal, Question
from ringlab.course.numbers import random_generator, random_prime


def _root(random: Random, p: int, q: int) -> int:
    """Any primitive p-th root of unity, for a prime p."""
    return pow(root_of_unity(p, q), random.randrange(1, p), q)


@Personal
def leaf_position(random: Random) -> Question:
    radices = random.sample([2, 3, 4, 5, 7, 9, 11, 13], 6)
    n = prod(radices)
    e = random.randrange(n // 8, n)
    return Question(
        f"A mixed-radix NTT splits $x^n - 1$ into linear factors, for $n = {n}$. Its layers have "
        f"the radices {radices}, from the first to the last, and $\\psi$ is a primitive $n$-th "
        f"root of unity. A layer of radix $r$ replaces $x^{{rm}} - \\psi^{{rt}}$, where $0 \\le rt "
        f"< n$, by the factors $x^m - \\psi^{{t + jn/r}}$ for $j = 0, \\ldots, r - 1$, in that "
        f"order. At which position, counted from 0, does the leaf $x - \\psi^{{{e}}}$ end?",
        given={"n": n, "radices": radices, "e": e},
    )


@Personal
def three_variables(random: Random) -> Question:
    sizes = [random.choice(some) for some in ([64, 128, 256], [9, 27, 81], [5, 7, 11])]
    a, b, c = steps = [random.randrange(3, 64, 2), random.choice([2, 4, 5]), random.randrange(2, 5)]
    i, j, k = powers = [random.randrange(1, size) for size in sizes]
    return Question(
        f"Good–Thomas leaves a choice of generators. Modulo "
        f"$x^{{{sizes[0] * sizes[1] * sizes[2]}}} - 1$, put $x = y^{{{a}}} z^{{{b}}} w^{{{c}}}$ "
        f"with $y^{{{sizes[0]}}} = z^{{{sizes[1]}}} = w^{{{sizes[2]}}} = 1$. Which $x^e$ becomes "
        f"$y^{{{i}}} z^{{{j}}} w^{{{k}}}$? Find $e$.",
        given={"sizes": sizes, "steps": steps, "powers": powers},
    )


@Personal
def rader_constants(random: Random) -> Question:
    p = random.choice([11, 13, 17, 19])
    q = random_prime(random, 2000, 2**15, step=2 * p)
    h = p // 2
    g = random_generator(random, p)
    omega = _root(random, p, q)
    return Question(
        f"Modulo $q = {q}$, take the primitive ${p}$-th root of unity $\\omega = {omega}$. With "
        f"the generator $g = {g}$ modulo $p = {p}$, Rader's algorithm multiplies by the fixed "
        f"polynomial $K(z) = \\sum_{{j=0}}^{{{p - 2}}} \\omega^{{g^j}} z^j$ modulo "
        f"$z^{{{p - 1}}} - 1$. A kernel splits this product into one modulo $z^{{{h}}} - 1$ and "
        f"one modulo $z^{{{h}}} + 1$. It joins the results by a sum and a difference alone, and "
        f"leaves no scale. Find the ${h}$ constants that it stores for the second product, as a "
        f"list from degree 0 up.",
        given={"q": q, "p": p, "g": g, "omega": omega},
        form=f"a list of {h} integers",
        blank=[0] * h,
    )


@Personal
def which_cell(random: Random) -> Question:
    r = random.choice([11, 13, 17, 19])
    q = random_prime(random, 2000, 2**15, step=6 * r)
    omega_r = _root(random, r, q)
    omega_3 = _root(random, 3, q)
    constants = sorted(pow(root_of_unity(6 * r, q), e, q) for e in range(6 * r))
    return Question(
        f"Good–Rader works modulo $q = {q}$ and $x^{{{96 * r}}} - 1$. It puts $x^{{16}} = uvw$, "
        f"with $u^{{{r}}} = v^3 = w^2 = 1$. After the transforms, cell $(i, j, k)$ holds the block "
        f"for $u = {omega_r}^i$, $v = {omega_3}^j$ and $w = (-1)^k$. Write `cell(c)`. It takes a "
        f"$c$ with $c^{{{6 * r}}} = 1$, and returns the list `[i, j, k]` of the cell that holds "
        f"the remainder modulo $x^{{16}} - c$, with the least indices that are not negative.",
        given={"q": q, "r": r, "omega_r": omega_r, "omega_3": omega_3},
        form="a function that returns a list of three integers",
        blank=[[0] * 3] * len(constants),
        cases=[(c,) for c in constants],
    )


@Personal
def bruun_split(random: Random) -> Question:
    q = random_prime(random, 2000, 2**15, step=8, residue=3)
    drawn = random.sample(range(1, q), 100)
    non_squares = [q - 1, *(c for c in drawn if pow(c, q // 2, q) != 1)]
    return Question(
        f"The prime $q = {q}$ is 3 modulo 8. Write `split(c)`. It takes a non-square $c$, and "
        f"returns the list `[alpha, beta]` with $y^4 - c = (y^2 + \\alpha y + \\beta)"
        f"(y^2 - \\alpha y + \\beta)$ modulo $q$. Of the two values of $\\alpha$, take the one "
        f"that is itself a square.",
        given={"q": q},
        form="a function that returns a list of two integers",
        blank=[[0, 0]] * len(non_squares),
        cases=[(c,) for c in non_squares],
    )


@Personal
def bruun_join(random: Random) -> Question:
    q = random_prime(random, 2000, 2**15, step=4, residue=3)
    widths = (1, 2, 4, 32)
    alpha, beta = random.sample(range(2, q - 1), 2)
    return Question(
        f"Let $q = {q}$, $\\alpha = {alpha}$ and $\\beta = {beta}$. Write `join(u, v)`. It takes "
        f"the remainders of a polynomial $c$ modulo $x^{{2m}} + \\alpha x^m + \\beta$ and modulo "
        f"$x^{{2m}} - \\alpha x^m + \\beta$, as two lists of $2m$ coefficients, for any $m$. It "
        f"returns the $4m$ coefficients of $c$ modulo the product of the two, with no scale.",
        given={"q": q, "alpha": alpha, "beta": beta},
        form="a function that returns a list of 4m integers",
        blank=[[0] * 4 * m for m in widths],
        cases=[[random.sample(range(q), 2 * m) for _ in "uv"] for m in widths],
    )
