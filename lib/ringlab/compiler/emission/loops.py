"""The loops of a merged pass: groups of butterflies that are wired alike share one body."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.lowering.operations import Operation
from ringlab.compiler.merging import MergedPass
from ringlab.compiler.storage import Storage

_PRODUCT, _LOOKUP = 3, 2
"""The instructions that a constant of 0 or ±1 saves, and those that an irregular address costs."""


@dataclass(frozen=True, eq=False)
class Loop:
    """Groups of butterflies that one body can compute, one group in each iteration."""

    operations: Sequence[Operation]
    """The operation of each butterfly of the body, in the order in which they are computed."""
    butterflies: Ints
    """The number of each of those butterflies in its operation, with a row for each iteration."""

    @cached_property
    def instructions(self) -> float:
        """An estimate for one iteration."""
        first, last = self.operations[0], self.operations[-1]
        memory = self.operations.count(first) * first.loads.starts.shape[1]
        memory += self.operations.count(last) * last.stores.shape[1]
        return float(memory) + sum(one.work.instructions for one in self.operations)

    def take(self, iterations: Ints | slice) -> "Loop":
        return replace(self, butterflies=self.butterflies[iterations])

    def table(self, of: Callable[[Operation], Ints]) -> Ints:
        """What the operations have for each butterfly, with a row for each iteration."""
        tables = {one: of(one).reshape(len(one.stores), -1) for one in set(self.operations)}
        columns = zip(self.operations, self.butterflies.T, strict=True)
        return np.hstack([tables[one][numbers] for one, numbers in columns])


def _kinds(table: Ints) -> Ints:
    """A number for each row, which equal rows share."""
    rows = np.ascontiguousarray(np.column_stack([table, np.zeros(len(table), table.dtype)]))
    return np.unique(rows.view(f"V{rows.strides[0]}").ravel(), return_inverse=True)[1]


def _alike(merged_pass: MergedPass, storage: Storage) -> Iterator[Loop]:
    """A loop for each kind of group.

    Two groups are of one kind if their butterflies load and store in the same way, and if the same
    ones among them hand vectors to each other.
    """
    members, rows = defaultdict[int, list[tuple[int, int]]](list), []
    for i, (one, groups) in enumerate(zip(merged_pass.operations, merged_pass.groups, strict=True)):
        count, loads = len(one.stores), one.loads
        addresses = np.hstack([loads.starts.reshape(count, -1), one.stores])
        # All that the code of a butterfly depends on, apart from its addresses and constants.
        shape = [
            addresses >= 0,
            storage.numbers[addresses] * (addresses >= 0),
            loads.shifts,
            loads.masked,
        ]
        kinds = _kinds(np.hstack([x.reshape(count, -1).astype(np.int8) for x in shape]))
        rows.append((kinds.tolist(), addresses.tolist()))
        for butterfly, group in enumerate(groups.tolist()):
            members[group].append((i, butterfly))
    found = defaultdict[tuple[object, ...], list[list[tuple[int, int]]]](list)
    for own in members.values():
        seen: dict[int, int] = {}
        # Numbering the addresses by their first appearance shows which butterflies share a vector.
        wiring = (seen.setdefault(x, len(seen)) for i, k in own for x in rows[i][1][k])
        found[*((i, rows[i][0][k]) for i, k in own), *wiring].append(own)
    for iterations in found.values():
        yield Loop(
            [merged_pass.operations[i] for i, _ in iterations[0]], np.array(iterations)[..., 1]
        )


def _trivial(one: Operation) -> Ints:
    """For each constant: 1, 2 or 3 if all its lanes are −1, 0 or 1, and else 0."""
    first, same = one.constants[..., 0], (one.constants == one.constants[..., :1]).all(axis=-1)
    return np.asarray((first + 2) * (same & (abs(first) <= 1) & one.work.simplifies))


def _by_constants(loop: Loop) -> Iterator[Loop]:
    """Iterations with trivial constants get their own loop, if that saves more than its length."""
    trivial = loop.table(_trivial)
    kinds, rest = _kinds(trivial), np.ones(len(trivial), bool)
    gains = _PRODUCT * (trivial[:, (trivial != trivial[0]).any(axis=0)] > 0).sum(axis=1)
    for kind in np.flatnonzero(np.bincount(kinds, gains) > loop.instructions):
        rest &= kinds != kind
        yield loop.take(kinds == kind)
    if rest.any():
        yield loop.take(rest)


def _by_addresses(loop: Loop, merged_pass: MergedPass) -> Iterator[Loop]:
    """Iterations whose vectors lie at the same distances get their own loop, if that pays.

    The alternative is one loop that looks its addresses up in a table.
    """
    loads = loop.table(lambda one: one.loads.starts)
    stores = loop.table(lambda one: one.stores if one is merged_pass.last else one.stores[:, :0])
    sides = loads[:, (loads[0] >= 0) & ~merged_pass.is_inside(loads[0])], stores[:, stores[0] >= 0]
    distances = np.hstack([x - x[:, :1] for x in sides])
    kinds = _kinds(distances)
    pointers = len(np.unique(distances - distances[0], axis=1).T) - 1 if distances.size else 0
    if kinds.max() * loop.instructions < _LOOKUP * pointers * len(kinds):
        yield from (loop.take(kinds == kind) for kind in dict.fromkeys(kinds.tolist()))
    else:
        yield loop


def _in_blocks(loop: Loop, room: int) -> Loop:
    """Order a body that is too wide for the registers, as blocks of layers that each fit them.

    Within a block, the butterflies of one layer follow each other, since they share constants.
    """
    columns = list(zip(loop.operations, loop.butterflies[0].tolist(), strict=True))
    makers = {x: i for i, (one, k) in enumerate(columns) for x in one.stores[k].tolist() if x >= 0}
    inputs = [
        [makers[x] for x in one.loads.starts[k].ravel().tolist() if x in makers]
        for one, k in columns
    ]
    blocks: dict[int, frozenset[int]] = {}
    open_block: dict[int, frozenset[int]] = {}
    for operation in dict.fromkeys(loop.operations):
        own = [i for i, one in enumerate(loop.operations) if one is operation]
        joined = dict(open_block)
        for i in own:
            members = frozenset([i]).union(*(joined[j] for j in inputs[i] if j in joined))
            joined |= dict.fromkeys(members, members)
        outputs = operation.stores.shape[1]
        if max(len(joined[i].intersection(own)) for i in own) * outputs > max(room, outputs):
            joined = {i: frozenset([i]) for i in own}
        open_block = joined
        blocks |= joined
    order: dict[int, None] = {}

    def visit(block: frozenset[int]) -> None:
        for j in (j for i in sorted(block) for j in inputs[i] if j not in block):
            if j not in order:
                visit(blocks[j])
        order.update(dict.fromkeys(sorted(block)))

    for i in sorted(blocks, key=lambda i: (loop.operations[i] is not loop.operations[-1], i)):
        if i not in order:
            visit(blocks[i])
    return Loop([loop.operations[i] for i in order], loop.butterflies[:, list(order)])


def loops(merged_pass: MergedPass, storage: Storage, room: int) -> list[Loop]:
    """The loops that together do this pass, on a machine whose registers hold `room` vectors."""
    found: list[Loop] = []
    for loop in _alike(merged_pass, storage):
        for part in _by_constants(_in_blocks(loop, room)):
            found += _by_addresses(part, merged_pass)
    return found
