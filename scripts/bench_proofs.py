"""Prove each tuned kernel of data/measured/kernels.csv, and rewrite data/measured/proofs.csv.

A kernel whose sources are those of its stored proof is left alone, unless `--all` is given.
"""

import argparse
import csv
import os
import resource
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor, as_completed

from tqdm import tqdm

import measured
from measured import KernelRow
from ringlab.kernels import catalogue
from ringlab.resources import DATA
from ringlab.rings.ring import Ring
from ringlab.targets import process

FILE = DATA / "measured" / "proofs.csv"
_KEYS = ["kernel", "ring", "target", "small", "sources"]
_RESULTS = ["status", "instructions", "seconds", "megabytes"]

type Result = dict[str, object]


def tuned_rows() -> dict[KernelRow, str]:
    """Each with the digest of the sources that were measured. The AVR's are not read."""
    return {
        row: costs["polymul"].sources
        for row, costs in measured.read().items()
        if isinstance(row, KernelRow) and row.target != "avr"
        if catalogue.is_tuned(row.name, Ring(row.ring), row.target, row.small)
    }


def read() -> list[dict[str, str]]:
    return list(csv.DictReader(FILE.read_text("utf-8").splitlines())) if FILE.exists() else []


def proved(row: KernelRow, digest: str) -> Result:
    """In a process of its own, whose peak memory is then that of one proof."""
    if measured.sources(row) != digest:
        raise SystemExit(f"{row} has changed since it was measured; run scripts/bench.py --changed")
    proof = row.built.prove(time_limit=600)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return dict(
        zip(_RESULTS, [proof.status, proof.instructions, proof.seconds, megabytes], strict=True)
    )


def write(rows: dict[KernelRow, str], results: dict[tuple[str, bool], Result]) -> None:
    with FILE.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, _KEYS + _RESULTS, lineterminator="\n")
        writer.writeheader()
        for row, digest in rows.items():
            if result := results.get((digest, row.small)):
                keys = row.name, row.ring, row.target, str(row.small).lower(), digest
                writer.writerow(dict(zip(_KEYS, keys, strict=True)) | result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="prove the unchanged kernels too")
    parser.add_argument("targets", nargs="*", help="only these; by default all three")
    parser.add_argument("--workers", type=int, default=min(8, os.cpu_count() or 1))
    options, rows = parser.parse_args(), tuned_rows()
    results: dict[tuple[str, bool], Result] = {
        (line["sources"], line["small"] == "true"): {key: line[key] for key in _RESULTS}
        for line in read()
        if line["status"] == "proved" and not options.all
    }
    # Kernels of different names may be the same code.
    jobs = defaultdict(list)
    for row, digest in rows.items():
        if (digest, row.small) not in results and row.target in (options.targets or [row.target]):
            jobs[digest, row.small].append(row)
    with ProcessPoolExecutor(
        options.workers, initializer=process.become_worker, max_tasks_per_child=1
    ) as pool:
        running = {pool.submit(proved, same[0], key[0]): key for key, same in jobs.items()}
        for done in tqdm(as_completed(running), "proofs", len(jobs), unit="kernel", mininterval=2):
            results[running[done]] = done.result()
            write(rows, results)
    write(rows, results)


if __name__ == "__main__":
    main()
