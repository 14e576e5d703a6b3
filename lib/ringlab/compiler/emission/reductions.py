"""Where reductions go: the limit that each merged pass gets on its results.

A sum that could overflow reduces its operands on the spot, in every iteration of its loop. Often
only a few iterations need that. The pass before knows which of its results are the large ones, so
it may be cheaper to reduce those before they are stored.
"""

from collections.abc import Iterator, Sequence

from ringlab.compiler.emission.emitter import Emitter
from ringlab.compiler.ir.routine import Routine


def instructions(routine: Routine) -> int:
    """How many instructions one call runs, before registers are allocated."""
    return sum(block.iterations * len(block.instructions) for block in routine.blocks)


def recorded(
    emitters: Sequence[Emitter], symbols: Sequence[str], limits: Sequence[int | None]
) -> Iterator[Routine]:
    """The routines of these passes, which keep to these limits and perhaps to lower ones.

    For each pass in order, the limit is lowered step by step while the next pass still has to
    reduce. The limit that gives the two passes the fewest instructions is kept.
    """
    routine = None
    for i, emitter in enumerate(emitters):
        routine = routine or emitter.tuned(symbols[i], limits[i])
        if i + 1 == len(emitters):
            yield routine
            return
        following = emitters[i + 1].tuned(symbols[i + 1], limits[i + 1])
        best, best_following, best_bounds = routine, following, emitter.bounds.copy()
        limit, q = int(routine.bound.max()), routine.q
        searches = routine.may_reduce and not (emitter.is_long or emitters[i + 1].is_long)
        while searches and following.forced and q:
            limit = limit * 5 // 8
            if limit <= q // 2:
                break
            routine = emitter.record(symbols[i], limit)
            limit = min(limit, int(routine.bound.max()))
            following = emitters[i + 1].record(symbols[i + 1], limits[i + 1])
            fewest = instructions(best) + instructions(best_following)
            if instructions(routine) + instructions(following) < fewest:
                best, best_following, best_bounds = routine, following, emitter.bounds.copy()
            elif instructions(routine) > 1.15 * instructions(best):
                break
        yield best
        routine = best_following
        emitter.bounds[:] = best_bounds
