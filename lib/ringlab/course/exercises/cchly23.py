"""Exercises of the chapter on CCHLY23."""

from random import Random

from ringlab.course.checker import Exercise

_PRODUCTS = {"T5": 9, "T4": 7, "T3": 5, "K3": 6, "K2": 3}


def leaves(random: Random) -> Exercise:
    first = random.choice(["T5", "T4"])
    second = random.choice(["T3", "K3"])
    halvings = random.randint(2, 3)
    top = _PRODUCTS[first] * _PRODUCTS[second]
    ways = int(first[1]) * 3 * 2**halvings
    return Exercise(
        f"A chain splits by {first}, then by {second}, and then {halvings} more times by K2. Tk is "
        "Toom-k, and Kk is k-way Karatsuba. How many base products are left?",
        given={"first": first, "second": second, "halvings": halvings},
        solution=top * 3**halvings,
        mistakes={
            "That is the schoolbook's count. Each split saves some products.": ways**2,
            "That is the number of parts of one operand.": ways,
            "Each K2 multiplies the count by 3, and not by 2.": top * 2**halvings,
        },
    )


def estimate(random: Random) -> Exercise:
    transform = random.randrange(1200, 1800, 2)
    base = random.randrange(1000, 1500)
    return Exercise(
        f"On another processor, six layers on 256 coefficients take {transform:,} cycles, and 64 "
        f"base products take {base:,}. What does the paper's estimate become?",
        given={"transform": transform, "base": base},
        solution=3 * 9 * transform + 6 * base,
        mistakes={
            "Count three transforms, of nine layers each.": 18 * transform + 6 * base,
            "There are 384 base products, not 64.": 27 * transform + base,
        },
    )


def masked_prime(random: Random) -> Exercise:
    p, q = random.choice([(653, 4621), (761, 4591), (857, 5167), (953, 6343)])
    half = q // 2
    return Exercise(
        f"Two operands have {p} centred coefficients modulo ${q}$, and neither is small. What "
        "is the least odd $q'$ that holds every coefficient of their plain product as a centred "
        "residue?",
        given={"p": p, "q": q},
        solution=2 * p * half**2 + 1,
        mistakes={
            "That is for a ternary operand. A share is not small.": 2 * p * half + 1,
            "That is the largest coefficient. The residues must hold both signs.": p * half**2,
            "Centred coefficients lie within ±(q − 1)/2.": 2 * p * (q - 1) ** 2 + 1,
        },
    )
