"""Measure a sample of the stored figures afresh, and fail if one has changed."""

import sys
from collections.abc import Iterator

import measured
from measured import KemRow, KernelRow, Row
from ringlab import MissingTool
from ringlab.kem.scheme import Choice
from ringlab.kem.stored import Costs

SAMPLE: list[Row] = [
    KernelRow("good-1536", "sntrup761", "cortex-m4", True),
    KernelRow("toeplitz-tc", "ntruhps2048677", "cortex-a72", False),
    KernelRow("karatsuba", "sntrup653", "avr", False),
    KemRow("kyber512-r2", Choice("cortex-m4")),
    KemRow("ntruhps2048677", Choice("cortex-a72", "toeplitz-tc")),
    KemRow("sntrup653", Choice("avr", "karatsuba", "product-form")),
]


def changes(fresh: Costs, stored: Costs) -> Iterator[str]:
    """Another compiler may give other cycles, so only the recorded one is held to them."""
    for operation, cost in fresh.items():
        earlier = stored[operation]
        if cost.compiler == earlier.compiler and cost.cycles != earlier.cycles:
            yield f"{operation} takes {cost.cycles:,} cycles, and {earlier.cycles:,} are stored"


def main() -> int:
    stored, status = measured.read(), 0
    for row in SAMPLE:
        try:
            fresh = row.measure()
        except MissingTool as missing:
            print(f"{row.name} on {row.target}: not measured. {missing}")
            continue
        gap = max(abs(cost.cycles / stored[row][key].cycles - 1) for key, cost in fresh.items())
        found = list(changes(fresh, stored[row]))
        verdict = (
            f"within {gap:.1%} of the stored cycles, with another compiler" if gap else "as stored"
        )
        print(f"{row.name} on {row.target}: {'; '.join(found) or verdict}")
        status |= bool(found)
    if status:
        print("`.conda/bin/python scripts/bench.py --changed` stores the new figures.")
    return status


if __name__ == "__main__":
    sys.exit(main())
