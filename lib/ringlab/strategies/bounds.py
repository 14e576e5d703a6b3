"""The table of `Strategy.bounds`: the worst case after each pass, and the reductions it needs."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ringlab.arithmetic.machine import Arithmetic, WrappingArithmetic
from ringlab.arithmetic.modular import integer
from ringlab.errors import InputError
from ringlab.report import Table
from ringlab.strategies import omission, overflow
from ringlab.strategies.audit import Audit
from ringlab.strategies.program import Action, Copy, Program

_NOTE = (
    "Bounds hold for all operands, and may be loose. Reductions are those that make room; "
    "every product has one of its own. Modulo a power of two, words may wrap."
)


def _row(part: str, title: str, arithmetic: Arithmetic, worst: int, count: int) -> dict[str, Any]:
    wraps = isinstance(arithmetic, WrappingArithmetic)
    return {
        "part": part,
        "pass": title,
        "modulus": str(arithmetic.modulus),
        "bits": arithmetic.bits,
        "worst case": None if wraps else worst,
        "of the word, %": None if wraps else 100 * worst / arithmetic.limit,
        "reductions": count,
    }


def _sum_rows(program: Program) -> Iterator[dict[str, Any]]:
    """The rows for a sum of products. Each addition centres it, so its length does not matter."""
    for leaf in program.leaves["c"]:
        arithmetic = leaf.array.arithmetic
        assert arithmetic
        count = 0 if isinstance(arithmetic, WrappingArithmetic) else leaf.array.size
        title = f"sum of {program.workload.columns} products"
        yield _row("accumulate", title, arithmetic, arithmetic.modulus // 2, count)


def _rows(program: Program, worst: dict[Action, int]) -> Iterator[dict[str, Any]]:
    placed = omission.reductions(program)
    for part, actions in program.parts.items():
        if part == "inverse" and program.workload.columns > 1:
            yield from _sum_rows(program)
        for action in actions:
            work, arithmetic = action.work, action.target.arithmetic or action.arithmetic
            if isinstance(work, Copy) and work.function:
                count = work.size
            else:
                count = sum(one.words for one in placed if one.action is action)
            yield _row(part, work.title, arithmetic, worst[action], count)


class Bounds(Table):
    """A table of the worst case after each pass of the portable C.

    `reductions` lists the reductions that keep it within its words. If one was left out, then
    `overflow` has the operands that the search found, or is None, and the table's note gives a
    verdict.
    """

    def __init__(self, program: Program, without: Any = None) -> None:
        self._program, self.overflow = program, None
        title, note = "Worst case after each pass", _NOTE
        worst = {action: action.worst for action in program.actions}
        if without is not None:
            number, placed = integer(without, "a reduction's number"), omission.reductions(program)
            if not 1 <= number <= len(placed):
                valid = f"they are numbered 1 to {len(placed)}" if placed else "it needs none"
                raise InputError(f"this strategy has no reduction {number}: {valid}")
            program = omission.without(program, placed[number - 1])
            audit = Audit.of(program)
            self.overflow = overflow.search(self._program, program, audit.risks)
            title, worst = f"{title}, without reduction {number}", audit.worst
            note = self._verdict(placed[number - 1].action, audit)
        super().__init__(_rows(program, worst), title, note)

    def _verdict(self, action: Action, audit: Audit) -> str:
        place = f"{self._program.part_of(action)} at “{action.work.title}”"
        if self.overflow:
            return f"It overflows: {self.overflow}. Reduce in {place}."
        if not audit.risks:
            return f"Every bound still fits, so the reduction in {place} can go."
        excess = max(risk.excess for risk in audit.risks)
        return (
            f"The bound reaches {excess:.2f} times what fits, but no operands were found that "
            f"overflow. That is no proof: the bound may be loose, or the search may have missed "
            f"them. So the reduction in {place} stays."
        )

    @cached_property
    def reductions(self) -> Table:
        """The reductions that make room, by the numbers that `bounds(without=…)` takes."""
        program, rows = self._program, []
        for number, one in enumerate(omission.reductions(program), 1):
            risks = Audit.of(omission.without(program, one)).risks
            rows.append(
                {
                    "number": number,
                    "part": program.part_of(one.action),
                    "pass": one.action.work.title,
                    "words": one.words,
                    "without it, % of what fits": max(
                        (100 * r.excess for r in risks), default=None
                    ),
                }
            )
        note = "Each is one statement of a loop. The last column is a bound, and may be loose."
        return Table(rows, "Reductions that make room", note if rows else "None is needed.")
