"""Exercises of the chapter on ML-KEM and ML-DSA."""

from random import Random

from ringlab.course.checker import Exercise
from ringlab.course.numbers import reversed_bits

_Q = 3329
_ROOT = 17


def mirror(random: Random) -> Exercise:
    k = random.randrange(8, 128)
    lowest = 1 << (k.bit_length() - 1)
    return Exercise(
        f"ML-DSA's forward transform splits a factor with entry ${k}$ of its table. Which entry "
        f"does the inverse transform read when it undoes that split?",
        given={"k": k},
        solution=3 * lowest - 1 - k,
        mistakes={
            "That entry is ζ itself. The inverse needs the entry that is −1/ζ.": k,
            "That reverses the whole table. The entry lies in the same layer.": 256 - k,
            "That is one too many: the layer ends just before a power of two.": 3 * lowest - k,
        },
    )


def leaf_product(random: Random) -> Exercise:
    i = random.randrange(2, 128)
    a = random.sample(range(2, 20), 2)
    b = random.sample(range(2, 20), 2)
    backwards = reversed_bits(i, 7)

    def product(exponent: int) -> list[int]:
        gamma = pow(_ROOT, exponent, _Q)
        return [(a[0] * b[0] + a[1] * b[1] * gamma) % _Q, a[0] * b[1] + a[1] * b[0]]

    return Exercise(
        f"Two polynomials in ML-KEM's NTT domain hold ${a}$ and ${b}$ in their entries "
        f"${2 * i}$ and ${2 * i + 1}$. What does their product hold there?",
        given={"i": i, "a": a, "b": b},
        solution=product(2 * backwards + 1),
        modulus=_Q,
        mistakes={
            "That is pointwise. The two entries are the coefficients of one remainder.": (
                [a[0] * b[0], a[1] * b[1]]
            ),
            "That takes the leaves in natural order. Reverse the seven bits of i.": (
                product(2 * i + 1)
            ),
            "That constant is twiddle factor i. The leaf's exponent is 2·brv(i) + 1.": (
                product(backwards)
            ),
        },
    )


def transforms(random: Random) -> Exercise:
    rows, columns = random.choice([(4, 4), (6, 5), (8, 7)])
    vectors = random.randrange(2, 8)
    return Exercise(
        f"ML-DSA may need several attempts at a signature, and each multiplies the same "
        f"${rows} \\times {columns}$ matrix by a new vector. The vectors and the results are given "
        f"by their coefficients. How many transforms, forward and inverse, do ${vectors}$ such "
        f"products take?",
        given={"rows": rows, "columns": columns, "vectors": vectors},
        solution=vectors * (rows + columns),
        mistakes={
            "The matrix is generated in the NTT domain, so it is never transformed.": (
                rows * columns + vectors * (rows + columns)
            ),
            "A row is added up in the NTT domain, and needs only one inverse transform.": (
                vectors * (columns + rows * columns)
            ),
            "That is for one vector. Each new vector needs its own transforms.": rows + columns,
        },
    )
