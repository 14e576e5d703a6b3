"""The sorting network, as each target has it."""

from itertools import product

import numpy as np
import pytest

from ringlab.kem.sorting import sorting
from ringlab.kernels.catalogue import TARGETS
from ringlab.targets.library import Call

TAIL = [0] * 7
"""Padding that would sort to the front, if a network took it for data."""


def buffers(rows):
    return {f"x{i}": np.array([*row, *TAIL], np.uint32) for i, row in enumerate(rows)}


def sorts(library, rows):
    given = buffers(rows)
    after = library.run([Call("sort_uint32", [name]) for name in given], given)
    return all(
        list(after[name][: len(row)]) == sorted(row) for name, row in zip(given, rows, strict=True)
    )


def traces(library, rows):
    return {library.observe([Call("sort_uint32", ["x0"])], buffers([r])).traces[0] for r in rows}


def awkward(n):
    """Random words, words that differ in one byte or by half the range, and a descent."""
    rng = np.random.default_rng(n)
    ends = [0, 1, 2**8, 2**16, 2**24, 2**31 - 1, 2**31, 2**32 - 2, 2**32 - 1]
    return [rng.integers(0, 2**32, n).tolist(), rng.choice(ends, n).tolist(), range(n, 0, -1)]


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_a_short_network_sorts_all_zeros_and_ones_and_so_everything(target):
    assert sorts(TARGETS[target](sorting(target, 9)), list(product([0, 1], repeat=9)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "n"), [*product(TARGETS, [761]), ("cortex-m4", 1277), ("cortex-a72", 1277)]
)
def test_a_long_network_sorts_with_one_trace(target, n):
    library = TARGETS[target](sorting(target, n))
    assert sorts(library, awkward(n))
    if target != "host" and n == 761:
        assert len(traces(library, awkward(n))) == 1


def test_a_missing_comparator_is_noticed():
    files = sorting("host", 9)
    files["network.h"] = files["network.h"].replace("i + far < ITEMS", "i + far < ITEMS - 1")
    assert not sorts(TARGETS["host"](files), list(product([0, 1], repeat=9)))


def test_an_unbalanced_branch_is_noticed():
    files = sorting("avr", 20)
    files["sort.S"] = files["sort.S"].replace(".rept 7", ".rept 6")
    library = TARGETS["avr"](files)
    assert sorts(library, awkward(20))
    assert len(traces(library, awkward(20))) > 1
