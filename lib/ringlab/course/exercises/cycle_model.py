"""Exercises of the chapter on the cycle model. None needs the emulator."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import Any

from ringlab.course.checker import Exercise


def _cycles(lines: Sequence[str], without: int = 0) -> int:
    """The modelled cycles by the chapter's rules 1, 6 and 8, but `without` the rule of that number.

    No other rule applies where no line changes an address.
    """
    pairs = list(pairwise(["nop", *(line[:3] for line in lines)]))
    extra = {
        1: len([now for before, now in pairs if now == "ldr" and before != "ldr"]),
        6: pairs.count(("str", "ldr")),
        8: -pairs.count(("ldr", "str")),
    }
    return len(lines) + sum(cycles for rule, cycles in extra.items() if rule != without)


def _listed(lines: Sequence[str]) -> str:
    return "\n\n```\n" + "\n".join(f"{i:2}  {line}" for i, line in enumerate(lines)) + "\n```"


def trace(random: Random) -> Exercise:
    words = random.sample(range(2, 40), 6)
    index = random.randrange(3, 6)
    lines = [f"ldr x, [p, #{4 * index}]", "ldr y, [p], #4", "ldr z, [p, #4]", "mls x, y, z, x"]
    x = words[index]
    return Exercise(
        f"The register `p` points to the words `{words}`. What is in `x` after these lines?"
        + _listed(lines),
        given={"words": words, "offset": 4 * index, "lines": lines},
        solution=x - words[0] * words[2],
        mistakes={
            "Line 1 also advances p, so line 2 reads one word further on.": x - words[0] * words[1],
            "Line 1 loads first, and advances p afterwards.": x - words[1] * words[2],
            "mls subtracts the product from its last register.": words[0] * words[2] - x,
        },
    )


def count(random: Random) -> Exercise:
    forms = ["ldr.w {}, [p, #{}]"] * 5 + ["str.w {}, [p, #{}]"] * 3 + ["add.w {0}, {0}, #{1}"] * 2
    random.shuffle(forms)
    lines = [form.format(random.choice("xyz"), 4 * i) for i, form in enumerate(forms)]
    return Exercise(
        "How many modelled cycles do these lines take? They start at a multiple of 4, after a "
        "`nop`, and `p` points to aligned words in RAM." + _listed(lines),
        given={"lines": lines},
        solution=_cycles(lines),
        mistakes={
            "The first load of each run takes a second cycle (rule 1).": _cycles(lines, 1),
            "A load straight after a store waits one cycle more (rule 6).": _cycles(lines, 6),
            "A store straight after a load is free (rule 8).": _cycles(lines, 8),
        },
    )


def loop(random: Random) -> Exercise:
    body = random.randrange(3, 12)
    rounds = random.randrange(10, 65)
    straight = (body + 2) * rounds
    return Exercise(
        f"A loop has {body} multiplications, then `subs.w` and `bne.w`, and runs {rounds} times. "
        "All are 32 bits wide, and the first lies at an address that is 2 modulo 4. How many "
        "modelled cycles does the loop take?",
        given={"body": body, "rounds": rounds},
        solution=straight + 2 * (rounds - 1),
        mistakes={
            "That counts instructions. A branch costs more when it is taken.": straight,
            "The branch's target straddles two words (rule 12).": straight + rounds - 1,
            "In the last iteration the branch is not taken.": straight + 2 * rounds,
        },
    )


def schedule(random: Random) -> Exercise:
    words = random.randrange(3, 7)
    offset = 4 * random.randrange(16)
    forms = "ldr.w x{0}, [p, #{1}]", "mul x{0}, x{0}, w", "str.w x{0}, [c, #{1}]"
    lines = [form.format(i, offset + 4 * i) for i in range(words) for form in forms]
    numbers = list(range(len(lines)))
    least = len(lines) + 1
    loads, products, stores = numbers[0::3], numbers[1::3], numbers[2::3]

    def judge(order: Any) -> str | None:
        if not isinstance(order, list) or len(order) != len(lines):
            return f"the answer should be a list of {len(lines)} line numbers"
        if missing := [n for n in numbers if n not in order]:
            return f"line {missing[0]} is missing"
        if early := [n for n in numbers if n % 3 and order.index(n) < order.index(n - 1)]:
            return f"line {early[0]} needs the result of line {early[0] - 1}"
        cycles = _cycles([lines[int(n)] for n in order])
        return f"that takes {cycles} cycles, and fewer will do" if cycles > least else None

    return Exercise(
        "Put these lines in an order that stores the same results in the fewest modelled cycles. "
        "Answer with a list of line numbers. `p` and `c` point to two arrays in RAM."
        + _listed(lines),
        given={"lines": lines},
        solution=loads + products + stores,
        judge=judge,
        mistakes={
            "In that order no load pipelines, and all but one wait for a store.": numbers,
            "That is fast, but it stores the words before they are multiplied.": (
                loads + stores + products
            ),
        },
    )


def margin(random: Random) -> Exercise:
    rival = 1000 * random.randrange(80, 200)
    enough = rival * 985 // 1000
    return Exercise(
        f"A paper publishes {rival:,} cycles for its assembly. Allow 46 cycles for its timer, and "
        "call gaps under 1.5% of its figure ties. What is the largest modelled count with which "
        "your own assembly is faster, and no tie?",
        given={"published": rival},
        solution=enough - 46,
        mistakes={
            "The published figure includes the timer, and a modelled one does not.": enough,
            "The timer's cycles are added to your count, so they leave it less room.": enough + 46,
            "That is the margin for compiled C.": rival * 96 // 100 - 46,
        },
    )
