"""A schedule: how a strategy is computed. It never changes the product."""

from dataclasses import dataclass, fields, replace
from typing import Any

from ringlab.arithmetic.modular import integer
from ringlab.errors import InputError
from ringlab.report import excerpt

REDUCTIONS = "barrett", "montgomery", "plantard"
PORTABLE = "portable"
DESIGNS = PORTABLE, "abcg20", "acc21", "cchly23", "kpc22", "looped", "spans"
MOST_MERGED, MOST_UNROLLED = 6, 64


def _choice(value: Any, what: str, choices: tuple[str, ...]) -> str | None:
    if value is None:
        return None
    name = str(value).lower()
    if name not in choices:
        raise InputError(f"{what} is one of {', '.join(choices)}, not {excerpt(name)}")
    return name


def _numbers(value: Any, name: str, example: str) -> tuple[int, ...] | None:
    if value is None:
        return None
    if not isinstance(value, list | tuple):
        raise InputError(f"{name} is a list such as {example}, not {excerpt(value)}")
    return tuple(integer(one, f"each entry of {name}", least=1) for one in value)


def _layers(value: Any, name: str, example: str) -> tuple[int, ...] | None:
    """The numbers of some layers, in rising order and each once."""
    numbers = _numbers(value, name, example)
    return None if numbers is None else tuple(sorted(set(numbers)))


@dataclass(frozen=True)
class Schedule:
    """The compiler's choices that a strategy fixes. The compiler makes those that are None.

    `Strategy.schedule` explains the fields.
    """

    word: int | None = None
    reduction: str | None = None
    merge: tuple[int, ...] | None = None
    reduce_forward: tuple[int, ...] | None = None
    reduce_inverse: tuple[int, ...] | None = None
    unroll: int | None = None
    design: str | None = None

    @classmethod
    def of(
        cls,
        word: Any,
        reduction: Any,
        merge: Any,
        forward: Any,
        inverse: Any,
        unroll: Any,
        design: Any,
    ) -> "Schedule":
        """The schedule for the arguments of `Strategy.schedule`, if they are valid."""
        if word is not None:
            word = integer(word, "the word size")
            if word not in (16, 32):
                raise InputError(f"words have 16 or 32 bits, not {word}")
        reduction = _choice(reduction, "the reduction", REDUCTIONS)
        merged = _numbers(merge, "merge", "[3, 3, 1]")
        if merged and max(merged) > MOST_MERGED:
            raise InputError(f"at most {MOST_MERGED} layers can be merged, not {max(merged)}")
        if unroll is not None:
            unroll = integer(unroll, "unroll", least=1)
            if unroll > MOST_UNROLLED:
                raise InputError(f"a loop is unrolled at most {MOST_UNROLLED} times, not {unroll}")
        forward = _layers(forward, "reduce_forward", "[3]")
        inverse = _layers(inverse, "reduce_inverse", "[5, 2]")
        found = cls(word, reduction, merged or None, forward, inverse, unroll)
        design = _choice(design, "the design", DESIGNS)
        if design and found.is_for_the_compiler:
            raise InputError(f"the design {design} makes all the choices, so fix none beside it")
        return replace(found, design=design)

    @property
    def is_for_the_compiler(self) -> bool:
        """Whether it fixes a choice that only the compiler offers."""
        return replace(self, design=None) != Schedule()

    @property
    def text(self) -> str:
        """What it fixes, as the arguments of `Strategy.schedule`."""
        values = {one.name: getattr(self, one.name) for one in fields(self)}
        texts = {
            k: list(v) if isinstance(v, tuple) else v for k, v in values.items() if v is not None
        }
        return ", ".join(f"{name}={value!r}".replace("'", '"') for name, value in texts.items())
