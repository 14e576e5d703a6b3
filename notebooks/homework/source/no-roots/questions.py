"""The questions of the assignment no-roots. Keep this file beside the notebook.

Students get this file, so no question may be made from its answer.
"""

from random import Random

from ringlab.course.homework import Personal, Question
from ringlab.course.numbers import random_prime


@Personal
def symbolic_butterfly(random: Random) -> Question:
    q = random_prime(random, 2000, 8000)
    shapes = (2, 1), (4, 3), (4, 4), (8, 13), (8, -3), (32, random.randrange(64, 500))
    return Question(
        f"In $\\mathbb{{Z}}_{{{q}}}[x]/(x^m + 1)$, a butterfly with a symbolic root of unity sends "
        f"$(u, v)$ to $(s, t) = (u + x^k v, u - x^k v)$. Write `undo(s, t, k)`. It takes two lists "
        f"of $m$ coefficients and any integer $k$, and returns the list `[u, v]` of two such "
        f"lists, with no scale.",
        given={"q": q},
        form="a function that returns two lists of m integers",
        blank=[[[0] * m] * 2 for m, _ in shapes],
        cases=[(random.sample(range(q), m), random.sample(range(q), m), k) for m, k in shapes],
    )


@Personal
def nussbaumer_count(random: Random) -> Question:
    k = random.randrange(21, 200)
    least = random.choice([4, 8, 16])
    return Question(
        f"Nussbaumer's trick turns a negacyclic product of length $2^k$ into $2r$ negacyclic "
        f"products of length $m$, where $r = 2^{{\\lfloor k/2 \\rfloor}}$ and $rm = 2^k$. Apply it "
        f"again and again, and use the schoolbook method as soon as a length is ${least}$ or less. "
        f"For $k = {k}$, the number of products of two coefficients is $2^e$. Find $e$.",
        given={"k": k, "least": least},
    )


@Personal
def toom_row(random: Random) -> Question:
    points = [0, *random.sample([*range(-9, 0), *range(1, 10)], 3)]
    k = random.choice([1, 2])
    return Question(
        f"A variant of Toom-3 evaluates at the points {points}, and last at $\\infty$. The "
        f"coefficient $c_{k}$ of the product is a combination of the five pointwise products, with "
        f"rational weights. Find the list of these weights, in the order of the points.",
        given={"points": points, "k": k},
        form="a list of five rational numbers",
        blank=[0] * 5,
    )


@Personal
def lost_bits(random: Random) -> Question:
    points = [0, *random.sample([*range(-12, 0), *range(1, 13)], 5)]
    layers = random.choice([2, 3])
    return Question(
        f"A kernel has ${layers}$ layers of Toom-4 at the points {points} and $\\infty$, on words "
        f"of 64 bits that wrap around. Each interpolation multiplies by the inverse of the "
        f"evaluation matrix, row by row, with one division for each row. It loses as many bits as "
        f"its worst row. Find the greatest $k$ for which this count leaves the product right "
        f"modulo $2^k$.",
        given={"points": points, "layers": layers},
    )


@Personal
def diagonals(random: Random) -> Question:
    q = random_prime(random, 2000, 8000)
    lengths = (2, 3, 5, 64)
    c = random.randrange(2, q - 1)
    return Question(
        f"In $\\mathbb{{Z}}_{{{q}}}[x]/(x^n - c)$ with $c = {c}$, the product $ab$ is a Toeplitz "
        f"matrix times the column of $b$'s coefficients. Write `toeplitz(a)`. It takes the list of "
        f"the $n$ coefficients of $a$. It returns the entries of the $2n - 1$ diagonals of that "
        f"matrix, from the top right corner to the bottom left one.",
        given={"q": q, "c": c},
        form="a function that returns a list of 2n - 1 integers",
        blank=[[0] * (2 * n - 1) for n in lengths],
        cases=[(random.sample(range(1, q), n),) for n in lengths],
    )


@Personal
def transposed(random: Random) -> Question:
    q = random_prime(random, 2000, 8000)
    s = random.randrange(2, 40)
    return Question(
        f"Karatsuba at the points $0$, $s = {s}$ and $\\infty$ has a transpose. It computes "
        f"$\\begin{{pmatrix}} t_1 & t_0 \\\\ t_2 & t_1 \\end{{pmatrix}} "
        f"\\begin{{pmatrix}} v_0 \\\\ v_1 \\end{{pmatrix}}$ modulo $q = {q}$ as "
        f"$(s P_1 + P_2, P_0 + P_1)$, from the three products $P_0 = m_0 v_0$, "
        f"$P_1 = m_1 (v_0 + s v_1)$ and $P_2 = m_2 v_1$. Write `weights(t0, t1, t2)`, which "
        f"returns the list `[m0, m1, m2]`.",
        given={"q": q, "s": s},
        form="a function that returns a list of three integers",
        blank=[[0] * 3] * 8,
        cases=[random.sample(range(1, q), 3) for _ in range(8)],
    )
