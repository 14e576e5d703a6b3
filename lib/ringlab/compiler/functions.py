"""From the operations of one transform to the fastest routines that do them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.emission import reductions
from ringlab.compiler.emission.emitter import Choices, Emitter
from ringlab.compiler.ir.recording import WRAPS
from ringlab.compiler.ir.routine import Routine
from ringlab.compiler.lowering.operations import Builder
from ringlab.compiler.merging import MergedPass
from ringlab.compiler.storage import Storage

_LONG = 4000
"""If a transform has more instructions than this, merging even more layers is not tried."""


@dataclass(frozen=True)
class RoutineCall:
    """One call of a routine: the names of its arguments, and the merged pass that it does."""

    routine: Routine
    buffers: tuple[str, ...]
    merged_pass: MergedPass


def cycles(functions: Sequence[RoutineCall]) -> float:
    """The compiler's own estimate, by which it chooses. It is no measurement."""
    return sum(one.routine.estimate for one in functions)


def described(emitter: Emitter, routine: Routine) -> RoutineCall:
    """A call of the emitter's routine, which gets a comment with its layers and its ranges."""
    merged_pass = emitter.merged_pass
    for one in merged_pass.operations:
        layer = f"layer {one.layer}: " if one.layer else ""
        routine.about.append(f"- {layer}{one.work.title}")
    if routine.q:
        loads = merged_pass.loads()[0][:, None] + np.arange(merged_pass.last.lanes)
        routine.about.append(
            f"It takes words of absolute value up to {emitter.bounds[loads].max(initial=0)}, and "
            f"leaves residues modulo {routine.q} up to {routine.bound.max()}."
        )
    else:
        routine.about.append(WRAPS)
    return RoutineCall(routine, tuple(one.name for one in emitter.buffers), merged_pass)


class Part(NamedTuple):
    """A forward or an inverse transform that is to be compiled."""

    symbol: str
    merged: Callable[[int], list[MergedPass]]
    """Gives its merged passes, if a group of butterflies may have so many vectors."""
    place: Callable[[Sequence[MergedPass]], None]
    """Gives the arrays of those passes their storage."""
    limit: Callable[[range], int | None]
    """Gives the bound that the words of an array must keep, if there is one."""
    choices: Choices


class _Candidate(NamedTuple):
    calls: list[RoutineCall]
    width: int
    bounds: Ints


def fastest(
    part: Part, builder: Builder, storage: Storage, bounds: Ints
) -> tuple[list[RoutineCall], int]:
    """The calls that do this transform, and the most vectors that their groups were allowed.

    Two widths are tried: groups that fit the registers, and groups of twice as many vectors, which
    spill but need fewer passes. Afterwards the storage and the bounds are those of the faster.
    """
    room = builder.machine.room
    found: dict[tuple[int, ...], _Candidate] = {}
    for width in room, 2 * room:
        merged_passes = part.merged(width)
        lengths = tuple(len(one.operations) for one in merged_passes)
        if lengths in found:
            continue
        part.place(merged_passes)
        emitters = [Emitter(builder, storage, bounds, x, part.choices) for x in merged_passes]
        symbols = [f"{part.symbol}_{i + 1}" for i in range(len(merged_passes))]
        limits = [part.limit(x.last.array) for x in merged_passes]
        routines = reductions.recorded(emitters, symbols, limits)
        calls = [described(*pair) for pair in zip(emitters, routines, strict=True)]
        found[lengths] = _Candidate(calls, width, bounds.copy())
        if sum(len(block.instructions) for one in calls for block in one.routine.blocks) > _LONG:
            break
    best, *others = found.values()
    if others:  # An estimate takes long, so a lone candidate gets none.
        best = min(best, *others, key=lambda one: cycles(one.calls))
    bounds[:] = best.bounds
    part.place([one.merged_pass for one in best.calls])
    return best.calls, best.width
