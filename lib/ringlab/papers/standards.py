"""The work that today's schemes ask for, with the best known figures for it and with ours."""

import csv
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from ringlab.kernels import Kernel, Transform, stored
from ringlab.papers.records import FOLDER
from ringlab.report import Table
from ringlab.resources import DATA
from ringlab.rings.workload import Workload
from ringlab.strategies import chains
from ringlab.strategies.strategy import Strategy
from ringlab.targets.measurement import Measurement

RECORDS, OURS = FOLDER / "records.csv", DATA / "measured" / "records.csv"
CONDITIONS = "board, clock and compiler not stated"
NOTES = [
    "Cycles of ringlab are modelled. A rival's are those of its public code in the same model, and "
    "the ratio is of these two. Counts from boards are published, and their conditions are not "
    "stated. All figures of others are model-transcribed.",
    "The rivals work in place and leave their results unreduced. So do ringlab's transforms and "
    "base products here, which give the standard's own values. Its whole products and matrices are "
    "fully reduced, and a whole product need not use the standard's layers.",
]


@dataclass(frozen=True)
class Benchmark:
    """One piece of work that has a record, such as ML-KEM's NTT, and how ringlab does it."""

    ring: str
    operation: str
    """One of "forward", "multiply", "inverse", "polymul" and "matvec"."""
    workload: Workload = Workload()  # noqa: RUF009
    terms: int = 1
    """How many base products are summed."""
    chain: str = ""
    """The chain to compile, where the default kernel would first have to be planned."""

    @property
    def function(self) -> str | None:
        """The method of `Transform` that does this work, or None if a `Kernel` does it."""
        if self.operation in ("polymul", "matvec"):
            return None
        return "dot" if self.terms > 1 else self.operation

    def code(self, target: str) -> Kernel | Transform:
        if self.function:
            return Transform(self.ring, target, lazy=True, terms=self.terms)
        if self.chain:
            return Kernel(chains.follow(Strategy(self.ring, self.workload), self.chain), target)
        return Kernel.named(self.ring, None, target, self.workload)


def _with_a_transformed(ring: str, rows: int, columns: int) -> Benchmark:
    return Benchmark(ring, "matvec", Workload(shape=(rows, columns), transformed="a"))


def _saber(rank: int, secret: int) -> Benchmark:
    workload = Workload(b=secret, shape=(rank, rank))
    return Benchmark("saber", "matvec", workload, chain="lift(25166081).cooley_tukey(2, layers=6)")


WORKS = {
    "ML-KEM NTT": Benchmark("ml-kem-768", "forward"),
    "ML-KEM inverse NTT": Benchmark("ml-kem-768", "inverse"),
    "ML-KEM base products": Benchmark("ml-kem-768", "multiply"),
    "ML-KEM base products, a sum of three": Benchmark("ml-kem-768", "multiply", terms=3),
    "ML-KEM whole product": Benchmark("ml-kem-768", "polymul"),
    "ML-KEM 3×3, with A transformed": _with_a_transformed("ml-kem-768", 3, 3),
    "ML-DSA NTT": Benchmark("ml-dsa-65", "forward"),
    "ML-DSA inverse NTT": Benchmark("ml-dsa-65", "inverse"),
    "ML-DSA whole product": Benchmark("ml-dsa-65", "polymul"),
    "ML-DSA 4×4, with A transformed": _with_a_transformed("ml-dsa-44", 4, 4),
    "ML-DSA 6×5, with A transformed": _with_a_transformed("ml-dsa-65", 6, 5),
    "Saber 3×3": _saber(3, 4),
    "Saber 2×2": _saber(2, 5),
    "HAETAE whole product": Benchmark("haetae", "polymul"),
    "NTRU+768 whole product": Benchmark("ntruplus768", "polymul"),
    "Falcon-512 whole product": Benchmark("falcon512", "polymul"),
    "sntrup761, ternary b": Benchmark("sntrup761", "polymul", Workload(b=1)),
    "sntrup1277, ternary b": Benchmark("sntrup1277", "polymul", Workload(b=1)),
}


class Record(NamedTuple):
    """Somebody else's figure."""

    work: str
    target: str
    cycles: int
    basis: str
    """"published" for a count from a board, and "modelled" for their code in our meter."""
    source: str
    note: str


@cache
def records() -> list[Record]:
    rows = csv.DictReader(RECORDS.read_text("utf-8").splitlines())
    return [
        Record(x["work"], x["target"], int(x["cycles"]), x["basis"], x["source"], x["note"])
        for x in rows
    ]


def pairs() -> list[tuple[str, str]]:
    """Each work with each target for which a record is known."""
    return list(dict.fromkeys((one.work, one.target) for one in records()))


@cache
def ours() -> dict[tuple[str, str], tuple[Measurement, str]]:
    """Our stored measurement for each work and target, with the status of its proof."""
    return {(x["work"], one.target): (one, x["proof"]) for x, one in stored.read_lines(OURS)}


def rows(target: str) -> list[dict[str, Any]]:
    """A row for each work on this target, with our cycles, the rival's and a board's."""
    found = []
    for work in (work for work, own in pairs() if own == target):
        theirs = {one.basis: one for one in records() if one[:2] == (work, target)}
        our, proof = ours()[work, target]
        rival, board = theirs.get("modelled"), theirs.get("published")
        found.append(
            {
                "work": work,
                "ringlab": round(our.cycles),
                "its proof": proof,
                "rival": rival and rival.cycles,
                "ratio": rival and round(our.cycles / rival.cycles, 2),
                "rival's code": rival and rival.source,
                "on a board": board and board.cycles,
            }
        )
    return found


def notes(target: str) -> list[str]:
    own = [one for one in records() if one.target == target]
    boards = dict.fromkeys(one.source for one in own if one.basis == "published")
    whose = {"modelled": "the rival", "published": "on a board"}
    remarks = (f"{one.work}, {whose[one.basis]}: {one.note}" for one in own if one.note)
    return [*NOTES, f"The counts from boards are those of {', and of '.join(boards)}.", *remarks]


def table(target: str) -> Table:
    """Our stored cycles beside the records. Nothing is built or run."""
    return Table(rows(target), f"Today's records on the {target}", "\n".join(notes(target)))
