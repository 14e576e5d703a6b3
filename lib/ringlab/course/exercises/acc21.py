"""Exercises of the chapter on ACC21."""

from random import Random

from ringlab.arithmetic.modular import centre
from ringlab.course.checker import Exercise

_Q = 4591


def crossed(random: Random) -> Exercise:
    start, low, high, c, d = (random.randrange(-99, 100) for _ in range(5))
    return Exercise(
        f"Register `r1` has ${low}$ in its bottom half and ${high}$ in its top half. Likewise `r2` "
        f"has ${c}$ and ${d}$, and `r3` holds ${start}$. What is `r0` after "
        "`smladx r0, r1, r2, r3`?",
        given={"r1": (low, high), "r2": (c, d), "r3": start},
        solution=start + low * d + high * c,
        modulus=2**32,
        mistakes={
            "That is smlad. The x exchanges the halves of r2.": start + low * c + high * d,
            "That is smuadx. This instruction also adds r3.": low * d + high * c,
            "That is smlsdx. This instruction adds both products.": start + low * d - high * c,
        },
    )


def mask(random: Random) -> Exercise:
    bits = random.randrange(4, 12)
    spilt = (1 << bits) - 1
    return Exercise(
        f"Which mask $m$ makes `and r0, m, r1, lsl #{bits}` multiply both halves of `r1` by "
        f"$2^{{{bits}}}$? Assume that both results fit.",
        given={"bits": bits},
        solution=~(spilt << 16) % 2**32,
        modulus=2**32,
        mistakes={
            "That keeps just the bits that it should clear.": spilt << 16,
            "The lowest bits are zero already. The stray ones land in the top half.": ~spilt,
            f"That clears one bit, and the bottom half pushes {bits} up.": ~(1 << 15 + bits),
        },
    )


def worst_row(random: Random) -> Exercise:
    row = [centre(random.randrange(_Q), _Q) for _ in range(8)]
    bound = random.randrange(2, 6)
    return Exercise(
        f"An output of a butterfly is $f_0 + \\sum_{{s=1}}^8 c_s f_s$, with $c$ = `{row}`, and is "
        f"not reduced. Every $f_s$ lies within $\\pm{bound}$. How large can the output be?",
        given={"row": row, "bound": bound},
        solution=bound * (1 + sum(map(abs, row))),
        mistakes={
            "An input may take its constant's sign, so add absolute values.": (
                bound * abs(1 + sum(row))
            ),
            "The input f₀ counts too.": bound * sum(map(abs, row)),
            "That is safe, but these constants are known and smaller.": bound * (1 + 8 * (_Q // 2)),
        },
    )


def mirrored(random: Random) -> Exercise:
    p = random.choice([13, 29, 37, 41, 53, 61])
    pairs, inputs = (p - 1) // 2, (p - 1) // 4
    return Exercise(
        f"A butterfly of radix ${p}$ has inputs of degrees $-{inputs}$ to ${inputs}$ only. Done by "
        "even and odd parts, how many products by constants does it take, output 0 apart?",
        given={"p": p},
        solution=2 * pairs * inputs,
        mistakes={
            "Outputs t and −t share both of their parts.": 4 * pairs * inputs,
            "There is an odd part as well as an even one.": pairs * inputs,
            "The input of degree 0 needs no product.": pairs * (2 * inputs + 1),
        },
    )
