"""Exercises of the chapter on the reader's own kernel. None needs the emulator."""

from random import Random

from ringlab.arithmetic.modular import centre
from ringlab.course.checker import Exercise


def saved(random: Random) -> Exercise:
    kept = sorted([9, *random.sample([4, 5, 6, 7, 8, 10, 11], 2)])
    written = [*kept, 3, 12]
    [read] = random.sample([n for n in range(4, 12) if n not in kept], 1)
    random.shuffle(written)
    lines = [f"add r{n}, r{random.choice([0, 1, 2])}, r{read}" for n in written]
    return Exercise(
        "A function runs these lines, and calls no other. Which registers must it save and "
        "restore? Answer with their numbers, in rising order.\n\n```\n"
        + "\n".join(lines)
        + "\n```",
        given={"lines": lines},
        solution=kept,
        mistakes={
            "r9 belongs to the caller too.": [n for n in kept if n != 9],
            "r12 is scratch, like r0 to r3.": [*kept, 12],
            "A register that is only read needs no saving.": sorted([*kept, read]),
            "r3 and r12 are scratch, even if they hold no argument.": sorted(written),
        },
    )


def overflow(random: Random) -> Exercise:
    q = 2 * random.randrange(2000, 7000) + 1
    largest = (q // 2) ** 2
    return Exercise(
        f"A kernel sums $n$ products of centred residues modulo ${q}$ in a signed 32-bit register. "
        "What is the least $n$ for which some input makes the sum overflow?",
        given={"q": q},
        solution=(2**31 - 1) // largest + 1,
        mistakes={
            "That many products still fit.": (2**31 - 1) // largest,
            "The sum is signed, so its absolute value has 31 bits.": (2**32 - 1) // largest + 1,
            "Centred residues reach only (q − 1)/2.": (2**31 - 1) // (q - 1) ** 2 + 1,
        },
    )


def factor(random: Random) -> Exercise:
    q = random.choice([3329, 3457, 4591, 7681, 12289])
    bits = random.choice([16, 32])
    true = [random.randrange(1, q // 2) * random.choice([1, -1]) for _ in range(4)]
    scale = pow(2, -bits, q)
    got = [centre(value * scale, q) for value in true]
    return Exercise(
        f"Modulo ${q}$, a product should start with ${true}$, and a kernel gives ${got}$. It is "
        f"right up to a constant scale. You may add one Montgomery multiplication, which takes "
        f"$y$ to $y \\cdot m \\cdot 2^{{-{bits}}}$. Which constant $m$ mends the kernel?",
        given={"q": q, "bits": bits, "true": true, "got": got},
        solution=pow(2, 2 * bits, q),
        modulus=q,
        mistakes={
            "That is the scale itself. You must undo it.": scale,
            "That undoes the scale, but the new multiplication divides again.": pow(2, bits, q),
        },
    )
