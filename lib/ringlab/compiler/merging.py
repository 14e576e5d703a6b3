"""Merging operations, so that vectors stay in registers from one to the next.

A *merged pass* is a run of operations that goes over memory once, as when an NTT merges three of
its layers. Its butterflies fall into *groups* that hand their results only to each other, and a
group is one iteration of a loop. Dynamic programming finds the cheapest division into such passes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.lowering.memory import AddressSpace
from ringlab.compiler.lowering.operations import Operation
from ringlab.errors import NotApplicable

_CALL = 30
"""About how many instructions it costs to call one more function."""
_LONGEST_BODY = 1500
"""A loop's body gets no further operation if it would then have more instructions than this."""


@dataclass(frozen=True, eq=False)
class MergedPass:
    """One pass over memory with merged layers: its operations keep their vectors in registers."""

    operations: Sequence[Operation]
    groups: Sequence[Ints]
    """For each operation, the group of each of its butterflies."""

    @property
    def last(self) -> Operation:
        """The last operation, which is the only one whose results are stored."""
        return self.operations[-1]

    def is_inside(self, addresses: Ints) -> Ints:
        """For each of these addresses, whether one of the pass's own operations writes it."""
        inside = np.zeros(addresses.shape, bool)
        for one in self.operations:
            inside |= (one.array.start <= addresses) & (addresses < one.array.stop)
        return inside

    def loads(self) -> tuple[Ints, Ints]:
        """The address and the group of each vector that it takes from memory."""
        addresses, groups = [], []
        for one, own in zip(self.operations, self.groups, strict=True):
            starts = one.loads.starts
            outside = (starts >= 0) & ~self.is_inside(starts)
            addresses.append(starts[outside])
            groups.append(own[np.nonzero(outside)[0]])
        return np.concatenate(addresses), np.concatenate(groups)


def without_dead_stores(operations: Sequence[Operation], live: Ints) -> list[Operation]:
    """The operations, without the stores and the butterflies whose results nothing reads.

    `live` says for each address whether its word is needed afterwards. The words that the remaining
    butterflies load are added to it.
    """
    kept = []
    for one in reversed(operations):
        lanes = np.arange(one.lanes)
        one = one.keeping(live[one.stores[..., None] + lanes].any(axis=-1) & (one.stores >= 0))
        live[one.loads.starts[one.loads.starts >= 0][:, None] + lanes] = True
        if len(one.stores):
            kept.append(one)
    return kept[::-1]


def _grouped(operations: Sequence[Operation]) -> MergedPass | None:
    """These operations as one pass, or None if one loads other vectors than an earlier one stores.

    The groups are the connected components of a graph on all the butterflies, which has an edge
    wherever one of them takes a result of another.
    """
    from scipy.sparse import coo_array, csgraph  # Slow to import.

    firsts = [0, *accumulate(len(one.stores) for one in operations)]
    edges = [np.zeros((2, 0), int)]
    for i, maker in enumerate(operations):
        makers = np.full(len(maker.array), -1)
        stored = maker.stores >= 0
        makers[maker.stores[stored] - maker.array.start] = firsts[i] + np.nonzero(stored)[0]
        for j, user in enumerate(operations[i + 1 :], i + 1):
            offsets = user.loads.starts - maker.array.start
            inside = (offsets >= 0) & (offsets < len(makers))
            if user.bits != maker.bits or (makers[offsets[inside]] < 0).any():
                return None
            edges.append(np.stack([makers[offsets[inside]], firsts[j] + np.nonzero(inside)[0]]))
    ends = np.hstack(edges)
    links = coo_array((np.ones(ends.shape[1], bool), tuple(ends)), (firsts[-1],) * 2)
    groups = csgraph.connected_components(links, directed=False)[1]
    return MergedPass(operations, [groups[start:stop] for start, stop in pairwise(firsts)])


def _cost(merged_pass: MergedPass, room: int, most: int) -> tuple[float, bool]:
    """About how many instructions the pass spends on memory, spills and loops.

    The second result says whether it is sensible: no group has more than `most` vectors, unless a
    single butterfly does, and the loop's body is not too long.
    """
    count = max(int(own.max()) for own in merged_pass.groups) + 1
    width, body, widest = np.zeros(count), np.zeros(count), room
    for one, own in zip(merged_pass.operations, merged_pass.groups, strict=True):
        stored = (one.stores >= 0).sum(axis=1)
        width = np.maximum(width, np.bincount(own, stored, count))
        body += np.bincount(own, minlength=count) * one.work.instructions
        widest = max(widest, int(stored.max()))
    addresses, groups = merged_pass.loads()
    memory = len(np.unique(addresses * count + groups)) + (merged_pass.last.stores >= 0).sum()
    spills = 2 * np.maximum(width - widest, 0).sum()
    longest = max(_LONGEST_BODY, *(1.5 * one.work.instructions for one in merged_pass.operations))
    sensible = width.max() <= max(most, widest) and body.max() <= longest
    return float(1.2 * memory + spills + body.max() / 4 + count + _CALL), bool(sensible)


def merged(
    operations: Sequence[Operation],
    memory: AddressSpace,
    kept: Sequence[range],
    room: int,
    width: int,
    together: Callable[[int, int], bool] | None = None,
) -> list[MergedPass]:
    """The cheapest division into merged passes. The arrays in `kept` are needed afterwards.

    The registers hold `room` vectors, and a group should have at most `width`. If a schedule fixes
    the division, `together` says of two layers whether they must be merged, or else must not be.
    """
    last_reader = dict.fromkeys(kept, len(operations))
    for i, one in enumerate(operations):
        last_reader |= {x: i for x in memory.arrays_at(one.loads.starts) if x not in kept}

    def must_merge(i: int) -> bool:
        """Whether the schedule merges operation i with the one before it."""
        above, below = operations[i - 1].layer, operations[i].layer
        if not (together and above and below):
            return False
        return abs(above - below) == 1 and together(above, below)

    @cache
    def best(start: int) -> tuple[float, list[MergedPass]]:
        """The cheapest division of the operations from `start` on, after its cost."""
        if start == len(operations):
            return 0, []
        options = [(np.inf, list[MergedPass]())]
        for stop in range(start + 1, len(operations) + 1):
            run = operations[start:stop]
            layers = [one.layer for one in run if one.layer]
            if together and not all(together(layers[0], x) for x in layers):
                break
            merged_pass = _grouped(run)
            if merged_pass is None:
                break
            cost, sensible = _cost(merged_pass, room, width)
            if stop > start + 1 and not sensible and not must_merge(stop - 1):
                break
            if stop < len(operations) and must_merge(stop):
                continue
            # Only the last results of a pass are stored, so nothing later may need the others.
            if all(last_reader[one.array] < stop for one in run[:-1]):
                rest, merged_passes = best(stop)
                options.append((cost + rest, [merged_pass, *merged_passes]))
        return min(options, key=lambda option: option[0])

    cost, merged_passes = best(0)
    if cost == np.inf:
        raise NotApplicable(_why_unmerged(operations, must_merge))
    return merged_passes


def _why_unmerged(operations: Sequence[Operation], must_merge: Callable[[int], bool]) -> str:
    for i in range(1, len(operations)):
        pair = operations[i - 1 : i + 1]
        if must_merge(i) and not _grouped(pair):
            first, second = sorted(one.layer or 0 for one in pair)
            return (
                f"layers {first} and {second} cannot be merged, since the one does not take its "
                f"coefficients in the vectors of {pair[0].lanes} in which the other leaves them"
            )
    return "these layers cannot be merged, since a branch needs the results that lie between them"
