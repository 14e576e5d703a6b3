"""Measure the named kernels and the KEMs, and rewrite their rows in data/measured/.

Each row is stored as soon as it is measured, and an interrupted run takes up where it stopped.
"""

import argparse
import fcntl
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

import measured
from measured import KernelRow, Row
from ringlab import Kernel
from ringlab.errors import TooLarge
from ringlab.kem.stored import Costs
from ringlab.kernels.race import race
from ringlab.targets import process

PROGRESS = Path(__file__).resolve().parents[1] / "build" / "bench-progress.txt"
"""The rows that an unfinished run has stored."""

type Job = dict[Row, str | None]
"""Rows to measure together, each with the digest of sources that need no new measurement."""


def run(job: Job) -> dict[Row, Costs]:
    # Copies keep what is built out of the rows that travel between processes.
    rows = {row: replace(row) for row in job}
    try:
        if all(measured.sources(rows[row]) == digest for row, digest in job.items()):
            return {}
        if len(rows) == 1 and (row := next(iter(rows))).target != "host":
            return {row: measured.signed(rows[row], rows[row].measure())}
    except TooLarge:
        return {}
    rivals = {row: copy for row, copy in rows.items() if isinstance(copy, KernelRow)}
    for copy in rivals.values():
        copy.check()
    kernels = {row: copy.built for row, copy in rivals.items()}
    return {row: measured.signed(rows[row], {"polymul": m}) for row, m in race(kernels).items()}


def _store(fresh: dict[Row, Costs], whole: bool) -> None:
    with PROGRESS.open("a", encoding="utf-8") as progress:
        fcntl.flock(progress, fcntl.LOCK_EX)
        measured.write(measured.read() | fresh)
        progress.writelines(f"{row}\n" for row in fresh if whole)


def jobs_for(rows: Iterable[Row], keep: Callable[[Row], bool]) -> list[Job]:
    """Timed kernels of one ring race each other."""
    earlier, jobs = measured.read(), defaultdict[object, Job](dict)
    for row in rows:
        digest = next(iter(earlier[row].values())).sources if row in earlier and keep(row) else None
        timed = isinstance(row, KernelRow) and row.target == "host"
        jobs[row.ring if isinstance(row, KernelRow) and timed else row][row] = digest
    return list(jobs.values())


def _measure(title: str, jobs: Sequence[Job], workers: int, whole: bool) -> None:
    if not jobs:
        return
    # New processes, since a KEM's default multipliers follow from the figures stored so far.
    pool = ProcessPoolExecutor(workers, initializer=process.become_worker)
    try:
        running = [pool.submit(run, job) for job in jobs]
        for done in tqdm(as_completed(running), title, len(jobs), unit="job", mininterval=2):
            if fresh := done.result():
                _store(fresh, whole)
    finally:
        pool.shutdown(cancel_futures=True)


def meter_speed(products: int = 1000) -> float:
    """Instructions a second of processor time, ours and the emulator's. Every call is metered."""
    kernel = Kernel.named("sntrup761", "good-1536", "cortex-m4", small=True)
    instructions, rows = kernel.measure().instructions or 0, np.ones((products, 761), int)
    start = sum(os.times()[:4])
    kernel(rows, rows)
    return products * instructions / (sum(os.times()[:4]) - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "words",
        nargs="*",
        help='only rows with all these: "kem", "kernel", "division", names, targets, variants',
    )
    parser.add_argument("--changed", action="store_true", help="only rows whose sources changed")
    options = parser.parse_args()
    words, whole = set(options.words), not options.words and not options.changed
    PROGRESS.parent.mkdir(exist_ok=True)
    done = PROGRESS.read_text("utf-8").splitlines() if whole and PROGRESS.exists() else []
    kernels, workers = list(measured.kernel_rows()), 1 if words else min(8, os.cpu_count() or 1)
    phases: list[tuple[str, Sequence[Row], int]] = [
        ("timed kernels", [row for row in kernels if row.target == "host"], 1),
        ("emulated kernels", [row for row in kernels if row.target != "host"], workers),
        ("KEMs", measured.kem_rows(), workers),
    ]
    for title, rows, at_once in phases:
        wanted = (row for row in rows if words <= row.words)
        jobs = jobs_for(wanted, lambda row: options.changed or str(row) in done)
        _measure(title, jobs, at_once, whole)
    if words <= {"division", "avr"}:
        measured.store_division()
    if whole:
        PROGRESS.unlink(missing_ok=True)
        print(f"The meter runs {meter_speed() / 1e6:.0f} million instructions a processor second")


if __name__ == "__main__":
    main()
