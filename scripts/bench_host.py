"""Time each ring's default host kernel against FLINT, and rewrite data/measured/host.csv.

The kernel and FLINT are timed alternately. The column `times_flint` is the median of the ratios
within each pair of timings, and `fastest_turns` is the ratio of the two minima. `batch_over_c` and
`batch_out_over_c` compare a call from Python on 256 aligned rows, without and with `out=`, with C.
"""

import argparse
import csv
from typing import Any

import numpy as np

from ringlab import Kernel, Ring
from ringlab.kernels.baseline import BATCH, against_flint, in_turns, ways_to_call
from ringlab.report import Table
from ringlab.resources import DATA
from ringlab.targets import flint
from ringlab.targets.host import UNIT, Host, has_avx2, processor
from ringlab.targets.tools import CC

FILE = DATA / "measured" / "host.csv"


def figures(kernel: Kernel) -> dict[str, Any]:
    [found] = against_flint({kernel.name: kernel}, turns=2001).values()
    times = in_turns(ways_to_call(kernel), turns=301)
    numbers = {
        "times_flint": found.ratio,
        "lower_quartile": found.low,
        "upper_quartile": found.high,
        "fastest_turns": found.quiet,
        "c_microseconds": np.median(times["C"]),
        "batch_over_c": np.median(times["batch"] / times["C"]),
        "batch_out_over_c": np.median(times["batch, with out="] / times["C"]),
        "call_adds_microseconds": np.median(times["one call"] - times["C"]),
        "int64_call_adds_microseconds": np.median(times["one call, int64"] - times["C"]),
    }
    return {
        "ring": kernel.ring.key,
        "kernel": kernel.name,
        "ticks": round(found.ticks),
        "flint_ticks": round(found.flint),
        **{name: round(float(value), 2) for name, value in numbers.items()},
    }


def conditions() -> dict[str, Any]:
    return {
        "basis": "timed",
        "unit": UNIT,
        "batch_rows": BATCH,
        "avx2": has_avx2(),
        "baseline": flint.version(),
        "machine": processor(),
        "compiler": CC.version(),
        "flags": " ".join(Host.flags),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rings", nargs="*", help="only these; the other rows stay")
    named = list(dict.fromkeys(Ring(name).key for name in Ring.names()))
    wanted = [Ring(name).key for name in parser.parse_args().rings] or named
    fresh = [figures(Kernel.named(ring)) for ring in wanted]
    print(Table(fresh, "; ".join(f"{name}: {value}" for name, value in conditions().items())))
    earlier = csv.DictReader(FILE.read_text("utf-8").splitlines() if FILE.exists() else [])
    rows = {row["ring"]: row for row in [*earlier, *(row | conditions() for row in fresh)]}
    with FILE.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, [*fresh[0], *conditions()], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows[ring] for ring in named if ring in rows)


if __name__ == "__main__":
    main()
